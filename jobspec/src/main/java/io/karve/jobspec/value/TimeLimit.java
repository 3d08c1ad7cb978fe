package io.karve.jobspec.value;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How long a job may run, to the second. Zero is unlimited, as in Slurm. */
public record TimeLimit(long seconds) {
    public static final TimeLimit UNLIMITED = new TimeLimit(0);

    private static final long MOST_DAYS = 3650;
    private static final String NUMBER = "(\\d{1,9})";
    private static final Pattern MINUTES = Pattern.compile("()()" + NUMBER + "(?::" + NUMBER + ")?");
    private static final Pattern HOURS = Pattern.compile("()" + NUMBER + ":" + NUMBER + ":" + NUMBER);
    private static final Pattern DAYS =
            Pattern.compile(NUMBER + "-(?:" + NUMBER + "(?::" + NUMBER + "(?::" + NUMBER + ")?)?)?");
    private static final Pattern UNITS =
            Pattern.compile("(?=.)(?:" + NUMBER + "d)?(?:" + NUMBER + "h)?(?:" + NUMBER + "m)?(?:" + NUMBER + "s)?");

    /** Reads Slurm's forms (5, 5:30, 1:02:03, 2-, 2-3:04, UNLIMITED) and those of Kubernetes (90s, 1h30m). */
    public static TimeLimit parse(String text) {
        String time = text.strip().toLowerCase(Locale.ROOT);
        if (time.equals("unlimited") || time.equals("infinite") || time.equals("-1")) {
            return UNLIMITED;
        }
        // Every form has four groups: days, hours, minutes and seconds.
        for (Pattern form : List.of(MINUTES, HOURS, DAYS, UNITS)) {
            Matcher parts = form.matcher(time);
            if (parts.matches()) {
                long seconds = ((part(parts, 1) * 24 + part(parts, 2)) * 60 + part(parts, 3)) * 60 + part(parts, 4);
                if (seconds > MOST_DAYS * 86_400) {
                    throw new InvalidInputException("expected at most " + MOST_DAYS + " days, or 0 for no limit");
                }
                return new TimeLimit(seconds);
            }
        }
        throw new InvalidInputException(
                "expected a time such as 30 (minutes), 1:30:00, 2-12 (days and hours) or 1h30m");
    }

    /** For the dialects in which 0 does not mean that there is no limit. */
    public static TimeLimit finite(long seconds) {
        if (seconds < 1 || seconds > MOST_DAYS * 86_400) {
            throw new InvalidInputException("expected more than no time, and at most " + MOST_DAYS + " days");
        }
        return new TimeLimit(seconds);
    }

    private static long part(Matcher parts, int group) {
        String digits = parts.group(group);
        return digits == null || digits.isEmpty() ? 0 : Long.parseLong(digits);
    }

    public boolean isUnlimited() {
        return seconds == 0;
    }

    public boolean exceeds(TimeLimit other) {
        return !other.isUnlimited() && (isUnlimited() || seconds > other.seconds);
    }

    public TimeLimit atMost(TimeLimit most) {
        return exceeds(most) ? most : this;
    }

    /** As squeue shows it: 5:00, 1:00:00, UNLIMITED. */
    public String compact() {
        return isUnlimited() ? "UNLIMITED" : Elapsed.compact(Duration.ofSeconds(seconds));
    }

    /** As scontrol and sacct show it: 00:05:00, 2-00:00:00, UNLIMITED. */
    @Override
    public String toString() {
        return isUnlimited() ? "UNLIMITED" : Elapsed.full(Duration.ofSeconds(seconds));
    }
}
