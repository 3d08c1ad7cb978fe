package io.karve.jobspec.value;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A point in time as people write it. What it means may hang on when and where it is read. */
public record Moment(String text) {
    private static final int MAX_LENGTH = 64;
    private static final String CLOCK = "(?<hour>\\d{1,2}):(?<minute>\\d\\d)(?::(?<second>\\d\\d))? ?(?<half>am|pm)?";
    private static final Pattern ISO =
            Pattern.compile("(?<year>\\d{4})-(?<month>\\d{1,2})-(?<day>\\d{1,2})(?:[t -]" + CLOCK + ")?");
    private static final Pattern AMERICAN = Pattern.compile(
            "(?:(?<month>\\d\\d)[/.]?(?<day>\\d\\d)(?:[/.]?(?<year>\\d\\d))?(?:-|$))?(?:" + CLOCK + ")?");
    private static final Pattern RELATIVE = Pattern.compile("now(?:([+-]\\d{1,9}) ?([a-z]*))?");
    private static final List<ChronoUnit> UNITS =
            List.of(ChronoUnit.SECONDS, ChronoUnit.MINUTES, ChronoUnit.HOURS, ChronoUnit.DAYS, ChronoUnit.WEEKS);

    private static final Pattern ZONED = Pattern.compile("\\d{4}-.*t.*(z|[+-]\\d\\d:\\d\\d)");
    private static final Pattern TIME_OF_DAY = Pattern.compile("midnight|noon|fika|teatime|" + CLOCK);

    /** ISO 8601's dates with no year, --01-31, and with no month either, ---31. */
    private static final Pattern RECURRING = Pattern.compile("--(\\d\\d)?-(\\d\\d)t(\\d\\d:\\d\\d:\\d\\d)");

    public static Moment parse(String text) {
        var moment = new Moment(text.strip());
        if (moment.text.length() > MAX_LENGTH) {
            throw new InvalidInputException("a time has at most " + MAX_LENGTH + " characters");
        }
        var _ = moment.at(ZonedDateTime.of(2000, 1, 1, 0, 0, 0, 0, ZoneOffset.UTC));
        return moment;
    }

    /** A time of day that has passed is tomorrow's. */
    public Instant next(ZonedDateTime now) {
        Instant today = at(now);
        return today.isBefore(now.toInstant())
                        && TIME_OF_DAY.matcher(text.toLowerCase(Locale.ROOT)).matches()
                ? at(now.plusDays(1))
                : today;
    }

    /** A time of day is today's. */
    public Instant at(ZonedDateTime now) {
        try {
            return read(now);
        } catch (DateTimeException | ArithmeticException e) {
            throw invalid();
        }
    }

    private Instant read(ZonedDateTime now) {
        String time = text.toLowerCase(Locale.ROOT);
        if (ZONED.matcher(time).matches()) {
            return OffsetDateTime.parse(text).toInstant();
        }
        Matcher recurring = RECURRING.matcher(time);
        if (recurring.matches()) {
            return nextOf(recurring, now);
        }
        LocalDate today = now.toLocalDate();
        Matcher relative = RELATIVE.matcher(time);
        if (relative.matches()) {
            return relative.group(1) == null
                    ? now.toInstant()
                    : now.plus(Long.parseLong(relative.group(1)), unit(relative.group(2)))
                            .toInstant();
        }
        LocalDateTime local = switch (time) {
            case "today", "midnight" -> today.atStartOfDay();
            case "noon" -> today.atTime(LocalTime.NOON);
            case "fika" -> today.atTime(15, 0);
            case "teatime" -> today.atTime(16, 0);
            case "yesterday" -> today.minusDays(1).atStartOfDay();
            case "tomorrow" -> today.plusDays(1).atStartOfDay();
            default -> written(time, today);
        };
        return local.atZone(now.getZone()).toInstant();
    }

    private static Instant nextOf(Matcher parts, ZonedDateTime now) {
        int day = Integer.parseInt(parts.group(2));
        LocalTime clock = LocalTime.parse(parts.group(3));
        // The 29th of February may be eight years away.
        return now.toLocalDate()
                .datesUntil(now.toLocalDate().plusYears(9))
                .filter(date -> date.getDayOfMonth() == day
                        && (parts.group(1) == null || date.getMonthValue() == Integer.parseInt(parts.group(1))))
                .map(date -> date.atTime(clock).atZone(now.getZone()).toInstant())
                .filter(moment -> !moment.isBefore(now.toInstant()))
                .findFirst()
                .orElseThrow(Moment::invalid);
    }

    private static LocalDateTime written(String time, LocalDate today) {
        Matcher parts = ISO.matcher(time);
        if (time.isEmpty() || !(parts.matches() || parts.usePattern(AMERICAN).matches())) {
            throw invalid();
        }
        int year = number(parts, "year", today.getYear());
        int hour = number(parts, "hour", 0);
        String half = parts.group("half");
        return LocalDateTime.of(
                year < 100 ? 2000 + year : year,
                number(parts, "month", today.getMonthValue()),
                number(parts, "day", today.getDayOfMonth()),
                half == null ? hour : hour % 12 + (half.equals("pm") ? 12 : 0),
                number(parts, "minute", 0),
                number(parts, "second", 0));
    }

    private static int number(Matcher parts, String group, int fallback) {
        String digits = parts.group(group);
        return digits == null ? fallback : Integer.parseInt(digits);
    }

    private static ChronoUnit unit(String name) {
        return UNITS.stream()
                .filter(unit -> unit.name().toLowerCase(Locale.ROOT).startsWith(name))
                .findFirst()
                .orElseThrow(Moment::invalid);
    }

    private static InvalidInputException invalid() {
        return new InvalidInputException(
                "Invalid time specification; expected a time such as 2027-01-31T14:00, 01/31, 14:00, tomorrow, now+1hour or now-2days");
    }

    @Override
    public String toString() {
        return text;
    }
}
