package io.karve.core.cron;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.jobspec.cron.CronSchedule;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RecurrenceTest {
    private static final ZoneId OSLO = ZoneId.of("Europe/Oslo");
    private static final Instant NOON = Instant.parse("2027-01-01T12:00:00Z");

    private static Recurrence hourly(Recurrence.Overlap overlap, Duration deadline) {
        return new Recurrence(CronSchedule.parse("@hourly"), OSLO, overlap, deadline);
    }

    @ParameterizedTest
    @CsvSource({
        "2027-03-26T12:00:00Z, 2027-03-27T01:30:00Z 2027-03-28T01:00:00Z 2027-03-29T00:30:00Z",
        "2027-10-29T12:00:00Z, 2027-10-30T00:30:00Z 2027-10-31T00:30:00Z 2027-11-01T01:30:00Z"
    })
    void halfPastTwoHasOneRunEachNightWhileAClockGoesThroughAChange(Instant from, String expected) {
        var nightly = new Recurrence(CronSchedule.parse("30 2 * * *"), OSLO, Recurrence.Overlap.FORBID, null);
        var made = new ArrayList<Instant>();
        Instant owed = nightly.after(from);
        for (Instant now = from; now.isBefore(from.plus(Duration.ofDays(3))); now = now.plusSeconds(30)) {
            switch (nightly.at(now, owed, made::contains, 0)) {
                case Recurrence.Make _ -> made.add(now);
                case Recurrence.Made(Instant tick) -> owed = nightly.after(tick);
                default -> {}
            }
        }
        assertThat(made).map(Instant::toString).containsExactly(expected.split(" ", -1));
    }

    @Test
    void ofTheTicksThatWereMissedOnlyTheLastIsMadeAndOnlyWithinTheDeadline() {
        Instant owed = NOON.minus(Duration.ofDays(30));
        Recurrence punctual = hourly(Recurrence.Overlap.FORBID, Duration.ofMinutes(5));
        assertThat(hourly(Recurrence.Overlap.FORBID, null).at(NOON.plusSeconds(3000), owed, _ -> false, 0))
                .isEqualTo(new Recurrence.Make(NOON, false));
        assertThat(punctual.at(NOON.plusSeconds(300), owed, _ -> false, 0)).isEqualTo(new Recurrence.Make(NOON, false));
        assertThat(punctual.at(NOON.plusSeconds(301), owed, _ -> false, 0)).isInstanceOf(Recurrence.Skip.class);
    }

    @ParameterizedTest
    @CsvSource({
        "FORBID, 1, had not ended",
        "ALLOW, 99, replacing=false",
        "ALLOW, 100, 100 earlier runs",
        "REPLACE, 1, replacing=true"
    })
    void anEarlierRunCountsAsThePolicySaysButATicksOwnNever(Recurrence.Overlap overlap, int unfinished, String words) {
        assertThat(hourly(overlap, null).at(NOON, NOON, _ -> false, unfinished).toString())
                .contains(words);
        assertThat(hourly(overlap, null).at(NOON, NOON, NOON::equals, unfinished))
                .isEqualTo(new Recurrence.Made(NOON));
    }
}
