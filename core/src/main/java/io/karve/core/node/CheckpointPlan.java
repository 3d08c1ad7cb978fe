package io.karve.core.node;

import io.karve.core.job.Checkpoint;
import io.karve.core.job.CheckpointCall;
import io.karve.jobspec.request.Checkpointing;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * When an attempt's first node takes the next checkpoint, and whether the attempt ends with it. It needs no operator.
 * Every time here is running time, from the script's start.
 *
 * @param last absent before the first
 * @param lastEnded zero before the first
 * @param isLast whether that one began after the attempt was preempted, so that no other follows
 */
public record CheckpointPlan(
        Checkpointing terms,
        int restarts,
        Timing timing,
        @Nullable Checkpoint last,
        Duration lastEnded,
        boolean isLast) {
    /** Empty if none is due until the timing changes. */
    public Optional<Duration> next() {
        CheckpointCall call = timing.checkpoint();
        if (timing.yields().ends()) {
            return isLast ? Optional.empty() : Optional.of(Duration.ZERO);
        }
        if (call != null && call.isOpen(last)) {
            return Optional.of(Duration.ZERO);
        }
        return Stream.of(terms.interval().map(lastEnded::plus), lastCall().filter(due -> due.compareTo(lastEnded) > 0))
                .flatMap(Optional::stream)
                .min(Comparator.naturalOrder());
    }

    /** The timeout before the limit, so that the checkpoint is in the time that was planned; but no sooner than halfway. */
    private Optional<Duration> lastCall() {
        Duration limit = Duration.ofSeconds(timing.limit().seconds());
        return timing.limit().isUnlimited()
                ? Optional.empty()
                : Optional.of(Collections.max(List.of(limit.minus(terms.timeout()), limit.dividedBy(2))));
    }

    /**
     * The outcome of the checkpoint after the last. One that succeeds serves for whatever has come up while it was taken.
     *
     * @param before the timing when it began
     */
    public Checkpoint outcome(Timing before, Duration ended, Instant at, @Nullable String failure) {
        CheckpointCall call = before.checkpoint();
        return new Checkpoint(call == null ? 0 : call.number(), at, failure, failure == null ? leave(ended) : null);
    }

    /** Why the attempt ends if a checkpoint succeeds at this time. */
    public Checkpoint.@Nullable Leave leave(Duration at) {
        CheckpointCall call = timing.checkpoint();
        if (timing.yields().ends()) {
            return Checkpoint.Leave.PREEMPTION;
        }
        if (call != null && call.moves(last)) {
            return call.purpose() == CheckpointCall.Purpose.DRAIN ? Checkpoint.Leave.DRAIN : Checkpoint.Leave.MIGRATION;
        }
        boolean atLimit = lastCall().filter(due -> due.compareTo(at) <= 0).isPresent();
        return atLimit && terms.outlastsLimit(restarts) ? Checkpoint.Leave.TIME_LIMIT : null;
    }
}
