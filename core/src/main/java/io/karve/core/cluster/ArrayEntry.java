package io.karve.core.cluster;

import io.karve.core.array.ArrayStatus;
import io.karve.core.array.Mark;
import io.karve.core.array.Tally;
import io.karve.core.job.JobStatus;
import io.karve.core.job.Phase;
import io.karve.core.job.Why;
import io.karve.jobspec.value.ArraySpec;
import io.karve.jobspec.value.ArrayTask;
import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.JobId;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One array in memory. Its head is an ordinary entry that is never placed, and waits until every task has ended. A task
 * has an entry only while it is next in line, holds nodes or is being changed, and one write stores them all.
 */
final class ArrayEntry {
    final JobEntry head;
    final Tally tally;
    final IndexSet indices;
    final ArrayTask firstTask;
    /** By index. */
    final TreeMap<Integer, JobEntry> tasks = new TreeMap<>();

    /** What is to be done once the next write is stored. */
    final List<Runnable> unwritten = new ArrayList<>();
    /** The same for the write under way. */
    final List<Runnable> inWrite = new ArrayList<>();

    /** The tasks whose start is decided and not yet stored, on which no other job may count. */
    final Set<Integer> starting = new HashSet<>();

    /** The waiting tasks that may start, as far as holds go. */
    IndexSet startable = IndexSet.EMPTY;
    /** Those whose counterpart in another array has not succeeded. */
    IndexSet unmatched = IndexSet.EMPTY;

    /** The highest index in the queue. */
    int lastInLine = -1;
    /** How many more may join the queue. */
    int room;
    /** The shares that each of those is counted with. */
    int width = 1;

    boolean deleted;

    final NodeFaults faults = new NodeFaults();

    private final Consumer<JobId> onStored;
    private int unstoredDrops;

    ArrayEntry(JobEntry head, ArraySpec spec, ArrayStatus stored, Consumer<JobId> onStored) {
        this.head = head;
        this.onStored = onStored;
        indices = spec.indices();
        firstTask = spec.firstTask(head.id());
        tally = new Tally(indices, stored);
        head.array = this;
    }

    boolean hasWaiting() {
        return !tally.marked(Mark.WAITING).isEmpty();
    }

    /** Whether it is stored of every task that it has started, or never will. */
    boolean haveAllStarted() {
        return !hasWaiting() && !tally.hasUpdatedWaiting() && starting.isEmpty() && unstoredDrops == 0;
    }

    OptionalInt indexOf(JobId id) {
        return firstTask.indexOf(id).stream().filter(indices::contains).findFirst();
    }

    JobId idOf(int index) {
        return firstTask.sibling(index).id();
    }

    /** The tasks that may yet join the queue, if this one is the last in it. */
    Stream<JobId> behind(JobId task) {
        return lastInLine >= 0 && idOf(lastInLine).equals(task)
                ? IntStream.iterate(
                                startable.next(lastInLine + 1), index -> index >= 0, index -> startable.next(index + 1))
                        .limit(Math.max(0, room))
                        .mapToObj(this::idOf)
                : Stream.empty();
    }

    /** The task's entry, or one that serves for a look at it. */
    JobEntry peek(int index) {
        JobEntry known = tasks.get(index);
        if (known != null) {
            return known;
        }
        var entry = new JobEntry(head.job.task(firstTask.sibling(index)), tally.statusOf(index));
        entry.array = this;
        entry.outOfTurn = true;
        return entry;
    }

    /** The entry has a new status, and is told when that is stored. */
    void decided(JobEntry entry, JobStatus before) {
        entry.job.request().arrayTask().ifPresent(task -> {
            tally.note(task.index(), before, entry.status);
            if (before.start() == null && entry.status.start() != null) {
                starting.add(task.index());
                unwritten.add(() -> starting.remove(task.index()));
            }
        });
        unwritten.add(() -> onStored.accept(entry.id()));
    }

    /** Runs the task once all that is decided now is stored. */
    void whenStored(Runnable task) {
        if (unwritten.isEmpty() && inWrite.isEmpty()) {
            task.run();
        } else {
            (unwritten.isEmpty() ? inWrite : unwritten).add(task);
        }
    }

    /** Cancels those of the tasks that only wait. Their entries are on their way out. */
    void drop(IndexSet some, @Nullable Long uid, Instant now) {
        if (tally.drop(some.minus(busy()), new ArrayStatus.Drop(now, uid))) {
            unstoredDrops++;
            unwritten.add(() -> unstoredDrops--);
        }
    }

    /** The tasks that must be changed through their entries. The tally says all that there is to say of the rest. */
    IndexSet busy() {
        return IndexSet.of(tasks.keySet().stream().mapToInt(Integer::intValue).filter(this::isBusy));
    }

    boolean isBusy(int index) {
        JobEntry entry = tasks.get(index);
        return entry != null && (tally.isActive(index) || !entry.isIdle() || !entry.commands.isEmpty());
    }

    /** An array runs from its first task's start until its last task's end. */
    JobStatus shown(JobStatus ofHead) {
        return ofHead.phase() == Phase.PENDING && tally.hasBegun() ? ofHead.shownAs(Phase.RUNNING, Why.NONE) : ofHead;
    }
}
