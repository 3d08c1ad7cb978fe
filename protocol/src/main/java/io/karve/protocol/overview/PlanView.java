package io.karve.protocol.overview;

import io.karve.core.plan.Blueprint;
import io.karve.core.plan.Gap;
import io.karve.core.plan.Lane;
import io.karve.jobspec.value.JobId;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A partition's plan for a span from now on.
 *
 * @param partition empty if there are none
 * @param levels of all its nodes
 * @param lanes some of its nodes; where they are not all, those with a reserved start come first
 * @param jobs those of the lanes and the reserved starts
 */
public record PlanView(
        Instant now,
        Duration span,
        List<String> partitions,
        String partition,
        int nodes,
        int cores,
        List<Gap> gaps,
        List<Blueprint.Level> levels,
        List<PlannedStart> starts,
        List<Lane> lanes,
        List<PlannedJob> jobs) {
    public static final int MOST_LANES = 32;

    /** The time is absent where it hangs on a job with no limit. */
    public record PlannedStart(JobId job, @Nullable Instant at, int nodes, int cores) {}

    /** The label is its id as the commands show it. */
    public record PlannedJob(JobId id, String label, String name, String user) {}
}
