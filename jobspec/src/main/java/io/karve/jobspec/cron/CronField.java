package io.karve.jobspec.cron;

import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.Numbers;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The five fields of a schedule. */
enum CronField {
    MINUTE("minute", 0, 59, ""),
    HOUR("hour", 0, 23, ""),
    DAY("day of the month", 1, 31, ""),
    MONTH("month", 1, 12, "jan feb mar apr may jun jul aug sep oct nov dec"),
    /** Both 0 and 7 are Sunday. */
    WEEKDAY("day of the week", 0, 7, "sun mon tue wed thu fri sat");

    private static final Pattern ITEM = Pattern.compile("(?:\\*|(\\w+)(?:-(\\w+))?)(?:/(\\w+))?");

    private final String title;
    private final int lowest;
    private final int highest;
    private final String names;

    CronField(String title, int lowest, int highest, String names) {
        this.title = title;
        this.lowest = lowest;
        this.highest = highest;
        this.names = names;
    }

    /** A bit for each value that the text, in lower case, stands for. */
    long parse(String text) {
        return InvalidInputException.at(
                "the " + title + " " + text,
                () -> Stream.of(text.split(",", -1)).mapToLong(this::bitsOf).reduce(0, (some, more) -> some | more));
    }

    private long bitsOf(String item) {
        Matcher parts = ITEM.matcher(item);
        if (!parts.matches()) {
            throw new InvalidInputException("expected *, a value, a range such as 1-5, or a step such as */2");
        }
        int step = parts.group(3) == null ? 1 : Numbers.parse(parts.group(3), 1, highest + 1);
        int first = parts.group(1) == null ? lowest : value(parts.group(1));
        int last = parts.group(2) != null
                ? value(parts.group(2))
                : parts.group(1) == null || parts.group(3) != null ? highest : first;
        // As in sat-sun.
        last = this == WEEKDAY && last == 0 && first > 0 ? highest : last;
        if (last < first) {
            throw new InvalidInputException("a range must go upwards; write it as two, with a comma");
        }
        long bits = 0;
        for (int value = first; value <= last; value += step) {
            bits |= 1L << (this == WEEKDAY ? value % highest : value);
        }
        return bits;
    }

    private int value(String word) {
        int named = List.of(names.split(" ", -1)).indexOf(word);
        return named >= 0 ? lowest + named : Numbers.parse(word, lowest, highest);
    }
}
