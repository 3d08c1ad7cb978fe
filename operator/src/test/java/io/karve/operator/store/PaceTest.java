package io.karve.operator.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PaceTest {
    private static Duration timeFor(int writes, long bytes) {
        var pace = new Pace();
        pace.weigh(bytes, 0);
        long now = 0;
        for (int i = 0; i < writes; i++) {
            now += pace.pauseAfterWrite(now, now).toNanos();
        }
        return Duration.ofNanos(now);
    }

    @Test
    void aBurstGoesAtOnceAndTheRestAtAMegabyteASecond() {
        assertThat(timeFor(25, 200_000)).isZero();
        assertThat(timeFor(525, 200_000)).hasSeconds(100);
    }

    @ParameterizedTest
    @CsvSource({"1, 10, 2", "32, 3, 12", "32, 10, 40", "5000, 100, 60"})
    void startsAreGatheredLongerWhereManyTasksRunAndWritesAreSlow(int tasks, long writeMillis, long pauseMillis) {
        var pace = new Pace();
        pace.weigh(1000, tasks);
        assertThat(pace.pauseAfterWrite(0, writeMillis * 1_000_000)).hasMillis(pauseMillis);
    }

    @Test
    void aResourceThatWasNeverWeighedIsNeverHeldUp() {
        assertThat(timeFor(100_000, 0)).isZero();
    }
}
