package io.karve.cli.table;

import io.karve.jobspec.value.InvalidInputException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The layout of squeue's and sinfo's lines. What the user typed between the fields is printed as it is. */
public record Format<C extends Column>(String prefix, List<Slot<C>> slots) {
    private static final int NAMED_WIDTH = 20;
    private static final int CHARS_PER_WRITE = 64 << 10;

    /** The format that was given in either form, if any. */
    public static <C extends Column> Optional<Format<C>> of(
            Optional<String> letters, Optional<String> names, List<C> columns) {
        if (letters.isPresent() && names.isPresent()) {
            throw new InvalidInputException("a format is given both by letters (-o) and by names (-O); keep one");
        }
        return letters.map(text -> ofLetters(text, columns)).or(() -> names.map(text -> ofNames(text, columns)));
    }

    /** Reads the {@code -o} form, such as {@code %.18i %j}. */
    public static <C extends Column> Format<C> ofLetters(String text, List<C> columns) {
        String[] parts = text.split("%", -1);
        var slots = new ArrayList<Slot<C>>();
        for (int i = 1; i < parts.length; i++) {
            String part = parts[i];
            int letter = Slot.endOfDigits(part, part.startsWith(".") ? 1 : 0);
            if (part.equals("all")) {
                slots.addAll(everyLetter(columns));
            } else if (letter < part.length()) {
                Slot<C> slot = Slot.parse(Columns.byLetter(columns, part.charAt(letter)), part.substring(0, letter));
                slots.add(new Slot<>(slot.column(), slot.width(), slot.right(), part.substring(letter + 1)));
            } else if (!part.isEmpty()) {
                throw new InvalidInputException("Invalid format specification: %" + part + " lacks a letter");
            }
            Slot.requireFew(slots.size());
        }
        return new Format<>(parts[0], slots);
    }

    /** In the order of the letters, the small ones first, with bars between. */
    private static <C extends Column> List<Slot<C>> everyLetter(List<C> columns) {
        var slots = new ArrayList<Slot<C>>();
        for (char letter : "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ".toCharArray()) {
            columns.stream()
                    .filter(column -> column.label().letters().indexOf(letter) >= 0)
                    .findFirst()
                    .ifPresent(column -> slots.add(new Slot<>(column, 0, false, "|")));
        }
        slots.add(new Slot<>(slots.removeLast().column(), 0, false, ""));
        return slots;
    }

    /** Reads the {@code -O} form, such as {@code jobid:.18,name}. */
    public static <C extends Column> Format<C> ofNames(String text, List<C> columns) {
        var slots = new ArrayList<Slot<C>>();
        for (String item : text.split(",", -1)) {
            String part = item.stripLeading();
            int colon = part.indexOf(':');
            if (part.equalsIgnoreCase("all")) {
                slots.addAll(everyLetter(columns));
            } else if (colon >= 0) {
                slots.add(Slot.parse(Columns.byName(columns, part.substring(0, colon)), part.substring(colon + 1)));
            } else if (!part.isEmpty()) {
                slots.add(new Slot<>(Columns.byName(columns, part), NAMED_WIDTH, false, ""));
            }
            Slot.requireFew(slots.size());
        }
        return new Format<>("", slots);
    }

    public List<C> columns() {
        var columns = new ArrayList<C>();
        for (Slot<C> slot : slots) {
            columns.add(slot.column());
        }
        return columns;
    }

    /** The cells are asked only for columns that are not vacant. */
    public <R> void print(PrintStream out, boolean header, List<R> rows, BiFunction<C, R, String> cells) {
        var line = new StringBuilder();
        if (header) {
            line.append(prefix);
            for (Slot<C> slot : slots) {
                slot.append(line, slot.cut(slot.column().label().header(), ""));
            }
            Text.printLine(out, line);
        }
        List<Cell<C>> above = slots.stream().map(Cell::new).toList();
        for (R row : rows) {
            line.append(prefix);
            for (Cell<C> cell : above) {
                C column = cell.slot.column();
                cell.append(line, column instanceof Vacant vacant ? vacant.text() : cells.apply(column, row));
            }
            line.append('\n');
            if (line.length() >= CHARS_PER_WRITE) {
                Text.print(out, line);
            }
        }
        Text.print(out, line);
    }

    /** In a long list most values are those of the row above, and are laid out only once. */
    private static final class Cell<C extends Column> {
        private final Slot<C> slot;
        private @Nullable String value;
        private @Nullable String laidOut;

        Cell(Slot<C> slot) {
            this.slot = slot;
        }

        void append(StringBuilder line, String next) {
            boolean repeated = next.equals(value);
            if (repeated && laidOut != null) {
                line.append(laidOut);
                return;
            }
            int start = line.length();
            slot.append(
                    line, slot.column().isCut() ? slot.cut(next, slot.column().keptOf(next)) : next);
            value = next;
            laidOut = repeated ? line.substring(start) : null;
        }
    }
}
