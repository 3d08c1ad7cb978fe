package io.karve.core.cluster;

import io.karve.core.job.Checkpoint;
import io.karve.core.job.CheckpointCall;
import io.karve.core.job.Job;
import io.karve.core.job.JobStatus;
import io.karve.core.job.Phase;
import io.karve.jobspec.request.Checkpointing;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.request.FurtherParts;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.HostList;
import io.karve.jobspec.value.InvalidInputException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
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

    /** The same closing, for a next attempt that keeps off the nodes that this one was moved from, or waits its turn anew. */
    static Verdict.Closing makingWay(JobEntry entry, Run run, Verdict.Closing closing, Instant now) {
        CheckpointCall call = run.start.checkpoint();
        Checkpoint last = run.first().checkpoint;
        if (last == null || closing.next().phase() != Phase.PENDING) {
            return closing;
        }
        var changes = new TreeMap<>(closing.next().changes());
        if (last.leave() == Checkpoint.Leave.MIGRATION && call != null) {
            changes.putAll(avoiding(entry, call.avoid()));
        } else if (last.leave() == Checkpoint.Leave.TIME_LIMIT && entry.array == null) {
            // With its age it would take its nodes back from the job whose start was reserved at its limit.
            // Not so a task: an array's status has room for few that differ from it.
            changes.put(Field.BEGIN.name(), now.truncatedTo(ChronoUnit.SECONDS).toString());
        }
        return new Verdict.Closing(closing.recorded(), closing.next().withChanges(changes));
    }

    /** In place of what an earlier migration avoided, or a job that is moved often would run out of nodes. */
    private static Map<String, String> avoiding(JobEntry entry, HostList avoid) {
        var changes = new TreeMap<>(entry.status.changes());
        if (avoid.names().isEmpty()) {
            return changes;
        }
        List<JobRequest> submitted = entry.submitted.request().parts();
        changes.put(Field.EXCLUDE.name(), excluding(submitted.getFirst(), avoid));
        entry.job.request().get(Field.FURTHER_PARTS).ifPresent(further -> {
            List<JobRequest> said = IntStream.range(0, further.said().size())
                    .mapToObj(at -> further.said().get(at).with(Field.EXCLUDE, excluding(submitted.get(at + 1), avoid)))
                    .toList();
            changes.put(Field.FURTHER_PARTS.name(), new FurtherParts(said).toString());
        });
        return changes;
    }

    private static String excluding(JobRequest part, HostList avoid) {
        return new HostList(Stream.concat(part.exclude().names().stream(), avoid.names().stream())
                        .distinct()
                        .toList())
                .toString();
    }

    private static boolean isMigrating(Run run) {
        CheckpointCall call = run.start.checkpoint();
        return call != null && call.purpose() == CheckpointCall.Purpose.MIGRATE && call.isOpen(run.first().checkpoint);
    }

    private static JobStatus called(JobEntry entry, Run run, CheckpointCall call) {
        return entry.status.withStart(run.start.withCheckpoint(call));
    }
}
