package io.karve.cli.table;

import io.karve.cli.command.Caller;
import io.karve.jobspec.value.Controls;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How a caller wants moments printed, by SLURM_TIME_FORMAT.
 *
 * @param pattern for a moment, one for strftime; absent for the standard form
 */
public record TimeFormat(ZoneId zone, @Nullable Function<ZonedDateTime, String> pattern) {
    public static final String VARIABLE = "SLURM_TIME_FORMAT";

    public static TimeFormat standard(ZoneId zone) {
        return new TimeFormat(zone, null);
    }

    /** As in Slurm, a bad value is reported and does not fail the command. */
    public static TimeFormat of(Caller caller, Instant now) {
        String asked = caller.environment().get(VARIABLE).orElse("");
        if (asked.equals("relative")) {
            return new TimeFormat(
                    caller.zone(),
                    time -> relative(
                            ChronoUnit.DAYS.between(now.atZone(time.getZone()).toLocalDate(), time.toLocalDate())));
        }
        if (asked.contains("%")) {
            return new TimeFormat(caller.zone(), _ -> asked);
        }
        if (!asked.isEmpty() && !asked.equals("standard")) {
            caller.err()
                    .println(Controls.masked("error: invalid " + VARIABLE + " = '" + asked
                            + "'; give standard, relative or a format for strftime"));
        }
        return standard(caller.zone());
    }

    private static String relative(long daysAhead) {
        if (Math.abs(daysAhead) <= 1) {
            return daysAhead == 0 ? "%T" : (daysAhead < 0 ? "Ystday" : "Tomorr") + " %R";
        }
        if (Math.abs(daysAhead) > 365) {
            return "%-d %b %Y";
        }
        return daysAhead < 0 || daysAhead > 6 ? "%-d %b %R" : "%a %R";
    }

    public String text(Instant time) {
        if (pattern == null) {
            return Timestamps.plain(time, zone);
        }
        ZonedDateTime local = time.atZone(zone);
        return Strftime.format(pattern.apply(local), local);
    }
}
