package io.karve.operator.samples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.karve.protocol.samples.Column;
import io.karve.protocol.samples.Metric;
import io.karve.protocol.samples.Series;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ThinningTest {
    private static final Instant START = Instant.parse("2027-01-01T00:00:00Z");
    private static final Duration PERIOD = Duration.ofSeconds(15);

    private static Instant feed(
            Past past, Instant from, Duration length, Duration period, Map<Metric, Double> figures) {
        Instant end = from.plus(length);
        for (Instant at = from; at.isBefore(end); at = at.plus(period)) {
            past.add(at, at.plus(period), figures);
        }
        return end;
    }

    @Test
    void aWeekLongJobKeepsItsMeanItsPeakAndItsGapInAKilobyte() {
        var curve = new Curve("job", START, PERIOD, 128, START, false);
        Instant at = feed(curve, START, Duration.ofDays(3), PERIOD, Map.of(Metric.CPU, 8.0, Metric.MEMORY, 1e9));
        at = feed(curve, at, PERIOD, PERIOD, Map.of(Metric.CPU, 8.0, Metric.MEMORY, 5e9));
        at = feed(
                curve,
                at.plus(Duration.ofDays(1)),
                Duration.ofDays(3),
                PERIOD,
                Map.of(Metric.CPU, 0.0, Metric.MEMORY, 1e9));

        byte[] packed = curve.pack();
        Series series = Packing.unpack(packed).getFirst();
        assertThat(packed).hasSizeLessThan(1024);
        assertThat(series.points()).isBetween(64, 128);
        assertThat(List.of(series.start(), series.end())).containsExactly(START, at);
        Column cpu = series.columns().get(Metric.CPU);
        assertThat(cpu.known().average().orElseThrow()).isCloseTo(4, within(0.15));
        assertThat(cpu.at(series.points() / 2)).isEmpty();
        assertThat(cpu.at(series.points() - 1)).hasValue(0);
        assertThat(series.columns().get(Metric.MEMORY).known().max()).hasValue(5e9);
    }

    @Test
    void samplesThatComeUnevenlyLeaveNoHole() {
        var curve = new Curve("job", START, PERIOD, 128, START, false);
        var random = new Random(1);
        Instant at = START;
        for (int i = 0; i < 100; i++) {
            Instant next = at.plusMillis(random.nextInt(12_000, 19_000));
            curve.add(at, next, Map.of(Metric.CPU, 2.0));
            at = next;
        }
        assertThat(curve.all().columns().get(Metric.CPU).toArray()).containsOnly(2f);
    }

    @Test
    void aNodesPastStopsGrowingAndOlderSpansComeInLongerSteps() {
        var past = Tiers.ofNode("n1", START);
        Instant at = feed(past, START, Duration.ofDays(40), Duration.ofMinutes(5), Map.of(Metric.CPU, 1.0));
        int size = past.pack().length;
        at = feed(past, at, Duration.ofDays(40), Duration.ofMinutes(5), Map.of(Metric.CPU, 1.0));
        at = feed(past, at, Duration.ofHours(6), PERIOD, Map.of(Metric.CPU, 3.0));

        assertThat(past.pack()).hasSize(size);
        assertThat(past.last(Duration.ofMinutes(10), at)
                        .columns()
                        .get(Metric.CPU)
                        .toArray())
                .hasSize(10)
                .containsOnly(3f);
        Series day = past.last(Duration.ofDays(1), at);
        assertThat(day.step()).isEqualTo(Duration.ofMinutes(30));
        assertThat(day.columns().get(Metric.CPU).known().average()).hasValue(1.5);
        assertThat(past.last(Duration.ofDays(9999), at).points()).isEqualTo(62);
    }

    @Test
    void whatAnEarlierOperatorSavedGoesBeforeWhatThisOneHasSeen() {
        var earlier = Tiers.ofCluster(START);
        Instant at = feed(earlier, START, Duration.ofHours(6), PERIOD, Map.of(Metric.CPU, 1.0));
        var later = Tiers.ofCluster(at);
        at = feed(later, at.plus(Duration.ofHours(1)), Duration.ofHours(6), PERIOD, Map.of(Metric.CPU, 3.0));
        later.complete(earlier.pack());

        Column day = later.last(Duration.ofDays(1), at).columns().get(Metric.CPU);
        assertThat(day.size()).isEqualTo(13 * 12);
        assertThat(day.known().count()).isEqualTo(12 * 12);
        assertThat(day.known().average()).hasValue(2);
    }
}
