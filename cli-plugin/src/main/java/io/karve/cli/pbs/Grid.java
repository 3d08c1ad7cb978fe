package io.karve.cli.pbs;

import io.karve.cli.table.Slot;
import io.karve.cli.table.Text;
import io.karve.jobspec.value.Controls;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** PBS's tables: a header, a line of dashes, and columns whose longer values end in an asterisk. */
final class Grid {
    private final List<Slot<String>> slots = new ArrayList<>();

    /** Each column is HEADER:WIDTH, with a dot before the width to align it to the right, and a + after it for a wider gap. */
    Grid(String... columns) {
        for (String column : columns) {
            String[] parts = column.split(":", -1);
            slots.add(new Slot<>(
                    parts[0],
                    Slot.parseWidth(parts[1].replaceAll("\\D", "")),
                    parts[1].startsWith("."),
                    parts[1].endsWith("+") ? "  " : " "));
        }
    }

    /** A line above the header, for the last columns. */
    void printAbove(PrintStream out, String... words) {
        var cells = new ArrayList<>(Collections.nCopies(slots.size() - words.length, ""));
        cells.addAll(List.of(words));
        printRow(out, cells);
    }

    void printHeader(PrintStream out) {
        printRow(out, slots.stream().map(Slot::column).toList());
        printRow(out, slots.stream().map(slot -> "-".repeat(slot.width())).toList());
    }

    /** The first and the last cell are never cut, since scripts read ids and names there. Cells past the columns follow them. */
    void printRow(PrintStream out, List<String> cells) {
        var line = new StringBuilder();
        for (int i = 0; i < slots.size(); i++) {
            Slot<String> slot = slots.get(i);
            slot.append(line, i == 0 || i == slots.size() - 1 ? cells.get(i) : slot.cut(cells.get(i), "*"));
        }
        cells.subList(slots.size(), cells.size()).forEach(more -> line.append(Controls.masked(more)));
        Text.printLine(out, new StringBuilder(line.toString().stripTrailing()));
    }
}
