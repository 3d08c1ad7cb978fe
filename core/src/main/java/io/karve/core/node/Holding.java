package io.karve.core.node;

import io.karve.core.hardware.Share;
import io.karve.core.job.Attempt;
import io.karve.core.job.Checkpoint;
import org.jspecify.annotations.Nullable;

/**
 * What a node knows of one attempt. It keeps an ended one until it is told to forget it.
 *
 * @param fault why the ended attempt has left the node unfit for the next: its epilog failed
 * @param checkpoint the latest, from the node that runs the script
 * @param stall what keeps the attempt in its stage for too long, in sentences for its user
 */
public record Holding(
        Attempt attempt,
        Share share,
        Stage stage,
        @Nullable End end,
        @Nullable String fault,
        @Nullable Checkpoint checkpoint,
        @Nullable String stall) {
    public Holding(
            Attempt attempt,
            Share share,
            Stage stage,
            @Nullable End end,
            @Nullable String fault,
            @Nullable Checkpoint checkpoint) {
        this(attempt, share, stage, end, fault, checkpoint, null);
    }

    public Holding(Attempt attempt, Share share, Stage stage, @Nullable End end) {
        this(attempt, share, stage, end, null, null);
    }

    public Holding stalledBy(@Nullable String what) {
        return new Holding(attempt, share, stage, end, fault, checkpoint, what);
    }

    /** In the only order in which they can follow each other. */
    public enum Stage {
        /** The node prolog runs. */
        PREPARING,
        HELD,
        /** The script has been started here. */
        RUNNING,
        /** The script has ended or a stop has begun, and processes or an epilog are left. */
        STOPPING,
        /** No process is left, the share is free, and {@code end} says how it went. */
        ENDED;

        public boolean isPastHeld() {
            return compareTo(HELD) > 0;
        }
    }
}
