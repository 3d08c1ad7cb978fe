package io.karve.node.keeper.usage;

import io.karve.core.job.Meter;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;

/** What the node sent and received while it had this job alone. That is the job's traffic only if it was nearly always so. */
final class LoneTraffic {
    private static final double NEARLY_ALL = 0.9;

    private final Map<Meter, Long> bytes = new EnumMap<>(Meter.class);
    private Duration seen = Duration.ZERO;
    private Duration period = Duration.ZERO;

    synchronized void add(Duration over, Map<Meter, Long> moved) {
        moved.forEach((meter, more) -> bytes.merge(meter, more, Long::sum));
        seen = seen.plus(over);
        period = over;
    }

    /** The periods in which the job began and ended are never seen whole. */
    synchronized Map<Meter, Long> after(Duration age) {
        return seen.plus(period.multipliedBy(2)).toMillis() >= NEARLY_ALL * age.toMillis()
                ? Map.copyOf(bytes)
                : Map.of();
    }
}
