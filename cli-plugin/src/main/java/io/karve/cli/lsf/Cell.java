package io.karve.cli.lsf;

import java.util.Locale;
import java.util.function.Function;

/**
 * A field of one of LSF's listings.
 *
 * @param names its name and any aliases, with spaces between
 * @param width what a colon without a number asks for
 * @param value empty text where there is none
 */
record Cell<T>(String names, int width, Function<T, Object> value) {
    String name() {
        return names.split(" ", 2)[0];
    }

    String heading() {
        return name().toUpperCase(Locale.ROOT);
    }

    String of(T row) {
        return value.apply(row).toString();
    }
}
