package io.karve.protocol.keeper;

import io.karve.core.job.Attempt;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * An attempt on one node at one moment. Each figure is absent where it is not measured.
 *
 * @param inherited whether it began under a keeper that has died, so that its age is not its own
 * @param memory in use now; the other figures are totals so far
 * @param millijoules without its GPUs
 */
public record JobUse(
        Attempt attempt,
        Duration age,
        boolean inherited,
        @Nullable Long cpuMicros,
        @Nullable Long memory,
        @Nullable Long read,
        @Nullable Long written,
        @Nullable Long millijoules) {}
