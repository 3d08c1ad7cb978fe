package io.karve.protocol.samples;

import java.time.Duration;
import java.time.Instant;
import java.util.Map;

/**
 * Figures over time. Point i is the mean over the step that begins at {@code start + i * step}; of a job's memory it is
 * the most. The last step may be cut short by the end. A metric that was never measured has no column.
 */
public record Series(Instant start, Duration step, Instant end, Map<Metric, Column> columns) {
    public static final Series EMPTY = new Series(Instant.EPOCH, Duration.ofSeconds(1), Instant.EPOCH, Map.of());

    public int points() {
        return columns.values().stream().mapToInt(Column::size).findAny().orElse(0);
    }
}
