package io.karve.core.cluster;

import io.karve.core.allocation.Count;
import io.karve.core.array.Fold;
import io.karve.core.array.Mark;
import io.karve.core.array.Tally;
import io.karve.core.job.Phase;
import io.karve.core.job.Reason;
import io.karve.core.job.Why;
import io.karve.jobspec.value.ArraySpec;
import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.JobId;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** What is shown of an array: its running tasks one by one, and the others folded by what keeps them. */
record ArrayReports(ArrayEntry array, Reports reports) {
    private static final Why UNMATCHED =
            new Why(Reason.DEPENDENCY, "The task of the same index in the array that it depends on has not completed.");

    /** By id. A task that has ended is left to accounting, unless it has no record there. */
    List<Fold> folds(IndexSet named, Instant now) {
        Tally tally = array.tally;
        IndexSet single = named.and(array.busy());
        IndexSet rest = named.minus(single);
        IndexSet waiting = rest.and(tally.marked(Mark.WAITING));
        return Stream.concat(
                        single.stream().mapToObj(index -> new Fold(reports.of(array.peek(index), now), null)),
                        Stream.of(
                                        rest.and(tally.startable()),
                                        waiting.and(tally.marked(Mark.HELD_BY_USER)),
                                        waiting.and(tally.marked(Mark.HELD_BY_ADMIN)),
                                        rest.and(tally.marked(Mark.DROPPED)))
                                .filter(tasks -> !tasks.isEmpty())
                                .map(tasks -> new Fold(
                                        reports.of(array.peek(tasks.first()), now),
                                        tasks.size() == 1 ? null : new ArraySpec(tasks, tally.throttle()))))
                .sorted(Comparator.comparing(fold -> fold.first().job().id()))
                .toList();
    }

    /** Of the head, or of a task that is not in the queue, when nothing of its own keeps it. */
    Why why(JobEntry entry) {
        JobEntry head = array.head;
        if (!head.mayStart()) {
            return entry.equals(head) || head.status.phase().isFinal() ? Why.NONE : reports.why(head);
        }
        if (entry.job
                .request()
                .arrayTask()
                .filter(task -> array.unmatched.contains(task.index()))
                .isPresent()) {
            return UNMATCHED;
        }
        Optional<JobEntry> inLine =
                array.tasks.values().stream().filter(JobEntry::mayStart).findFirst();
        if (inLine.isPresent()) {
            return reports.why(inLine.get());
        }
        if (array.room > 0) {
            return whyNoneIsInLine(entry);
        }
        if (array.faults.areMany()) {
            return new Why(
                    Reason.PROLOG, "Several nodes have failed to start its tasks. The rest wait until one starts.");
        }
        int throttle = array.tally.throttle();
        return new Why(
                Reason.JOB_ARRAY_TASK_LIMIT,
                throttle > 0 && throttle < TaskArrays.MOST_SHARES
                        ? "Its array may run " + Count.of(throttle, "task")
                                + " at once. Change that with scontrol update JobId=" + head.id()
                                + " ArrayTaskThrottle=N."
                        : "Its array holds " + TaskArrays.MOST_SHARES
                                + " places on nodes, which is the most that one array may.");
    }

    private Why whyNoneIsInLine(JobEntry entry) {
        IndexSet held = array.tally.marked(Mark.WAITING).minus(array.tally.startable());
        if (entry.isHead() && !held.isEmpty()) {
            return Reports.whyHeld(array.tally.statusOf(held.first()).hold(), entry.id());
        }
        boolean unmatched =
                entry.isHead() && !array.unmatched.minus(array.tally.ended()).isEmpty();
        return array.tasks.values().stream()
                .filter(task -> task.status.phase() == Phase.PENDING && !task.outOfTurn)
                .findFirst()
                .map(reports::why)
                .orElse(unmatched ? UNMATCHED : Why.NONE);
    }

    /** The counts, and then why the next task waits. */
    List<String> explain(Function<JobId, List<String>> ofTask) {
        var lines = new ArrayList<String>();
        lines.add("Job " + array.head.id() + " is an array of " + Count.of(array.firstTask.count(), "task") + ": "
                + array.tally.status().counts(array.firstTask.count()) + ".");
        IndexSet startable = array.tally.startable();
        int next = startable.isEmpty() ? array.tally.marked(Mark.WAITING).first() : startable.first();
        if (next >= 0) {
            lines.add("The next to start is task "
                    + array.firstTask.sibling(next).name() + ", which is job " + array.idOf(next) + ".");
            lines.addAll(ofTask.apply(array.idOf(next)));
        }
        return lines;
    }
}
