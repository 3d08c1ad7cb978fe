package io.karve.cli.table;

import io.karve.jobspec.value.InvalidInputException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The chosen columns of an accounting command, such as sacct or sreport, in a layout. */
public final class Report<C extends ReportColumn> {
    private record Heading<C>(String name, Slot<C> slot) {}

    private final List<Heading<C>> headings;
    private final Layout layout;

    private Report(List<Heading<C>> headings, Layout layout) {
        this.headings = headings;
        this.layout = layout;
    }

    /** Reads names, or their beginnings, each with an optional {@code %WIDTH}; a negative width aligns to the left. */
    public static <C extends ReportColumn> Report<C> of(String format, List<C> columns, Layout layout) {
        NavigableMap<String, Slot<C>> known = known(columns);
        List<String> items =
                Stream.of(format.split(",")).filter(item -> !item.isEmpty()).toList();
        if (items.isEmpty()) {
            throw new InvalidInputException("the list is empty");
        }
        Slot.requireFew(items.size());
        var headings = new ArrayList<Heading<C>>();
        for (String item : items) {
            String[] parts = item.strip().split("%", 2);
            Map.Entry<String, Slot<C>> nearest = known.ceilingEntry(parts[0]);
            if (parts[0].isEmpty()
                    || nearest == null
                    || !nearest.getKey().regionMatches(true, 0, parts[0], 0, parts[0].length())) {
                throw new InvalidInputException("Invalid field requested: \"" + parts[0] + "\"; the fields are "
                        + String.join(", ", known.keySet()));
            }
            Slot<C> slot = nearest.getValue();
            String delimiter = layout.delimiter();
            if (delimiter != null) {
                boolean isLast = headings.size() == items.size() - 1;
                slot = new Slot<>(slot.column(), 0, false, isLast && !layout.closed() ? "" : delimiter);
            } else if (parts.length == 2) {
                slot = sized(slot.column(), parts[1]);
            }
            headings.add(new Heading<>(slot.column().heading(nearest.getKey()), slot));
        }
        return new Report<>(headings, layout);
    }

    public static Set<String> fieldNames(List<? extends ReportColumn> columns) {
        return known(columns).keySet();
    }

    private static <C extends ReportColumn> NavigableMap<String, Slot<C>> known(List<C> columns) {
        var known = new TreeMap<String, Slot<C>>(String.CASE_INSENSITIVE_ORDER);
        for (C column : columns) {
            for (String field : column.fields()) {
                String[] parts = field.split("%", 2);
                known.put(parts[0], sized(column, parts[1]));
            }
        }
        return known;
    }

    private static <C> Slot<C> sized(C column, String width) {
        boolean left = width.startsWith("-");
        return new Slot<>(column, Slot.parseWidth(left ? width.substring(1) : width), !left, " ");
    }

    public List<C> columns() {
        return headings.stream().map(heading -> heading.slot().column()).toList();
    }

    /** Prints the header. The name is that of the list of rows in JSON, such as "jobs". */
    public Sheet<C> open(PrintStream out, String name) {
        Export export = layout.export();
        if (export != null) {
            return export.open(out, name, layout.header(), columns());
        }
        if (layout.header()) {
            printHeader(out);
        }
        var line = new StringBuilder();
        return cells -> {
            for (Heading<C> heading : headings) {
                Slot<C> slot = heading.slot();
                String value = Objects.toString(cells.apply(slot.column()), "");
                slot.append(line, slot.column().isCut() ? slot.cut(value, "+") : value);
            }
            Text.printLine(out, line);
        };
    }

    private void printHeader(PrintStream out) {
        var line = new StringBuilder();
        for (Heading<C> heading : headings) {
            heading.slot().append(line, heading.slot().cut(heading.name(), ""));
        }
        Text.printLine(out, line);
        if (layout.delimiter() == null) {
            for (Heading<C> heading : headings) {
                int width = heading.slot().width();
                heading.slot()
                        .append(line, "-".repeat(width == 0 ? heading.name().length() : width));
            }
            Text.printLine(out, line);
        }
    }
}
