package io.karve.jobspec.lsf;

import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.Moment;
import io.karve.jobspec.value.Numbers;
import io.karve.jobspec.value.TimeLimit;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Times as LSF's options take them. */
final class LsfTimes {
    private static final Pattern SPAN = Pattern.compile("(?:(\\d{1,6}):)?(\\d{1,7})");
    private static final Pattern CLOCK = Pattern.compile("(?:\\d{1,4}:){1,4}\\d{1,2}");

    private LsfTimes() {}

    static TimeLimit span(String text) {
        Matcher parts = SPAN.matcher(text.strip());
        if (!parts.matches()) {
            throw new InvalidInputException("expected minutes, or hours and minutes as in 1:30");
        }
        return TimeLimit.parse(Objects.requireNonNullElse(parts.group(1), "0") + ":" + parts.group(2) + ":00");
    }

    /** Reads [[[year:]month:]day:]hour:minute. A date that has passed is next month's or next year's. */
    static Moment moment(String text, Surroundings around) {
        if (!CLOCK.matcher(text.strip()).matches()) {
            throw invalid();
        }
        List<Integer> parts = Stream.of(text.strip().split(":", -1))
                .map(Integer::valueOf)
                .toList()
                .reversed();
        String clock = parts.get(1) + ":" + Numbers.padded(parts.getFirst(), 2);
        try {
            return Moment.parse(parts.size() == 2 ? clock : date(parts, around) + "T" + clock);
        } catch (DateTimeException _) {
            throw invalid();
        }
    }

    private static LocalDate date(List<Integer> parts, Surroundings around) {
        if (parts.size() == 5) {
            return LocalDate.of(parts.get(4), parts.get(3), parts.get(2));
        }
        LocalDate today = around.today();
        if (parts.size() == 3) {
            return today.plusMonths(parts.get(2) < today.getDayOfMonth() ? 1 : 0)
                    .withDayOfMonth(parts.get(2));
        }
        LocalDate date = LocalDate.of(today.getYear(), parts.get(3), parts.get(2));
        return date.isBefore(today) ? date.plusYears(1) : date;
    }

    private static InvalidInputException invalid() {
        return new InvalidInputException("expected [[[year:]month:]day:]hour:minute, such as 20:00 or 12:31:20:00");
    }
}
