package io.karve.cli.lsf;

import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.Moment;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The time of bhist -C and bacct -C, in which jobs ended. An absent end is open. */
record Interval(@Nullable Instant from, @Nullable Instant to) {
    static final Flag ENDED =
            Flag.of("-C=FROM,TO", "jobs that ended between two times, each [YYYY/]MM/DD[/HH:MM] or empty");
    static final List<Flag> FLAGS = List.of(
            ENDED,
            Flag.refused("-S, -D, -T=FROM,TO", "use -C, or sacct -S and -E"),
            Flag.refused("-f=FILE", "records are in the accounting database"));

    private static final Pattern TIME = Pattern.compile("(?:(\\d{4})/)?(\\d\\d?)/(\\d\\d?)(?:/(\\d\\d?:\\d\\d))?");

    static Interval of(CommandLine line, ZoneId zone) {
        return line.last(ENDED, text -> {
                    String[] ends = text.split(",", -1);
                    if (ends.length > 2) {
                        throw invalid();
                    }
                    return new Interval(
                            time(ends[0], "0:00:00", "", zone), time(ends[ends.length - 1], "23:59:59", ":59", zone));
                })
                .orElse(new Interval(null, null));
    }

    private static @Nullable Instant time(String text, String clock, String seconds, ZoneId zone) {
        if (text.isBlank()) {
            return null;
        }
        Matcher parts = TIME.matcher(text.strip());
        if (!parts.matches()) {
            throw invalid();
        }
        var now = ZonedDateTime.now(zone);
        String year = Objects.requireNonNullElse(parts.group(1), Integer.toString(now.getYear()));
        return Moment.parse(year + "-" + parts.group(2) + "-" + parts.group(3) + "T"
                        + (parts.group(4) == null ? clock : parts.group(4) + seconds))
                .at(now);
    }

    private static InvalidInputException invalid() {
        return new InvalidInputException("expected two times such as 2027/01/31/14:00,2027/02/28");
    }

    boolean sawEndOf(JobLine line) {
        Instant ended = line.job().times().ended();
        return ended != null
                && (from == null || !ended.isBefore(from))
                && (to == null || ended.getEpochSecond() <= to.getEpochSecond());
    }
}
