package io.karve.cli.table;

import java.util.List;
import java.util.stream.Stream;

/**
 * A column of Slurm's that has no value here. It prints what Slurm does for none, so that the other columns of a
 * script's format stay in their places.
 *
 * @param fields its names in the accounting commands, with their widths
 */
public record Vacant(Label label, List<String> fields, String text) implements Column, ReportColumn {
    /** Each is written as NAME/HEADER, or as LETTER/NAME/HEADER, with spaces between. */
    public static List<Vacant> columns(String text, String columns) {
        return Stream.of(columns.split(" ", -1))
                .map(column -> List.of(("/" + column).split("/", -1)).reversed())
                .map(parts -> new Vacant(new Label(parts.get(2), parts.get(1), parts.get(0)), List.of(), text))
                .toList();
    }

    /** Each is written as NAME%WIDTH, with spaces between. */
    public static List<Vacant> fields(String text, String fields) {
        return Stream.of(fields.split(" ", -1))
                .map(field ->
                        new Vacant(new Label("", field.substring(0, field.indexOf('%')), ""), List.of(field), text))
                .toList();
    }

    @Override
    public String name() {
        return label.names();
    }
}
