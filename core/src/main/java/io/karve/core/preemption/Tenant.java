package io.karve.core.preemption;

import io.karve.core.job.Preemption;
import io.karve.core.job.Start;
import io.karve.core.site.Preemptible;
import io.karve.jobspec.value.JobId;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A job that holds nodes, as preemption sees it.
 *
 * @param preemption the one that is decided, which its start may not have yet
 * @param hasLent whether it is suspended for another job and that is stored, so that its cores may be given
 * @param checkpoint the timeout of its checkpoints; zero if it takes none
 */
public record Tenant(
        JobId id, Start start, @Nullable Preemption preemption, boolean ending, boolean hasLent, Duration checkpoint) {
    /** What a victim can add to a preemptor's wait by its own options. A site allows more by a longer grace. */
    private static final Duration LONGEST_CHECKPOINT = Duration.ofMinutes(5);

    /** With a grace that leaves time for its checkpoint. */
    Preemptible termsFor(Preemptible given) {
        Duration needed = Collections.min(List.of(checkpoint, LONGEST_CHECKPOINT));
        return given.mode() == Preemption.Mode.SUSPEND || given.grace().compareTo(needed) >= 0
                ? given
                : new Preemptible(given.mode(), needed);
    }

    Rank rank() {
        return Rank.of(start.partition(), start.association());
    }

    /** Whether all that it holds will soon be free. */
    boolean leaves() {
        return ending || (preemption != null && !preemption.lends());
    }

    boolean lends() {
        return !ending && preemption != null && preemption.lends();
    }
}
