package io.karve.core.job;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What came of an attempt's latest checkpoint.
 *
 * @param answers the number of the last {@link CheckpointCall} that it or an earlier one answered; 0 for none
 * @param failure why it was not completed, in words for the user
 * @param leave why the attempt ends with it, if it does
 */
public record Checkpoint(
        int answers,
        Instant at,
        @Nullable String failure,
        @Nullable Leave leave) {
    public enum Leave {
        PREEMPTION,
        DRAIN,
        MIGRATION,
        TIME_LIMIT
    }
}
