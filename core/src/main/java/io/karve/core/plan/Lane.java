package io.karve.core.plan;

import io.karve.jobspec.value.JobId;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One node over time. A time is absent where it hangs on a job with no limit.
 *
 * @param openings the cores that a new job could have from now on, the most first
 */
public record Lane(
        String node, int cores, boolean inService, List<Stay> stays, List<Closure> closures, List<Opening> openings) {
    /** A running job, or a reserved start, until it will have left at the latest. */
    public record Stay(
            JobId job,
            int cores,
            @Nullable Instant from,
            @Nullable Instant until,
            boolean reserved) {}

    /** One time of a reservation. */
    public record Closure(String reservation, Instant from, Instant until, boolean maintenance) {}

    public record Opening(int cores, @Nullable Instant until) {}
}
