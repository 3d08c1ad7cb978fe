package io.karve.core.simulation;

import static io.karve.core.simulation.BrokenPromise.require;

import io.karve.core.cluster.Event;
import io.karve.core.job.Attempt;
import io.karve.core.job.Exit;
import io.karve.core.job.JobReport;
import io.karve.core.job.JobStatus;
import io.karve.core.job.Phase;
import io.karve.core.job.Start;
import io.karve.core.node.End;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.JobId;
import java.util.Arrays;
import java.util.Objects;

/** Nothing accepted is lost, jobs outlive the system, and each is recorded as it truly ended. */
record EndPromises(World world) {
    void stored(Store.Row row, JobStatus status) {
        require(
                !status.phase().isFinal() || row.dropped || row.records.containsKey(status.restarts()),
                "accounting never lags a Job",
                row.job.id());
        require(
                status.phase() != Phase.COMPLETED || row.tasks.stream().allMatch(task -> !task.records.isEmpty()),
                "an array completes only when every task has run",
                row.job.id());
    }

    void recorded(Store.Row row, JobStatus record) {
        world.coverage.count(record.phase());
        require(
                record.phase() == Phase.COMPLETED || !record.why().message().isBlank(),
                "every failure is explained",
                record);
        Start start = record.start();
        if (start == null) {
            require(!row.tasks.isEmpty() || mayEndUnplaced(row, record), "no waiting job is lost", row.job.id());
            return;
        }
        Trail trail = world.truth.of(new Attempt(row.job.id(), record.attempt()));
        world.runs.recorded(trail, record);
        Exit exit = trail.end == null ? null : trail.end.exit();
        require(
                isTrue(trail, start, record)
                        && (Objects.equals(record.exit(), exit)
                                || (record.exit() == null && mayBeUnheard(trail, start))),
                "jobs outlive the system, and end as they truly did",
                Arrays.asList(trail.attempt, record.phase(), record.why(), trail.end));
    }

    private static boolean mayEndUnplaced(Store.Row row, JobStatus record) {
        JobRequest request = row.job.request();
        return switch (record.phase()) {
            case CANCELLED ->
                row.cancelled || request.get(Field.KILL_ON_INVALID_DEP).orElse(false);
            case DEADLINE -> request.get(Field.DEADLINE).isPresent();
            default -> false;
        };
    }

    private boolean mayBeUnheard(Trail trail, Start start) {
        return world.truth.lostANode(trail, start) || world.truth.met(trail, start, Truth.Trouble.SILENT);
    }

    private boolean isTrue(Trail trail, Start start, JobStatus record) {
        End.Cause cause = trail.end == null ? null : trail.end.cause();
        boolean succeeded = trail.end != null && cause == End.Cause.EXITED && Exit.SUCCESS.equals(trail.end.exit());
        return switch (record.phase()) {
            // Whether an exit came before a notice is told by two machines' clocks.
            case COMPLETED -> succeeded && (!trail.answeredNotice || world.truth.clocksHaveStepped);
            case FAILED ->
                switch (record.why().reason()) {
                    case JOB_LAUNCH_FAILURE -> cause == End.Cause.LAUNCH_FAILED;
                    case EXIT_STATUS_LOST -> cause == End.Cause.EXIT_LOST;
                    default -> cause == End.Cause.EXITED && !succeeded;
                };
            case OUT_OF_MEMORY -> cause == End.Cause.OUT_OF_MEMORY;
            case CANCELLED -> trail.row.cancelled;
            case PREEMPTED -> trail.preemption != null;
            case REQUEUED -> trail.row.requeues > 0 || cause == End.Cause.CHECKPOINTED;
            case TIMEOUT ->
                !start.timeLimit().isUnlimited()
                        && ((trail.reachedLimit && (cause != End.Cause.EXITED || passedLimit(start, record)))
                                || world.truth.met(trail, start, Truth.Trouble.SILENT));
            case NODE_FAIL ->
                world.truth.lostANode(trail, start)
                        || (world.truth.met(trail, start, Truth.Trouble.SILENT) && mayEndBySilence(trail, start));
            default -> false;
        };
    }

    private static boolean passedLimit(Start start, JobStatus record) {
        return !Objects.requireNonNull(record.ended())
                .isBefore(start.at().plusSeconds(start.timeLimit().seconds()));
    }

    /** A new operator gives up a gang that it does not know to have begun. Otherwise silence stops no script unasked. */
    private boolean mayEndBySilence(Trail trail, Start start) {
        return trail.row.job.request().requeue().orElse(false)
                || !trail.began
                || trail.stopsByItself
                || (start.allocation().shares().size() > 1 && world.store.term > trail.term);
    }

    void answered(Event.ChangeJob command) {
        if (command.change() != Event.JobChange.CANCEL) {
            return;
        }
        for (Store.Row row : world.store.row(command.job()).leaves()) {
            JobStatus status = row.status;
            // One write of an array may carry a cancel and a later requeue.
            require(
                    row.deleted
                            || (row.array != null && row.requeues > 0)
                            || (status != null && (status.phase().isFinal() || status.outcome() == Phase.CANCELLED)),
                    "a cancel is stored before it is answered",
                    command);
        }
    }

    /** An end is made known, by the effect or by mail. */
    void announced(JobReport report) {
        Store.Row row = world.store.row(report.job().id());
        require(row.dropped || row.records.containsKey(report.status().restarts()), "an end is recorded", report);
    }

    void atRest() {
        world.store.rows.forEach(this::atRest);
        for (SimulatedNode node : world.nodes.values()) {
            require(node.isOff() || node.keeper.inventory().isEmpty(), "nothing is left on the nodes", node.name());
        }
    }

    private void atRest(Store.Row row) {
        JobId id = row.job.id();
        if (row.deleted) {
            // Only the operator that saw it go knows of it. A later one closes its record without the core.
            require(
                    row.array != null || row.deletedInTerm != world.store.term || !row.records.isEmpty(),
                    "a deleted job keeps its record",
                    id);
        } else if (row.dropped) {
            require(
                    row.cancelled
                            || row.job.request().get(Field.KILL_ON_INVALID_DEP).isPresent()
                            || row.job.request().get(Field.DEADLINE).isPresent(),
                    "only a cancel drops a task",
                    id);
        } else {
            require(row.hasEnded(), "every job that can run does in the end", id);
            JobStatus status = Objects.requireNonNull(row.status);
            JobStatus record = row.records.get(status.restarts());
            require(
                    record != null && (row.array == null ? record.phase() : asKept(record.phase())) == status.phase(),
                    "every job is recorded as it ended",
                    id);
            require(
                    row.hasCompleted() == row.leaves().stream().allMatch(Store.Row::hasCompleted),
                    "an array has completed if all of its tasks have",
                    id);
        }
    }

    /** An array's status tells no way to fail from another. */
    private static Phase asKept(Phase recorded) {
        return recorded == Phase.COMPLETED || recorded == Phase.CANCELLED ? recorded : Phase.FAILED;
    }
}
