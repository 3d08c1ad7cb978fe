package io.karve.jobspec.pbs;

import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.Memory;
import io.karve.jobspec.value.Numbers;
import io.karve.jobspec.value.TimeLimit;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sizes, lengths of time and dates as PBS writes them. */
public final class Units {
    private static final Pattern SIZE = Pattern.compile("(\\d{1,18}(?:\\.\\d{1,9})?)([kmgtp]?)([bw]?)");
    private static final int WORD_BYTES = 8;
    private static final Pattern LENGTH = Pattern.compile("\\d{1,9}(:\\d{1,9}){0,3}(\\.\\d{1,9})?");
    private static final long[] SECONDS = {1, 60, 3600, 86_400};
    private static final Pattern DATE =
            Pattern.compile("(?:(?:(?:(\\d\\d)?(\\d\\d))?(\\d\\d))?(\\d\\d))?(\\d\\d)(\\d\\d)(?:\\.(\\d\\d))?");

    private Units() {}

    /** In megabytes. A number alone is bytes. */
    static long size(String text) {
        Matcher size = SIZE.matcher(text.toLowerCase(Locale.ROOT));
        if (!size.matches()) {
            throw new InvalidInputException("expected a size such as 500mb or 4gb");
        }
        int power = size.group(2).isEmpty() ? 0 : "kmgtp".indexOf(size.group(2)) + 1;
        double megabytes = Math.scalb(Double.parseDouble(size.group(1)), 10 * (power - 2))
                * (size.group(3).equals("w") ? WORD_BYTES : 1);
        if (megabytes < 1) {
            throw new InvalidInputException("this is less than a megabyte; give a unit, as in 500mb or 4gb");
        }
        return Memory.parse(Long.toString((long) Math.ceil(Math.min(megabytes, Integer.MAX_VALUE))))
                .megabytes();
    }

    public static String size(Memory memory) {
        return memory.equals(Memory.NONE) ? "0kb" : memory.toString().toLowerCase(Locale.ROOT) + "b";
    }

    /** A number alone is seconds. */
    static TimeLimit length(String text) {
        if (!LENGTH.matcher(text).matches()) {
            throw new InvalidInputException("expected [[HOURS:]MINUTES:]SECONDS, such as 1:30:00");
        }
        String[] parts = text.split("\\.", -1)[0].split(":", -1);
        long seconds = 0;
        for (int i = 0; i < parts.length; i++) {
            seconds += Long.parseLong(parts[parts.length - 1 - i]) * SECONDS[i];
        }
        return TimeLimit.finite(seconds);
    }

    /** As in 36:05:00. */
    public static String length(long seconds) {
        return Numbers.padded(seconds / 3600, 2) + ":" + Numbers.padded(seconds / 60 % 60, 2) + ":"
                + Numbers.padded(seconds % 60, 2);
    }

    /** As a {@link Moment} is written. What is left out is the next that fits. */
    static String date(String text) {
        Matcher date = DATE.matcher(text);
        if (!date.matches()) {
            throw new InvalidInputException("expected [[[[CC]YY]MM]DD]hhmm[.SS], such as 1600 or 202701311600");
        }
        String clock = date.group(5) + ":" + date.group(6) + ":" + Objects.requireNonNullElse(date.group(7), "00");
        if (date.group(4) == null) {
            return clock;
        }
        String year = date.group(2) == null ? "-" : Objects.requireNonNullElse(date.group(1), "20") + date.group(2);
        return year + "-" + Objects.requireNonNullElse(date.group(3), "") + "-" + date.group(4) + "T" + clock;
    }
}
