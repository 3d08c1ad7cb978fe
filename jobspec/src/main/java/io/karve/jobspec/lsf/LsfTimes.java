package io.karve.jobspec.lsf;

import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.Moment;
import io.karve.jobspec.value.Numbers;
import io.karve.jobspec.value.TimeLimit;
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
        long hours = Long.parseLong(Objects.requireNonNullElse(parts.group(1), "0"));
        return TimeLimit.finite((hours * 60 + Long.parseLong(parts.group(2))) * 60);
    }

    /** Reads [[[year:]month:]day:]hour:minute. A date that has passed is next month's or next year's. */
    static Moment moment(String text) {
        if (!CLOCK.matcher(text.strip()).matches()) {
            throw invalid();
        }
        List<String> parts = Stream.of(text.strip().split(":", -1))
                .map(part -> Numbers.padded(Integer.parseInt(part), 2))
                .toList();
        int ofDate = parts.size() - 2;
        String clock = String.join(":", parts.subList(ofDate, parts.size()));
        String date = (ofDate == 1 ? "---" : ofDate == 2 ? "--" : "") + String.join("-", parts.subList(0, ofDate));
        try {
            return Moment.parse(ofDate == 0 ? clock : date + "T" + clock + ":00");
        } catch (InvalidInputException _) {
            throw invalid();
        }
    }

    private static InvalidInputException invalid() {
        return new InvalidInputException("expected [[[year:]month:]day:]hour:minute, such as 20:00 or 12:31:20:00");
    }
}
