package io.karve.core.cluster;

import io.karve.core.job.Checkpoint;
import io.karve.core.job.CheckpointCall;
import io.karve.core.job.Job;
import io.karve.core.job.JobStatus;
import io.karve.core.job.Phase;
import io.karve.jobspec.request.Checkpointing;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.value.HostList;
import io.karve.jobspec.value.InvalidInputException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Calls on running jobs to save their work and perhaps to move, for a command or a drain. Each call is stored first. */
final class Migrations {
    private Migrations() {}

    /** For a job that holds nodes and is not ending. A refusal is thrown, in words that follow "job N". */
    static JobStatus asked(JobEntry entry, Run run, Event.ChangeJob command, Entrance entrance, Instant now) {
        Checkpointing terms = Checkpointing.of(entry.job.request())
                .orElseThrow(
                        () -> new InvalidInputException("takes no checkpoints; submit it with " + Checkpointing.HOW));
        CheckpointCall before = run.start.checkpoint();
        Updates.require(!run.start.pauses().isPaused(), "is suspended, and cannot save its work until it goes on");
        Updates.require(run.start.preemption() == null, "has been preempted, and was asked for a checkpoint then");
        Updates.require(!isMigrating(run), "is being moved already");
        if (command.change() == Event.JobChange.CHECKPOINT) {
            return called(entry, run, CheckpointCall.after(before, CheckpointCall.Purpose.SAVE, HostList.EMPTY));
        }
        Updates.require(terms.mayRunAgain(), Updates.NO_REQUEUE);
        String named = command.fields().get(Field.EXCLUDE.name());
        HostList avoid = named == null
                ? new HostList(run.start.allocation().nodes())
                : named.isEmpty() ? HostList.EMPTY : HostList.parse(named);
        Job moved = entry.submitted.changed(avoiding(entry, avoid));
        entrance.refusal(moved, now).ifPresent(refusal -> {
            throw new InvalidInputException(
                    "could not run again" + (avoid.names().isEmpty() ? "" : " without " + avoid) + ": " + refusal);
        });
        return called(entry, run, CheckpointCall.after(before, CheckpointCall.Purpose.MIGRATE, avoid));
    }

    /** The status that a drain calls for, or the end of one; else the status as it is. */
    static JobStatus followingDrains(JobEntry entry, Run run) {
        Optional<Checkpointing> terms = Checkpointing.of(entry.job.request());
        if (terms.isEmpty() || isMigrating(run)) {
            return entry.status;
        }
        CheckpointCall call = run.start.checkpoint();
        boolean mustGo = terms.get().mayRunAgain()
                && run.parts().stream().anyMatch(part -> part.node != null && part.node.isDrained());
        if (call != null && call.purpose() == CheckpointCall.Purpose.DRAIN) {
            return mustGo
                    ? entry.status
                    : called(
                            entry, run, new CheckpointCall(call.number(), CheckpointCall.Purpose.SAVE, HostList.EMPTY));
        }
        return mustGo && run.start.preemption() == null
                ? called(entry, run, CheckpointCall.after(call, CheckpointCall.Purpose.DRAIN, HostList.EMPTY))
                : entry.status;
    }

    /** The same closing, for a next attempt that keeps off the nodes that this one was moved from. */
    static Verdict.Closing keepingAway(JobEntry entry, Run run, Verdict.Closing closing) {
        CheckpointCall call = run.start.checkpoint();
        Checkpoint last = run.first().checkpoint;
        return call == null
                        || last == null
                        || last.leave() != Checkpoint.Leave.MIGRATION
                        || closing.next().phase() != Phase.PENDING
                ? closing
                : new Verdict.Closing(closing.recorded(), closing.next().withChanges(avoiding(entry, call.avoid())));
    }

    /** In place of what an earlier migration avoided, or a job that is moved often would run out of nodes. */
    private static Map<String, String> avoiding(JobEntry entry, HostList avoid) {
        var changes = new TreeMap<>(entry.status.changes());
        if (!avoid.names().isEmpty()) {
            List<String> all = Stream.concat(
                            entry.submitted.request().exclude().names().stream(), avoid.names().stream())
                    .distinct()
                    .toList();
            changes.put(Field.EXCLUDE.name(), new HostList(all).toString());
        }
        return changes;
    }

    private static boolean isMigrating(Run run) {
        CheckpointCall call = run.start.checkpoint();
        return call != null && call.purpose() == CheckpointCall.Purpose.MIGRATE && call.isOpen(run.first().checkpoint);
    }

    private static JobStatus called(JobEntry entry, Run run, CheckpointCall call) {
        return entry.status.withStart(run.start.withCheckpoint(call));
    }
}
