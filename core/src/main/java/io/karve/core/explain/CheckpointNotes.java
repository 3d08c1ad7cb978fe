package io.karve.core.explain;

import io.karve.core.job.Checkpoint;
import io.karve.core.job.CheckpointCall;
import io.karve.core.job.Reason;
import io.karve.core.job.Why;
import io.karve.jobspec.request.Checkpointing;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a job that takes checkpoints is told of them. */
public final class CheckpointNotes {
    private CheckpointNotes() {}

    /** Of a running job: the checkpoint that is awaited, or else the last if it failed. */
    public static Optional<Why> trouble(@Nullable CheckpointCall call, @Nullable Checkpoint last) {
        if (call != null && call.isOpen(last)) {
            return Optional.of(new Why(
                    Reason.NONE,
                    switch (call.purpose()) {
                        case SAVE -> "It has been asked for a checkpoint.";
                        case MIGRATE -> "It has been asked for a checkpoint, and is requeued once that is done.";
                        case DRAIN ->
                            "One of its nodes is drained, so it has been asked for a checkpoint, and is requeued once that is done.";
                    }));
        }
        return failure(last)
                .map(failed -> new Why(
                        Reason.NONE,
                        failed
                                + (call != null && call.moves(last)
                                        ? " It runs on, and leaves its drained node at the first that succeeds."
                                        : " It runs on; scontrol checkpoint asks for another.")));
    }

    public static Optional<String> success(@Nullable Checkpoint last) {
        return Optional.ofNullable(last)
                .filter(taken -> taken.failure() == null)
                .map(taken -> "Its last checkpoint was done at " + taken.at().truncatedTo(ChronoUnit.SECONDS) + ".");
    }

    private static Optional<String> failure(@Nullable Checkpoint last) {
        return Optional.ofNullable(last)
                .map(Checkpoint::failure)
                .map(why -> "Its last checkpoint failed: " + why + ".");
    }

    public static Why requeued(Checkpoint.Leave leave) {
        return new Why(
                Reason.CHECKPOINTED,
                "It took a checkpoint and was requeued, "
                        + switch (leave) {
                            case PREEMPTION -> "to make way for another job.";
                            case DRAIN -> "because one of its nodes was drained.";
                            case MIGRATION -> "as a command asked.";
                            case TIME_LIMIT -> "because its time limit was near.";
                        });
    }

    /** Why an attempt that reached its time limit was not requeued. */
    public static String atLimit(Checkpointing terms, int restarts, @Nullable Checkpoint last) {
        if (!terms.mayRunAgain()) {
            return "It has --no-requeue. "
                    + failure(last).orElse("Submit it again with its --checkpoint-dir to go on.");
        }
        String cause = terms.outlastsLimit(restarts)
                ? failure(last).orElse("No checkpoint was done in time; give a longer --checkpoint-timeout.")
                : "It has been restarted " + restarts + " times, and --checkpoint-restarts is " + terms.mostRestarts()
                        + ".";
        return cause
                + " To go on from what it has saved, use scontrol requeue, or submit it again with its --checkpoint-dir.";
    }
}
