package io.karve.core.charges;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.jobspec.value.TimeLimit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RunTimesTest {
    private static final TimeLimit HOUR = new TimeLimit(3600);
    private static final TimeLimit MINUTE = new TimeLimit(60);

    private final RunTimes times = new RunTimes();

    private void ran(String user, TimeLimit limit, long seconds) {
        times.learn(new RunTimes.Sample(user, limit, seconds));
    }

    @Test
    void theLatestJobCountsAQuarterAndNoPredictionPassesTheLimit() {
        assertThat(times.predict("ada", HOUR)).isEqualTo(3600);
        ran("ada", HOUR, 100);
        ran("ada", HOUR, 1600);

        assertThat(Math.round(times.predict("ada", HOUR))).isEqualTo(200);
        assertThat(Math.round(times.predict("ada", TimeLimit.UNLIMITED))).isEqualTo(200);
        assertThat(times.predict("ada", MINUTE)).isEqualTo(60);
        assertThat(times.usual("ada", HOUR)).isEqualTo(new TimeLimit(200));
        assertThat(times.usual("ada", TimeLimit.UNLIMITED)).isEqualTo(TimeLimit.UNLIMITED);
    }

    @Test
    void whatWasLeastRecentlySeenIsForgotten() {
        ran("ada", HOUR, 100);
        ran("bob", HOUR, 100);
        IntStream.range(0, 32).forEach(i -> ran("ada", new TimeLimit(200 + i), 100));
        IntStream.range(0, 9999).forEach(i -> ran("u" + i, HOUR, 100));

        assertThat(times.usual("ada", HOUR)).isEqualTo(HOUR);
        assertThat(times.usual("ada", new TimeLimit(200))).isEqualTo(new TimeLimit(100));
        assertThat(times.predict("bob", HOUR)).isEqualTo(3600);
    }
}
