package io.karve.core.site;

import io.karve.core.job.Priority.Factor;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;

/**
 * How the queue is ordered.
 *
 * @param weights the points that each factor gives for each of its units
 * @param halfLife of past use; zero if it never decays
 */
public record PriorityConfig(Map<Factor, Integer> weights, Duration halfLife) {
    public static final PriorityConfig DEFAULT = new PriorityConfig(
            Map.of(
                    Factor.AGE,
                    1,
                    Factor.FAIR_SHARE,
                    40_320,
                    Factor.SIZE,
                    6480,
                    Factor.RUN_TIME,
                    14_400,
                    Factor.PARTITION,
                    20_160,
                    Factor.QOS,
                    20_160),
            Duration.ofDays(7));

    /** A prediction never outranks a QOS, so it is held to less than one point of that. */
    public PriorityConfig {
        int qos = weights.getOrDefault(Factor.QOS, 0);
        if (qos > 0 && weights.getOrDefault(Factor.RUN_TIME, 0) >= qos) {
            var held = new EnumMap<>(weights);
            held.put(Factor.RUN_TIME, qos - 1);
            weights = Map.copyOf(held);
        }
    }

    public int weight(Factor factor) {
        return weights.getOrDefault(factor, 0);
    }

    public PriorityConfig firstCome() {
        return new PriorityConfig(Map.of(Factor.AGE, 1), halfLife);
    }
}
