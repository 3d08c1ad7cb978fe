package io.karve.cli.history;

import io.karve.jobspec.value.InvalidInputException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One line of sacct, by column. */
record Row(Header header, List<String> cells) {
    /** That of the first of the columns that has any; else empty. */
    String text(String... columns) {
        for (String column : columns) {
            int place = header.placeOf(column);
            if (place >= 0 && !cells.get(place).isBlank()) {
                return cells.get(place).strip();
            }
        }
        return "";
    }

    /** Empty for an empty cell. A complaint names the column and the value. */
    <T> Optional<T> read(String column, Function<String, ? extends @Nullable T> parser) {
        String text = text(column);
        try {
            return text.isEmpty() ? Optional.empty() : Optional.ofNullable(parser.apply(text));
        } catch (InvalidInputException e) {
            return InvalidInputException.at(column + "=" + text, () -> {
                throw e;
            });
        }
    }
}
