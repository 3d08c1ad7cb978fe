package io.karve.protocol.step;

import io.karve.core.job.Sharing;
import io.karve.jobspec.value.JobId;
import io.karve.protocol.link.Call;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A step's share of its job, which the keeper of the job's first node gives out. */
public sealed interface StepTurn<R> extends StepCall<R> {
    /**
     * Lays a step out and numbers it, once the job's other steps leave it room. The same key gives the same step, and
     * keeps its place in the line.
     *
     * @param wishes several for a heterogeneous step, in the order of their ranks
     * @param patience how long the call may wait, which is at most {@link Call#LONGEST_WAIT}
     */
    record PlaceStep(JobId job, String key, List<Wish> wishes, Sharing sharing, Duration patience)
            implements StepTurn<Placement> {}

    /**
     * What a step asks of one part of its job. In an ordinary job, several divide the nodes among them.
     *
     * @param options by field, only those given to srun itself: the part's own request supplies the rest
     */
    record Wish(int part, Map<String, String> options) {}

    /** There is no layout while the step waits. */
    record Placement(StepCall.@Nullable Layout layout) {}

    /** Takes a step out of the line, or frees what it was given meanwhile. */
    record WithdrawStep(JobId job, String key) implements StepTurn<Call.Done> {}

    /** What a step holds is freed when its srun has not said this for ten minutes. */
    record RenewStep(StepId step) implements StepTurn<Call.Done> {
        @Override
        public JobId job() {
            return step.attempt().job();
        }
    }

    /** Frees what a step holds, once it has no process left on any of its nodes. */
    record ReleaseStep(StepId step) implements StepTurn<Call.Done> {
        @Override
        public JobId job() {
            return step.attempt().job();
        }
    }
}
