package io.karve.cli.accounting;

import io.karve.core.job.Phase;
import io.karve.protocol.gateway.JobView;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The time that sacct reports on; an absent end is open.
 *
 * @param chosen whether the user gave an end of it; if not, a state means the present one
 */
record Period(@Nullable Instant from, @Nullable Instant to, boolean chosen) {
    /** Whether the job waited, ran or was suspended in the period, or reached this final state in it. */
    boolean saw(JobView job, Phase state) {
        JobView.Times times = job.times();
        if (state.isFinal()) {
            return job.phase() == state && overlaps(times.ended(), times.ended());
        }
        if (!chosen || state == Phase.COMPLETING) {
            return job.phase() == state || (state == Phase.RUNNING && job.phase() == Phase.COMPLETING);
        }
        if (state == Phase.PENDING) {
            return overlaps(times.submitted(), times.started() == null ? times.ended() : times.started());
        }
        if (state == Phase.SUSPENDED) {
            return times.pauses().stream().anyMatch(pause -> overlaps(pause.from(), pause.until()));
        }
        return overlaps(times.started(), times.ended());
    }

    private boolean overlaps(@Nullable Instant start, @Nullable Instant end) {
        return start != null
                && (to == null || !start.isAfter(to))
                && (from == null || end == null || !end.isBefore(from));
    }
}
