package io.karve.jobspec.sge;

import io.karve.jobspec.value.FileNames;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.Memory;
import io.karve.jobspec.value.TimeLimit;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Grid Engine's ways to write a value. */
public final class SgeValues {
    /** Those that a file's name may have, and the letters of {@link FileNames} that they stand for. */
    static final Map<String, String> IN_FILE_NAMES = Map.of(
            "JOB_ID", "%A", "TASK_ID", "%a", "SGE_TASK_ID", "%a", "JOB_NAME", "%x", "HOSTNAME", "%N", "USER", "%u");

    static final Pattern VARIABLE =
            Pattern.compile("\\$(?:\\{(\\w++)}|(JOB_ID|(?:SGE_)?TASK_ID|JOB_NAME|HOSTNAME|USER))");

    private static final Pattern CLOCK = Pattern.compile("\\d{0,9}:\\d{0,9}:\\d{0,9}|\\d{1,9}");
    private static final Pattern SIZE =
            Pattern.compile("(\\d{1,18}(?:\\.\\d{0,18})?|\\.\\d{1,18})(?:([kmgtKMGT])(i?[bB])?)?");
    private static final Pattern DATE =
            Pattern.compile("(\\d\\d|\\d{4})?(\\d\\d)(\\d\\d)(\\d\\d)(\\d\\d)(?:\\.(\\d\\d))?");

    private SgeValues() {}

    public static boolean truth(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "y", "yes" -> true;
            case "n", "no" -> false;
            default -> throw new InvalidInputException("expected y or n");
        };
    }

    /** Reads seconds, or hours, minutes and seconds of which any may be left out: 90, 1:30:00, 1::. */
    static TimeLimit time(String text) {
        if (isInfinite(text)) {
            return TimeLimit.UNLIMITED;
        }
        if (!CLOCK.matcher(text).matches()) {
            throw new InvalidInputException("expected seconds, or hours, minutes and seconds as in 1:30:00");
        }
        long seconds = 0;
        for (String part : text.split(":", -1)) {
            seconds = seconds * 60 + (part.isEmpty() ? 0 : Long.parseLong(part));
        }
        return TimeLimit.finite(seconds);
    }

    /** Reads bytes, or with k, m, g and t powers of 1000, and with their capitals of 1024. No limit gives none. */
    static Memory memory(String text) {
        if (isInfinite(text)) {
            return Memory.NONE;
        }
        Matcher size = SIZE.matcher(text);
        if (!size.matches()) {
            throw new InvalidInputException("expected a size such as 500M or 1.5G");
        }
        String unit = size.group(2);
        double bytes = Double.parseDouble(size.group(1));
        if (unit != null) {
            boolean isBinary = Character.isUpperCase(unit.charAt(0)) || text.contains("i");
            bytes *= Math.pow(isBinary ? 1024 : 1000, 1 + "kmgt".indexOf(unit.toLowerCase(Locale.ROOT)));
        } else if (bytes > 0 && bytes < 1 << 20) {
            throw new InvalidInputException("a size without a unit is bytes; write " + text + "M or " + text + "G");
        }
        return Memory.parse((long) Math.min(1L << 40, Math.ceil(bytes / (1 << 20))) + "M");
    }

    private static boolean isInfinite(String text) {
        return text.equalsIgnoreCase("infinity");
    }

    /** As a {@link Moment} has it. */
    static String date(String text) {
        Matcher date = DATE.matcher(text);
        if (!date.matches()) {
            throw new InvalidInputException("expected [[CC]YY]MMDDhhmm[.SS], such as 01311430");
        }
        String year = date.group(1);
        String clock = date.group(4) + ":" + date.group(5) + ":" + Objects.requireNonNullElse(date.group(6), "00");
        return year == null
                ? date.group(2) + "/" + date.group(3) + "-" + clock
                : (year.length() == 2 ? "20" : "") + year + "-" + date.group(2) + "-" + date.group(3) + "T" + clock;
    }

    /** With ~ for $HOME. */
    public static String path(String text) {
        if (text.indexOf(':') > 0) {
            throw new InvalidInputException(
                    "a path for each host is not supported; give one path, with a : before it if it has one");
        }
        return text.replaceFirst("^:", "").replaceFirst("^\\$(HOME|\\{HOME})(?=/|$)", "~");
    }

    /** As a pattern for {@link FileNames}. */
    static String fileName(String text) {
        if (text.contains("\\")) {
            throw new InvalidInputException("a file's name cannot have a backslash");
        }
        return VARIABLE.matcher(FileNames.literal(path(text)))
                .replaceAll(variable -> Matcher.quoteReplacement(IN_FILE_NAMES.getOrDefault(
                        Objects.requireNonNullElse(variable.group(1), variable.group(2)), variable.group())));
    }

    static String mailTypes(String letters) {
        if (!letters.matches("[beasn,]++")) {
            throw new InvalidInputException("expected some of b, e and a, or n");
        }
        return (letters.contains("b") ? "BEGIN," : "")
                + (letters.contains("e") ? "END," : "")
                + (letters.contains("a") ? "FAIL,REQUEUE" : "");
    }
}
