package io.karve.jobspec.value;

import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A signal that comes so many seconds before the time limit: to the job's steps, or else to its script's shell. */
public record WarningSignal(int number, int seconds, boolean toScript) {
    private static final Pattern FORM = Pattern.compile("(?i)(?:([RB]{1,2}):)?([^@:]+)(?:@(.*))?");
    private static final int DEFAULT_SECONDS = 60;
    private static final int MOST_SECONDS = 65_535;

    public static WarningSignal parse(String text) {
        Matcher parts = FORM.matcher(text.strip());
        if (!parts.matches()) {
            throw new InvalidInputException("expected [B:]SIGNAL[@SECONDS], such as B:USR1@120");
        }
        String flags = parts.group(1) == null ? "" : parts.group(1).toUpperCase(Locale.ROOT);
        if (flags.contains("R")) {
            throw new InvalidInputException(
                    "R:, which lets a job run into a reservation, is not supported; leave it out");
        }
        return new WarningSignal(
                Signal.parse(parts.group(2)),
                parts.group(3) == null ? DEFAULT_SECONDS : Numbers.parse(parts.group(3), 0, MOST_SECONDS),
                flags.contains("B"));
    }

    /** How far into a run it comes. At the very start it would end a script before the script could catch it. */
    public Duration dueAfter(TimeLimit limit) {
        Duration whole = Duration.ofSeconds(limit.seconds());
        return seconds < limit.seconds() ? whole.minusSeconds(seconds) : whole.dividedBy(2);
    }

    @Override
    public String toString() {
        return (toScript ? "B:" : "") + Signal.nameOf(number) + "@" + seconds;
    }
}
