package io.karve.core.waste;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What an attempt used between two times, on all of its nodes. A figure that was not measured is absent.
 *
 * @param cpus how many were busy on average, as is the next
 * @param disk bytes a second, read and written
 * @param memory bytes, of which no one node had more
 */
public record Reading(
        Instant from,
        Instant until,
        @Nullable Double cpus,
        @Nullable Double gpus,
        @Nullable Double disk,
        @Nullable Double memory) {
    /** More than a waiting shell, srun or notebook server takes. */
    private static final double RESTING_CPUS = 0.02;

    private static final double RESTING_GPUS = 0.01;
    /** A copy may take next to no CPU. */
    private static final double RESTING_DISK = 10_000;

    Duration length() {
        return Duration.between(from, until);
    }

    boolean gpusRest() {
        return gpus != null && gpus < RESTING_GPUS;
    }

    boolean allRests(boolean holdsGpus) {
        return cpus != null && cpus < RESTING_CPUS && disk != null && disk < RESTING_DISK && (!holdsGpus || gpusRest());
    }
}
