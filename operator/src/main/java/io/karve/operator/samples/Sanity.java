package io.karve.operator.samples;

import io.karve.protocol.samples.Metric;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;

/** What is believed of a node's sample, so that one broken agent spoils no sum and fills no memory. */
final class Sanity {
    private static final Duration LONGEST = Duration.ofHours(1);
    private static final Duration GRACE = Duration.ofSeconds(10);
    private static final double LARGEST = 1e20;

    private Sanity() {}

    static Duration span(Duration over) {
        return Duration.ofMillis(Math.clamp(over.toMillis(), 1, LONGEST.toMillis()));
    }

    /** For how long a sample over this time stands for the present. */
    static Duration goodFor(Duration over) {
        return over.multipliedBy(2).plus(GRACE);
    }

    static Map<Metric, Double> figures(Map<Metric, Double> told) {
        var believed = new EnumMap<Metric, Double>(Metric.class);
        told.forEach((metric, value) -> {
            if (value >= 0 && value < LARGEST && metric.compareTo(Metric.SHARED_USED) < 0) {
                believed.put(metric, value);
            }
        });
        return believed;
    }
}
