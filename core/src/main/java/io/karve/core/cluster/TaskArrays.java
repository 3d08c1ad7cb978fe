package io.karve.core.cluster;

import io.karve.core.allocation.Site;
import io.karve.core.array.ArrayStatus;
import io.karve.core.array.Mark;
import io.karve.core.job.Hold;
import io.karve.core.job.JobStatus;
import io.karve.core.job.Phase;
import io.karve.core.job.Start;
import io.karve.jobspec.value.ArraySpec;
import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.JobId;
import java.time.Instant;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The arrays. It makes entries for the tasks that are next in line, clears away the rest, and writes each array whole. */
final class TaskArrays {
    /** The shares after which no more of an array's tasks join the queue. It bounds the size of the array's status. */
    static final int MOST_SHARES = 5000;

    /** The table of jobs, as far as tasks need it. */
    interface Table {
        void enter(JobEntry entry);

        void forget(JobId id);

        void confirm(JobId id);

        void recount(JobEntry head);
    }

    private final Site site;
    private final Outbox outbox;
    private final Agenda<JobId> agenda;
    private final LifeCycle lifeCycle;
    private final Table table;
    private final NavigableMap<JobId, ArrayEntry> arrays = new TreeMap<>();
    private final Set<ArrayEntry> unsettled = new LinkedHashSet<>();
    private final Set<ArrayEntry> toWrite = new LinkedHashSet<>();

    TaskArrays(Site site, Outbox outbox, Agenda<JobId> agenda, LifeCycle lifeCycle, Table table) {
        this.site = site;
        this.outbox = outbox;
        this.agenda = agenda;
        this.lifeCycle = lifeCycle;
        this.table = table;
    }

    void put(JobEntry head, ArraySpec spec, @Nullable ArrayStatus stored) {
        ArrayStatus status = stored != null
                ? stored
                : ArrayStatus.submitted(spec, head.job.request().hold());
        head.status = head.status.withHold(Hold.NONE);
        if (!head.status.phase().isFinal()) {
            head.status = head.status.shownAs(Phase.PENDING, head.status.why());
        }
        var array = new ArrayEntry(head, spec, status, table::confirm);
        arrays.put(head.id(), array);
        status.active().keySet().forEach(index -> wake(array, index));
    }

    /** The task as the tally has it, unless only accounting can tell how it ended. */
    Optional<JobEntry> peek(JobId task) {
        return owning(task).flatMap(array -> {
            int index = array.indexOf(task).orElseThrow();
            return array.tally.is(index, Mark.WAITING) || array.tally.is(index, Mark.DROPPED)
                    ? Optional.of(array.peek(index))
                    : Optional.empty();
        });
    }

    Optional<ArrayEntry> find(JobId id) {
        return Optional.ofNullable(arrays.get(id));
    }

    /** The array that has a task with this id. */
    Optional<ArrayEntry> owning(JobId task) {
        return Optional.ofNullable(arrays.lowerEntry(task))
                .map(Map.Entry::getValue)
                .filter(array -> array.indexOf(task).isPresent());
    }

    JobEntry wake(ArrayEntry array, int index) {
        JobEntry entry = array.peek(index);
        if (array.tasks.put(index, entry) == null) {
            table.enter(entry);
        }
        return entry;
    }

    /** Clears away the entries that the tally can stand for, before it or the head's request is changed beneath them. */
    void clearLine(ArrayEntry array) {
        clear(array, _ -> true);
        touch(array);
    }

    private void clear(ArrayEntry array, Predicate<Integer> which) {
        for (int index : array.tasks.keySet().stream()
                .filter(index -> !array.isBusy(index) && which.test(index))
                .toList()) {
            array.tasks.remove(index);
            table.forget(array.idOf(index));
        }
    }

    void touch(ArrayEntry array) {
        unsettled.add(array);
        toWrite.add(array);
    }

    void delete(ArrayEntry array) {
        array.deleted = true;
        touch(array);
    }

    void written(ArrayEntry array) {
        array.inWrite.forEach(Runnable::run);
        array.inWrite.clear();
        touch(array);
    }

    /** Comes after the entries have advanced. Says whether there was anything to look at. */
    boolean settle(Instant now) {
        List<ArrayEntry> due = List.copyOf(unsettled);
        unsettled.clear();
        for (ArrayEntry array : due) {
            if (array.deleted) {
                cancelAll(array, now);
            }
            followTasks(array, now);
            table.recount(array.head);
            lineUp(array);
            if (array.deleted) {
                windUp(array);
            }
        }
        return !due.isEmpty();
    }

    private void cancelAll(ArrayEntry array, Instant now) {
        clear(array, _ -> true);
        array.drop(array.indices, null, now);
        array.tasks.values().stream().filter(task -> !task.deleted).forEach(task -> {
            task.deleted = true;
            agenda.add(task.id());
        });
    }

    /** With no resource left to write to, whatever is decided counts as stored. */
    private void windUp(ArrayEntry array) {
        JobEntry head = array.head;
        array.inWrite.addAll(array.unwritten);
        array.unwritten.clear();
        if (!array.inWrite.isEmpty()) {
            written(array);
        } else if (array.tasks.isEmpty() && head.isIdle() && head.status.phase().isFinal() && !head.deleted) {
            arrays.remove(head.id());
            head.deleted = true;
            agenda.add(head.id());
        }
    }

    private void followTasks(ArrayEntry array, Instant now) {
        JobEntry head = array.head;
        if (!head.isIdle() || head.status.phase().isFinal() == array.tally.isOver()) {
            return;
        }
        if (array.tally.isOver()) {
            JobStatus end = array.tally.end(head.id(), head.status, now);
            lifeCycle.close(head, new Verdict.Closing(end, end), now);
        } else {
            lifeCycle.write(head, head.status.requeued());
        }
    }

    /** Keeps as many tasks in the queue as can hold reservations, so that an array is planned like that many jobs. */
    private void lineUp(ArrayEntry array) {
        NodeFaults.Advice advice = array.faults.review(array.tasks.values());
        if (advice == NodeFaults.Advice.HOLD) {
            clear(array, _ -> true);
            array.tally.hold(array.indices.minus(array.busy()), false);
            array.unwritten.add(() -> {});
        }
        array.room = 0;
        if (array.head.mayStart() && advice != NodeFaults.Advice.WAIT) {
            array.width = widthOf(array);
            array.room = roomOf(array);
        }
        array.startable = array.room > 0 ? array.tally.startable().minus(array.unmatched) : IndexSet.EMPTY;
        array.lastInLine = -1;
        var line = new HashSet<Integer>();
        array.tasks.forEach((index, task) -> {
            if (task.status.phase() == Phase.PENDING && array.tally.isActive(index)) {
                giveTurn(task, array.room > 0 && !array.unmatched.contains(index));
                array.room -= task.mayStart() ? 1 : 0;
            }
        });
        while (line.size() < Math.max(1, site.settings().reservations())
                && next(array).isPresent()) {
            line.add(array.lastInLine);
        }
        clear(array, index -> !line.contains(index));
        array.tasks.forEach((index, task) -> {
            if (!line.contains(index) && !array.tally.isActive(index)) {
                giveTurn(task, false);
            }
        });
    }

    /** The shares that a task is counted with: the least that it asks for, or the most that one has taken. */
    private int widthOf(ArrayEntry array) {
        int width =
                Math.max(1, site.demand(array.head.job.request()).leastSize().nodes());
        for (JobEntry task : array.tasks.values()) {
            width = task.run == null ? width : Math.max(width, task.run.parts().size());
        }
        return width;
    }

    private static int roomOf(ArrayEntry array) {
        int running = 0;
        int shares = 0;
        for (JobEntry task : array.tasks.values()) {
            if (task.run != null) {
                running += task.run.isClear() ? 0 : 1;
                shares += task.run.parts().size();
            }
        }
        int byShares = shares == 0 ? Math.max(1, MOST_SHARES / array.width) : (MOST_SHARES - shares) / array.width;
        int throttle = array.tally.throttle();
        return throttle == 0 ? byShares : Math.min(byShares, throttle - running);
    }

    private void giveTurn(JobEntry task, boolean turn) {
        if (task.outOfTurn == turn) {
            task.outOfTurn = !turn;
            agenda.add(task.id());
        }
    }

    /**
     * A pass asks for one as each task starts, so no job behind the array overtakes it. One that the tally has as waiting may
     * still await the write that ends its last run.
     */
    Optional<JobEntry> successor(ArrayEntry array, Start start) {
        // A task with a range of nodes may take more than it was counted with.
        array.room -= Math.ceilDiv(start.allocation().shares().size(), array.width) - 1;
        Optional<JobEntry> task = next(array);
        while (task.isPresent() && !task.get().mayStart()) {
            task = next(array);
        }
        return task;
    }

    /** Gives the next waiting task its turn. */
    private Optional<JobEntry> next(ArrayEntry array) {
        int index = array.room > 0 ? array.startable.next(array.lastInLine + 1) : -1;
        if (index < 0) {
            return Optional.empty();
        }
        array.lastInLine = index;
        array.room--;
        JobEntry task = wake(array, index);
        giveTurn(task, true);
        return Optional.of(task);
    }

    /** Comes last, so that one write has all the starts and ends that were decided since the one before. */
    void write() {
        for (ArrayEntry array : toWrite) {
            if (!array.deleted && array.inWrite.isEmpty() && !array.unwritten.isEmpty()) {
                array.inWrite.addAll(array.unwritten);
                array.unwritten.clear();
                array.head.shown = array.head.status.why();
                outbox.add(
                        new Effect.WriteArray(array.head.id(), array.shown(array.head.status), array.tally.status()));
            }
        }
        toWrite.clear();
    }
}
