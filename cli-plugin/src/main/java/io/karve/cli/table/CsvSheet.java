package io.karve.cli.table;

import io.karve.jobspec.value.Controls;
import java.io.PrintStream;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Comma-separated values in which nobody's text becomes a formula. */
final class CsvSheet<C extends Datum> implements Sheet<C> {
    /** Also after a semicolon, at which a spreadsheet set for a decimal comma begins a new cell. */
    private static final Pattern FORMULA = Pattern.compile("(^|;)(?=[\\h\"]*[-=+@\\uFF0D\\uFF1D\\uFF0B\\uFF20])");

    private static final Pattern NEEDS_QUOTES = Pattern.compile("[,;\"]");

    private final PrintStream out;
    private final List<C> columns;

    CsvSheet(PrintStream out, boolean header, List<C> columns) {
        this.out = out;
        this.columns = columns;
        if (header) {
            line(column -> quoted(column.key()));
        }
    }

    @Override
    public void row(Function<C, ? extends @Nullable Object> cells) {
        line(column -> switch (Export.plain(column, cells.apply(column))) {
            case null -> "";
            case BigDecimal number -> number.toPlainString();
            case List<?> items -> quoted(items.stream().map(String::valueOf).collect(Collectors.joining(",")));
            case Object other -> quoted(other.toString());
        });
    }

    private void line(Function<C, String> cells) {
        Text.printLine(out, new StringBuilder(columns.stream().map(cells).collect(Collectors.joining(","))));
    }

    private static String quoted(String text) {
        String inert = FORMULA.matcher(Controls.masked(text)).replaceAll("$1'");
        return NEEDS_QUOTES.matcher(inert).find() ? '"' + inert.replace("\"", "\"\"") + '"' : inert;
    }
}
