package io.karve.operator.jobs;

import io.karve.core.job.Exit;
import io.karve.core.job.Phase;
import io.karve.core.job.Price;
import io.karve.core.job.Reason;
import io.karve.core.job.Size;
import io.karve.core.job.Usage;
import io.karve.core.node.End;
import io.karve.protocol.gateway.JobRecord;
import io.karve.protocol.gateway.JobView;
import io.karve.protocol.launch.Launch;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** The end of a script whose job the operator no longer knows, with what its node was told of that job. */
public record LateEnd(Launch launch, End end) {
    boolean isOf(JobView job) {
        return job.id().equals(launch.attempt().job()) && job.restarts() == launch.restarts();
    }

    /** Whether accounting has it already, or a later attempt, from an operator that knew the job. */
    boolean isOutdatedBy(JobView job) {
        return job.restarts() > launch.restarts()
                || (isOf(job) && job.phase().isFinal() && !job.message().equals(Views.ABANDONED));
    }

    /** Whether the job of that id is another's, as where the node has come from another cluster. */
    boolean contradicts(JobView job) {
        return job.owner().uid() != launch.owner().uid();
    }

    /** A note of the job or its array, if accounting has one, adds what a node is not told. */
    JobRecord record(Optional<JobView> noted) {
        Instant started = Objects.requireNonNull(end.started());
        Size size = Size.of(launch.allocation());
        List<String> nodes = launch.allocation().nodes();
        var job = new JobView(
                launch.attempt().job(),
                noted.map(JobView::resource).orElse(""),
                launch.name(),
                launch.owner(),
                launch.partition(),
                phaseOf(end),
                (end.cause() == End.Cause.EXIT_LOST ? Reason.EXIT_STATUS_LOST : Reason.NONE).word(),
                Views.ABANDONED,
                noted.map(JobView::priority).orElse(0L),
                launch.options(),
                new JobView.Size(
                        size.nodes(),
                        size.tasks(),
                        size.cpus(),
                        size.memory(),
                        size.gpus(),
                        noted.map(note -> note.size().price()).orElse(Price.of(size.cpus()))),
                launch.timeLimit(),
                new JobView.Times(
                        noted.map(note -> note.times().submitted()).orElse(started),
                        started,
                        end.at(),
                        noted.filter(this::isOf)
                                .map(note -> note.times().pauses())
                                .orElse(List.of())),
                nodes,
                null,
                end.exit(),
                null,
                launch.restarts(),
                launch.files(),
                launch.submitHost());
        return new JobRecord(
                job, nodes.size() == 1 ? Usage.on(nodes.getFirst(), end.used().job()) : Usage.UNKNOWN, List.of());
    }

    public static Phase phaseOf(End end) {
        return switch (end.cause()) {
            case EXITED -> Exit.SUCCESS.equals(end.exit()) ? Phase.COMPLETED : Phase.FAILED;
            case TIME_LIMIT -> Phase.TIMEOUT;
            case OUT_OF_MEMORY -> Phase.OUT_OF_MEMORY;
            case LAUNCH_FAILED, EXIT_LOST -> Phase.FAILED;
            case NODE_DOWN -> Phase.NODE_FAIL;
            case STOPPED, CHECKPOINTED, NODE_FAULT, REFUSED -> Phase.CANCELLED;
        };
    }
}
