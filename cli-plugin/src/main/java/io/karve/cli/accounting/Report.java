package io.karve.cli.accounting;

import io.karve.cli.jobs.JobColumn;
import io.karve.cli.selection.Lists;
import io.karve.cli.table.Slot;
import io.karve.cli.table.Text;
import io.karve.jobspec.value.InvalidInputException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** sacct's layout: columns of fixed widths, or whole values with a delimiter. */
final class Report {
    private record Heading(String name, Slot<JobColumn> slot) {}

    private final List<Heading> headings;
    private final boolean ruled;
    private final StringBuilder line = new StringBuilder();

    private Report(List<Heading> headings, boolean ruled) {
        this.headings = headings;
        this.ruled = ruled;
    }

    /** Reads names, or their beginnings, each with an optional {@code %WIDTH}; a negative width aligns to the left. */
    static Report of(String format, @Nullable String delimiter, boolean endsWithDelimiter) {
        NavigableMap<String, Heading> known = known();
        List<String> items = Lists.split(format);
        var headings = new ArrayList<Heading>();
        for (String item : items) {
            String[] parts = item.strip().split("%", 2);
            Map.Entry<String, Heading> nearest = known.ceilingEntry(parts[0]);
            if (parts[0].isEmpty()
                    || nearest == null
                    || !nearest.getKey().regionMatches(true, 0, parts[0], 0, parts[0].length())) {
                throw new InvalidInputException("Invalid field requested: \"" + parts[0] + "\"; the fields are "
                        + String.join(", ", known.keySet()));
            }
            Slot<JobColumn> slot = nearest.getValue().slot();
            if (delimiter != null) {
                boolean isLast = headings.size() == items.size() - 1;
                slot = new Slot<>(slot.column(), 0, false, isLast && !endsWithDelimiter ? "" : delimiter);
            } else if (parts.length == 2) {
                slot = sized(slot.column(), parts[1]);
            }
            headings.add(new Heading(nearest.getKey(), slot));
        }
        return new Report(headings, delimiter == null);
    }

    static Set<String> fieldNames() {
        return known().keySet();
    }

    private static NavigableMap<String, Heading> known() {
        var known = new TreeMap<String, Heading>(String.CASE_INSENSITIVE_ORDER);
        for (JobColumn column : JobColumn.ALL) {
            for (String field : column.accountingFields()) {
                String[] parts = field.split("%", 2);
                known.put(parts[0], new Heading(parts[0], sized(column, parts[1])));
            }
        }
        return known;
    }

    private static Slot<JobColumn> sized(JobColumn column, String width) {
        boolean left = width.startsWith("-");
        return new Slot<>(column, Slot.parseWidth(left ? width.substring(1) : width), !left, " ");
    }

    boolean has(JobColumn column) {
        return headings.stream().anyMatch(heading -> heading.slot().column() == column);
    }

    void printHeader(PrintStream out) {
        for (Heading heading : headings) {
            heading.slot().append(line, heading.slot().cut(heading.name(), ""));
        }
        Text.printLine(out, line);
        if (ruled) {
            for (Heading heading : headings) {
                int width = heading.slot().width();
                heading.slot()
                        .append(line, "-".repeat(width == 0 ? heading.name().length() : width));
            }
            Text.printLine(out, line);
        }
    }

    void printRow(PrintStream out, Function<JobColumn, String> cells) {
        for (Heading heading : headings) {
            Slot<JobColumn> slot = heading.slot();
            String value = cells.apply(slot.column());
            slot.append(line, slot.column().isCut() ? slot.cut(value, "+") : value);
        }
        Text.printLine(out, line);
    }
}
