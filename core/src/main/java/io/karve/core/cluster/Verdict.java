package io.karve.core.cluster;

import io.karve.core.explain.CheckpointNotes;
import io.karve.core.explain.PreemptionNotes;
import io.karve.core.job.Checkpoint;
import io.karve.core.job.Exit;
import io.karve.core.job.Hold;
import io.karve.core.job.Job;
import io.karve.core.job.JobStatus;
import io.karve.core.job.Phase;
import io.karve.core.job.Preemption;
import io.karve.core.job.Reason;
import io.karve.core.job.Why;
import io.karve.core.node.End;
import io.karve.jobspec.request.Checkpointing;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** How an attempt ended as a whole, once every node is clear of it. */
final class Verdict {
    /** What accounting gets, unless nothing ran and the job simply waits again, and the job's next status. */
    record Closing(@Nullable JobStatus recorded, JobStatus next) {}

    private record Result(Phase phase, Why why) {
        Result(Phase phase, Reason reason, String message) {
            this(phase, new Why(reason, message));
        }
    }

    static final int MOST_PLACEMENTS = 3;

    private final Job job;
    private final JobStatus status;
    private final Run run;
    private final @Nullable End script;
    private final Instant now;

    Verdict(Job job, JobStatus status, Run run, Instant now) {
        this.job = job;
        this.status = status;
        this.run = run;
        this.now = now;
        script = run.first().end;
    }

    static Why nodeFailure(String node, String what) {
        return new Why(
                Reason.NODE_DOWN,
                "Node " + node + " " + what
                        + ". That is no fault of the job; submit it again, with --requeue if it can safely restart by itself.");
    }

    Closing closing() {
        Optional<Result> regardless = stoppedFor(Phase.CANCELLED).or(this::launchFailure);
        if (regardless.isEmpty() && run.neverBegan()) {
            return new Closing(
                    null,
                    tooManyNodeFaults()
                            .map(why -> status.unplaced()
                                    .shownAs(Phase.PENDING, why)
                                    .withHold(Hold.USER))
                            .orElseGet(status::unplaced));
        }
        Result result = regardless
                .or(() -> stoppedFor(Phase.REQUEUED))
                .or(this::preempted)
                .or(this::outOfMemory)
                .or(this::checkpointed)
                .or(this::timeout)
                .or(this::success)
                .or(this::nodeFailure)
                .orElseGet(this::failure);
        // A node's clock may be behind the operator's.
        Instant at = script == null ? now : Collections.max(List.of(script.at(), run.start.at()));
        JobStatus ended = status.finished(result.phase(), result.why(), at, exit());
        if (result.phase() == Phase.PREEMPTED
                && Objects.requireNonNull(run.start.preemption()).requeues(job)) {
            return new Closing(ended, ended.requeued().shownAs(Phase.PENDING, result.why()));
        }
        if (result.why().reason() == Reason.CHECKPOINTED) {
            return new Closing(ended, ended.requeued().shownAs(Phase.PENDING, result.why()));
        }
        boolean again = (status.outcome() == Phase.REQUEUED)
                || (result.phase() == Phase.NODE_FAIL && job.request().requeue().orElse(false));
        return new Closing(ended, again ? ended.requeued() : ended);
    }

    /** Each such fault drains a node, and a prolog can fail for something in the job. For an array, see {@link NodeFaults}. */
    private Optional<Why> tooManyNodeFaults() {
        if (job.request().arrayTask().isPresent() || status.attempt() - status.restarts() < MOST_PLACEMENTS) {
            return Optional.empty();
        }
        return on(
                        End.Cause.NODE_FAULT,
                        (part, end) -> new Result(
                                Phase.PENDING,
                                Reason.JOB_LAUNCH_FAILURE,
                                "It has been placed " + (status.attempt() - status.restarts())
                                        + " times without starting, last on " + part.share.node() + ": " + end.message()
                                        + "."))
                .map(Result::why);
    }

    private @Nullable Exit exit() {
        return script == null ? null : script.exit();
    }

    private Optional<Result> stoppedFor(Phase outcome) {
        return status.outcome() == outcome ? Optional.of(new Result(outcome, status.why())) : Optional.empty();
    }

    /** Whatever it exits with, since a job that has saved its work on the signal may well exit with 0. */
    private Optional<Result> preempted() {
        Preemption preemption = run.start.preemption();
        if (preemption == null || preemption.lends() || (script != null && endedUnasked(script, preemption))) {
            return Optional.empty();
        }
        return Optional.of(new Result(Phase.PREEMPTED, PreemptionNotes.stopped(job, preemption)));
    }

    /** The node's clock need not agree with the operator's, so it decides only where the cause leaves a doubt. */
    private boolean endedUnasked(End end, Preemption preemption) {
        Checkpoint last = run.first().checkpoint;
        return switch (end.cause()) {
            case TIME_LIMIT -> true;
            case STOPPED -> false;
            case CHECKPOINTED -> last != null && last.leave() != Checkpoint.Leave.PREEMPTION;
            default -> end.at().isBefore(preemption.at());
        };
    }

    /** Its node does not know of a later --no-requeue. */
    private Optional<Result> checkpointed() {
        Checkpoint last = run.first().checkpoint;
        if (script == null || script.cause() != End.Cause.CHECKPOINTED || last == null || last.leave() == null) {
            return Optional.empty();
        }
        return Optional.of(
                job.request().requeue().orElse(true)
                        ? new Result(Phase.REQUEUED, CheckpointNotes.requeued(last.leave()))
                        : new Result(
                                last.leave() == Checkpoint.Leave.TIME_LIMIT ? Phase.TIMEOUT : Phase.CANCELLED,
                                Reason.NONE,
                                "It took a checkpoint and was stopped, but had been given --no-requeue meanwhile. Submit it again with its --checkpoint-dir."));
    }

    private Optional<Result> on(End.Cause cause, BiFunction<Part, End, Result> result) {
        for (Part part : run.parts()) {
            if (part.end != null && part.end.cause() == cause) {
                return Optional.of(result.apply(part, part.end));
            }
        }
        return Optional.empty();
    }

    private Optional<Result> launchFailure() {
        return on(
                End.Cause.LAUNCH_FAILED,
                (part, end) -> new Result(
                        Phase.FAILED,
                        Reason.JOB_LAUNCH_FAILURE,
                        "It could not start on " + part.share.node() + ": " + end.message()));
    }

    private Optional<Result> outOfMemory() {
        return on(
                End.Cause.OUT_OF_MEMORY,
                (part, _) -> new Result(
                        Phase.OUT_OF_MEMORY,
                        Reason.OUT_OF_MEMORY,
                        "It used more than its " + part.share.memory() + " of memory on " + part.share.node()
                                + ", and the kernel killed a process of it. Ask for more with "
                                + (job.request().memoryPerCpu().isPresent() ? "--mem-per-cpu." : "--mem.")));
    }

    private Optional<Result> timeout() {
        // With the operator away, nobody tells a gang's other nodes that the script is done, and they reach the limit.
        // A job that was just being suspended has no time at which it does.
        if (script != null
                && script.cause() == End.Cause.EXITED
                && run.limitReached().map(script.at()::isBefore).orElse(true)) {
            return Optional.empty();
        }
        return on(
                        End.Cause.TIME_LIMIT,
                        (_, _) -> new Result(
                                Phase.TIMEOUT,
                                Reason.TIME_LIMIT,
                                "It reached its time limit of "
                                        + run.start.timeLimit().compact()
                                        + " and was stopped. "
                                        + Checkpointing.of(job.request())
                                                .map(terms -> CheckpointNotes.atLimit(
                                                        terms, status.restarts(), run.first().checkpoint))
                                                .orElse("Ask for more with --time.")))
                .or(() -> stoppedFor(Phase.TIMEOUT));
    }

    private Optional<Result> success() {
        boolean succeeded = script != null && script.cause() == End.Cause.EXITED && Exit.SUCCESS.equals(script.exit());
        return succeeded ? Optional.of(new Result(Phase.COMPLETED, Why.NONE)) : Optional.empty();
    }

    private Optional<Result> nodeFailure() {
        return stoppedFor(Phase.NODE_FAIL)
                .or(() -> run.parts().stream()
                        .flatMap(part ->
                                trouble(part)
                                        .map(what -> new Result(Phase.NODE_FAIL, nodeFailure(part.share.node(), what)))
                                        .stream())
                        .findFirst())
                .or(() -> script != null && script.cause() == End.Cause.STOPPED
                        ? Optional.of(new Result(
                                Phase.NODE_FAIL,
                                nodeFailure(
                                        run.first().share.node(),
                                        "stopped the job after one of its nodes was given up")))
                        : Optional.empty());
    }

    private static Optional<String> trouble(Part part) {
        if (part.end == null) {
            return Optional.ofNullable(part.lost);
        }
        return switch (part.end.cause()) {
            case NODE_DOWN -> Optional.of("shut down or rebooted");
            case NODE_FAULT, REFUSED -> Optional.of("could not keep the job (" + part.end.message() + ")");
            default -> Optional.empty();
        };
    }

    private Result failure() {
        Exit exit = exit();
        if (exit == null) {
            return new Result(
                    Phase.FAILED,
                    Reason.EXIT_STATUS_LOST,
                    "The keeper on " + run.first().share.node()
                            + " died while the job ran on, so its exit status is not known. Check its output.");
        }
        String what = job.request().interactive() ? "Its command" : "Its script";
        return exit.signal() == 0
                ? new Result(Phase.FAILED, Reason.NON_ZERO_EXIT_CODE, what + " exited with code " + exit.code() + ".")
                : new Result(Phase.FAILED, Reason.RAISED_SIGNAL, what + " was killed by signal " + exit.signal() + ".");
    }
}
