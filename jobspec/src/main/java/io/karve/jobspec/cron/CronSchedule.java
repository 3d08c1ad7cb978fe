package io.karve.jobspec.cron;

import io.karve.jobspec.value.InvalidInputException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.Locale;
import java.util.Map;

/**
 * Cron's five fields, each as a bit for each of its values.
 *
 * @param eitherDay whether both fields of days are restricted, so that a day need match only one
 */
public record CronSchedule(long minutes, long hours, long days, long months, long weekdays, boolean eitherDay) {
    private static final int FIELDS = 5;
    private static final int LONGEST = 1024;
    private static final long EVERY_HOUR = (1L << 24) - 1;
    /** The 29th of February falls on each day of the week within so many years. */
    private static final int YEARS_AHEAD = 40;

    private static final Map<String, String> SHORTHANDS = Map.of(
            "@yearly",
            "0 0 1 1 *",
            "@annually",
            "0 0 1 1 *",
            "@monthly",
            "0 0 1 * *",
            "@weekly",
            "0 0 * * 0",
            "@daily",
            "0 0 * * *",
            "@midnight",
            "0 0 * * *",
            "@hourly",
            "0 * * * *",
            "@elevenses",
            "0 11 * * *",
            "@fika",
            "0 15 * * *",
            "@teatime",
            "0 16 * * *");

    public static CronSchedule parse(String text) {
        if (text.length() > LONGEST) {
            throw new InvalidInputException("a schedule has at most " + LONGEST + " characters");
        }
        String plain = text.strip().toLowerCase(Locale.ROOT);
        String[] fields = SHORTHANDS.getOrDefault(plain, plain).split("\\s+", -1);
        if (fields.length != FIELDS) {
            throw new InvalidInputException(
                    "expected minute, hour, day, month and day of the week, as in 30 2 * * mon-fri; or @hourly, @daily, @weekly, @monthly or @yearly");
        }
        var schedule = new CronSchedule(
                CronField.MINUTE.parse(fields[0]),
                CronField.HOUR.parse(fields[1]),
                CronField.DAY.parse(fields[2]),
                CronField.MONTH.parse(fields[3]),
                CronField.WEEKDAY.parse(fields[4]),
                !fields[2].startsWith("*") && !fields[4].startsWith("*"));
        var _ = schedule.firstFrom(LocalDate.EPOCH.atStartOfDay());
        return schedule;
    }

    /** How many words of a line that begins with a schedule are that schedule's. */
    static int wordsIn(String line) {
        return line.startsWith("@") ? 1 : FIELDS;
    }

    public static ZoneId zone(String name) {
        if (!ZoneId.getAvailableZoneIds().contains(name)) {
            throw new InvalidInputException("there is no time zone " + name + "; give one such as Europe/Oslo or UTC");
        }
        return ZoneId.of(name);
    }

    /**
     * The first tick after this time. A schedule for every hour follows the time that passes. Any other has a time that
     * the clocks jump over as they jump, and a time that they repeat only the first time round.
     */
    public Instant after(Instant time, ZoneId zone) {
        ZoneRules rules = zone.getRules();
        Instant within = time;
        Instant earliest = time.plusSeconds(1);
        while (true) {
            ZoneOffset offset = rules.getOffset(within);
            ZoneOffsetTransition change = rules.nextTransition(within);
            LocalDateTime local = firstFrom(LocalDateTime.ofEpochSecond(earliest.getEpochSecond(), 0, offset));
            Instant tick = local.toInstant(offset);
            if (change == null || tick.isBefore(change.getInstant())) {
                if (hours == EVERY_HOUR
                        || rules.getValidOffsets(local).getFirst().equals(offset)) {
                    return tick;
                }
                earliest = tick.plusSeconds(1);
            } else if (hours != EVERY_HOUR && local.isBefore(change.getDateTimeAfter())) {
                return change.getInstant();
            } else {
                within = change.getInstant();
                earliest = within;
            }
        }
    }

    private LocalDateTime firstFrom(LocalDateTime from) {
        LocalDateTime time = from.plusSeconds(59).truncatedTo(ChronoUnit.MINUTES);
        while (time.getYear() <= from.getYear() + YEARS_AHEAD) {
            if (!isOn(time.toLocalDate())) {
                time = time.toLocalDate().plusDays(1).atStartOfDay();
            } else if (!has(hours, time.getHour())) {
                time = time.withMinute(0).plusHours(1);
            } else if (!has(minutes, time.getMinute())) {
                time = time.plusMinutes(1);
            } else {
                return time;
            }
        }
        throw new InvalidInputException("none of its months has such a day, so it would never run");
    }

    private boolean isOn(LocalDate date) {
        boolean byDay = has(days, date.getDayOfMonth());
        boolean byWeekday = has(weekdays, date.getDayOfWeek().getValue() % 7);
        return has(months, date.getMonthValue()) && (eitherDay ? byDay || byWeekday : byDay && byWeekday);
    }

    private static boolean has(long bits, int value) {
        return (bits >> value & 1) != 0;
    }
}
