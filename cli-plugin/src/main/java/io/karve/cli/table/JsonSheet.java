package io.karve.cli.table;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An object with one list, whose rows have a line each. */
final class JsonSheet<C extends Datum> implements Sheet<C> {

    private final PrintStream out;
    private final Map<C, String> keys = new LinkedHashMap<>();
    private final JsonGenerator json;

    JsonSheet(PrintStream out, String name, List<C> columns) {
        this.out = out;
        columns.forEach(column -> keys.put(column, column.key()));
        out.print("{\"" + name + "\":[\n");
        try {
            json = AsciiJson.to(out).setRootValueSeparator(new SerializedString(",\n"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void row(Function<C, ? extends @Nullable Object> cells) {
        try {
            json.writeStartObject();
            for (var entry : keys.entrySet()) {
                C column = entry.getKey();
                json.writeFieldName(entry.getValue());
                write(Export.plain(column, cells.apply(column)));
            }
            json.writeEndObject();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void write(@Nullable Object value) throws IOException {
        switch (value) {
            case null -> json.writeNull();
            case BigDecimal number -> json.writeNumber(number.toPlainString());
            case Boolean truth -> json.writeBoolean(truth);
            case List<?> items ->
                json.writeArray(items.stream().map(String::valueOf).toArray(String[]::new), 0, items.size());
            default -> json.writeString(value.toString());
        }
    }

    @Override
    public void end() {
        try {
            json.flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        out.print("\n]}\n");
    }
}
