package io.karve.cli.table;

import io.karve.cli.command.Glossary;
import io.karve.jobspec.value.InvalidInputException;
import java.util.Arrays;
import java.util.List;
import java.util.TreeSet;

/** Finds the column that a user means, or says which there are. */
public final class Columns {
    private Columns() {}

    /** Each as its names and then its letters, as in "JobID %A". */
    public static Glossary glossary(String heading, List<? extends Column> columns) {
        return Glossary.of(
                heading,
                columns.stream()
                        .map(Column::label)
                        .map(label -> (label.names() + label.letters().replaceAll("\\w", " %$0")).strip())
                        .filter(names -> !names.isEmpty())
                        .sorted(String.CASE_INSENSITIVE_ORDER)
                        .toList());
    }

    static <C extends Column> C byLetter(List<C> columns, char letter) {
        var known = new StringBuilder();
        for (C column : columns) {
            if (column.label().letters().indexOf(letter) >= 0) {
                return column;
            }
            known.append(column.label().letters());
        }
        char[] sorted = known.toString().toCharArray();
        Arrays.sort(sorted);
        throw new InvalidInputException(
                "Invalid format specification: " + letter + "; the letters are " + new String(sorted));
    }

    static <C extends Column> C byName(List<C> columns, String name) {
        var known = new TreeSet<String>(String.CASE_INSENSITIVE_ORDER);
        for (C column : columns) {
            for (String candidate : column.label().names().split(" ", -1)) {
                if (!candidate.isEmpty()) {
                    if (candidate.equalsIgnoreCase(name)) {
                        return column;
                    }
                    known.add(candidate);
                }
            }
        }
        throw new InvalidInputException(
                "Invalid format specification: " + name + "; the fields are " + String.join(", ", known));
    }
}
