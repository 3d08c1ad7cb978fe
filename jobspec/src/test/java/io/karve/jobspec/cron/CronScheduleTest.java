package io.karve.jobspec.cron;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.karve.jobspec.value.InvalidInputException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CronScheduleTest {
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            steps and lists       | */20 8,20 * * *     | UTC | 2027-01-01T08:20:00Z | 01-01T08:40Z 01-01T20:00Z
            names in any case     | 0 0 * FEB sat-Sun   | UTC | 2027-01-01T00:00:00Z | 02-06T00:00Z 02-07T00:00Z 02-13T00:00Z
            either day            | 0 0 5 * 7           | UTC | 2027-01-01T00:00:00Z | 01-03T00:00Z 01-05T00:00Z 01-10T00:00Z
            both days with a star | 0 0 */2 * mon       | UTC | 2027-01-01T00:00:00Z | 01-11T00:00Z 01-25T00:00Z
            a leap day            | 0 0 29 2 *          | UTC | 2027-01-01T00:00:00Z | 02-29T00:00Z
            just before a tick    | @Teatime            | Asia/Kathmandu | 2027-01-01T10:14:59.999Z | 01-01T16:00+05:45
            02:30 in spring       | 30 2 * * *          | Europe/Oslo | 2027-03-27T00:00:00Z | 03-27T02:30+01:00 03-28T03:00+02:00 03-29T02:30+02:00
            a second before it    | 30 2 * * *          | Europe/Oslo | 2027-03-28T00:59:59Z | 03-28T03:00+02:00
            several in the gap    | 0,30 2,3 * * *      | Europe/Oslo | 2027-03-28T00:00:00Z | 03-28T03:00+02:00 03-28T03:30+02:00 03-29T02:00+02:00
            hourly in spring      | 30 * * * *          | Europe/Oslo | 2027-03-28T00:00:00Z | 03-28T01:30+01:00 03-28T03:30+02:00
            02:30 in autumn       | 30 2 * * *          | Europe/Oslo | 2027-10-30T12:00:00Z | 10-31T02:30+02:00 11-01T02:30+01:00
            within the repeat     | 30 2 * * *          | Europe/Oslo | 2027-10-31T01:10:00Z | 11-01T02:30+01:00
            hourly in autumn      | 30 * * * *          | Europe/Oslo | 2027-10-31T00:00:00Z | 10-31T02:30+02:00 10-31T02:30+01:00 10-31T03:30+01:00
            a gap at midnight     | @daily              | America/Santiago | 2027-09-04T12:00:00Z | 09-05T01:00-03:00 09-06T00:00-03:00
            a gap of half an hour | 15 2 * * *          | Australia/Lord_Howe | 2027-10-02T00:00:00Z | 10-03T02:30+11:00 10-04T02:15+11:00
            """)
    void ticks(String name, String text, ZoneId zone, Instant from, String expected) {
        CronSchedule schedule = CronSchedule.parse(text);
        String[] ticks = expected.split(" ", -1);
        assertThat(Stream.iterate(from, time -> schedule.after(time, zone))
                        .skip(1)
                        .limit(ticks.length)
                        .map(tick ->
                                tick.atZone(zone).toOffsetDateTime().toString().substring("2027-".length())))
                .containsExactly(ticks);
    }

    @ParameterizedTest
    @ValueSource(strings = {"30 2 * * *", "@daily", "30 1 * * *"})
    void aDailyScheduleTicksOnceEachDayOfAYearInEveryZone(String text) {
        CronSchedule schedule = CronSchedule.parse(text);
        var first = LocalDate.of(2027, 1, 1);
        for (String name : ZoneId.getAvailableZoneIds()) {
            ZoneId zone = ZoneId.of(name);
            assertThat(Stream.iterate(
                                    first.atStartOfDay(zone).toInstant().minusSeconds(1),
                                    time -> schedule.after(time, zone))
                            .skip(1)
                            .limit(365)
                            .map(tick -> LocalDate.ofInstant(tick, zone))
                            .toList())
                    .as(name)
                    .isEqualTo(first.datesUntil(first.plusYears(1)).toList());
        }
    }

    @ParameterizedTest
    @CsvSource({
        "* * * *, expected minute",
        "@reboot, @daily",
        "60 * * * *, the minute 60",
        "*/0 * * * *, the minute */0",
        "0 22-2 * * *, must go upwards",
        "0 0 30 2 *, would never run",
        "0 0 * * mo, the day of the week mo"
    })
    void whatIsNoScheduleIsRefused(String text, String words) {
        assertThatThrownBy(() -> CronSchedule.parse(text))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining(words);
    }
}
