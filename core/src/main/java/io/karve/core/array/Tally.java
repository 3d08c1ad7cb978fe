package io.karve.core.array;

import io.karve.core.job.Exit;
import io.karve.core.job.Hold;
import io.karve.core.job.JobStatus;
import io.karve.core.job.Phase;
import io.karve.core.job.Reason;
import io.karve.core.job.Why;
import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.JobId;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An array's status as it is being decided. It answers for a task, or changes many, without an object for each. */
public final class Tally {
    private static final List<Mark> ENDS = List.of(Mark.FAILED, Mark.CANCELLED, Mark.DROPPED);

    private final IndexSet all;
    private final Map<Mark, BitSet> marks = new EnumMap<>(Mark.class);
    private final List<BitSet> restarts = new ArrayList<>();
    private final Map<Integer, JobStatus> active;
    private int throttle;
    private int attempts;
    private int highestExit;
    private String requeueKey;
    private ArrayStatus.@Nullable Drop lastDrop;

    public Tally(IndexSet all, ArrayStatus stored) {
        this.all = all;
        for (Mark mark : Mark.values()) {
            marks.put(mark, stored.marked(mark).toBitSet());
        }
        stored.restarts().forEach(bit -> restarts.add(bit.toBitSet()));
        active = new TreeMap<>(stored.active());
        throttle = stored.throttle();
        attempts = stored.attempts();
        highestExit = stored.highestExit();
        requeueKey = stored.requeueKey();
        lastDrop = stored.lastDrop();
    }

    public ArrayStatus status() {
        var sets = new EnumMap<Mark, IndexSet>(Mark.class);
        Stream.of(Mark.values()).filter(mark -> !bits(mark).isEmpty()).forEach(mark -> sets.put(mark, marked(mark)));
        return new ArrayStatus(
                throttle,
                sets,
                restarts.stream().map(IndexSet::of).toList(),
                new TreeMap<>(active),
                attempts,
                highestExit,
                requeueKey,
                lastDrop);
    }

    private BitSet bits(Mark mark) {
        return Objects.requireNonNull(marks.get(mark));
    }

    public IndexSet marked(Mark mark) {
        return IndexSet.of(bits(mark));
    }

    public boolean is(int index, Mark mark) {
        return bits(mark).get(index);
    }

    public int waiting() {
        return bits(Mark.WAITING).cardinality();
    }

    public boolean isActive(int index) {
        return active.containsKey(index);
    }

    public int throttle() {
        return throttle;
    }

    public void throttle(int changed) {
        throttle = changed;
    }

    public boolean hasBegun() {
        return attempts > 0;
    }

    public boolean hasRunning() {
        return active.values().stream().anyMatch(status -> status.phase() != Phase.PENDING);
    }

    /** Such a task has a status of its own, and not the mark of those that wait. */
    public boolean hasUpdatedWaiting() {
        return active.values().stream().anyMatch(status -> status.phase() == Phase.PENDING);
    }

    /** All that wait, with the mark or with a status of their own. */
    public IndexSet pending() {
        BitSet pending = (BitSet) bits(Mark.WAITING).clone();
        active.forEach((index, status) -> pending.set(index, status.phase() == Phase.PENDING));
        return IndexSet.of(pending);
    }

    public boolean isOver() {
        return active.isEmpty() && bits(Mark.WAITING).isEmpty();
    }

    /** Those that wait and are not held. */
    public IndexSet startable() {
        BitSet startable = (BitSet) bits(Mark.WAITING).clone();
        startable.andNot(bits(Mark.HELD_BY_USER));
        startable.andNot(bits(Mark.HELD_BY_ADMIN));
        return IndexSet.of(startable);
    }

    public IndexSet ended() {
        BitSet ended = all.toBitSet();
        ended.andNot(bits(Mark.WAITING));
        active.keySet().forEach(ended::clear);
        return IndexSet.of(ended);
    }

    public IndexSet succeeded() {
        return ENDS.stream().map(this::marked).reduce(ended(), IndexSet::minus);
    }

    /** Of a task that has ended, only accounting has the place, the times and the exit. */
    public JobStatus statusOf(int index) {
        JobStatus whole = active.get(index);
        if (whole != null) {
            return whole;
        }
        ArrayStatus.Drop drop = is(index, Mark.DROPPED) ? lastDrop : null;
        return new JobStatus(
                phaseOf(index),
                drop == null ? Why.NONE : new Why(Reason.NONE, "It was cancelled while it waited."),
                is(index, Mark.HELD_BY_ADMIN) ? Hold.ADMIN : is(index, Mark.HELD_BY_USER) ? Hold.USER : Hold.NONE,
                attempts,
                IntStream.range(0, restarts.size())
                        .map(bit -> restarts.get(bit).get(index) ? 1 << bit : 0)
                        .sum(),
                null,
                null,
                drop == null ? null : drop.at(),
                null,
                drop == null ? null : drop.by(),
                is(index, Mark.REQUEUED) ? requeueKey : "",
                Map.of());
    }

    private Phase phaseOf(int index) {
        if (is(index, Mark.WAITING)) {
            return Phase.PENDING;
        }
        if (is(index, Mark.CANCELLED) || is(index, Mark.DROPPED)) {
            return Phase.CANCELLED;
        }
        return is(index, Mark.FAILED) ? Phase.FAILED : Phase.COMPLETED;
    }

    /** Takes in one task's new status. */
    public void note(int index, JobStatus before, JobStatus status) {
        if (!status.requeueKey().isEmpty() && !status.requeueKey().equals(before.requeueKey())) {
            keyed(status.requeueKey()).set(index);
        }
        Phase phase = status.phase();
        boolean waits = phase == Phase.PENDING && status.changes().isEmpty();
        boolean failed = phase.isFinal() && phase != Phase.COMPLETED && phase != Phase.CANCELLED;
        active.compute(index, (_, _) -> waits || phase.isFinal() ? null : status);
        bits(Mark.WAITING).set(index, waits);
        bits(Mark.FAILED).set(index, failed);
        bits(Mark.CANCELLED).set(index, phase == Phase.CANCELLED && !is(index, Mark.DROPPED));
        bits(Mark.DROPPED).set(index, phase == Phase.CANCELLED && is(index, Mark.DROPPED));
        bits(Mark.HELD_BY_USER).set(index, status.hold() == Hold.USER);
        bits(Mark.HELD_BY_ADMIN).set(index, status.hold() == Hold.ADMIN);
        for (int bit = 0; bit < restarts.size() || status.restarts() >> bit != 0; bit++) {
            restartBit(bit).set(index, (status.restarts() >> bit & 1) == 1);
        }
        attempts = Math.max(attempts, status.attempt());
        if (failed && status.exit() != null) {
            highestExit = Math.max(highestExit, status.exit().shellStatus());
        }
    }

    private BitSet keyed(String key) {
        if (!key.equals(requeueKey)) {
            requeueKey = key;
            bits(Mark.REQUEUED).clear();
        }
        return bits(Mark.REQUEUED);
    }

    private BitSet restartBit(int bit) {
        if (bit == restarts.size()) {
            restarts.add(new BitSet());
        }
        return restarts.get(bit);
    }

    /** Cancels those of the tasks that wait, and says whether there were any. */
    public boolean drop(IndexSet tasks, ArrayStatus.Drop drop) {
        BitSet dropped = tasks.and(marked(Mark.WAITING)).toBitSet();
        bits(Mark.WAITING).andNot(dropped);
        bits(Mark.DROPPED).or(dropped);
        lastDrop = dropped.isEmpty() ? lastDrop : drop;
        return !dropped.isEmpty();
    }

    /** Holds those of the tasks that wait. An admin's hold stays one. */
    public void hold(IndexSet tasks, boolean byAdmin) {
        bits(byAdmin ? Mark.HELD_BY_ADMIN : Mark.HELD_BY_USER)
                .or(tasks.and(marked(Mark.WAITING)).toBitSet());
        bits(Mark.HELD_BY_USER).andNot(bits(Mark.HELD_BY_ADMIN));
    }

    /** Says whether all of the tasks are free now. */
    public boolean release(IndexSet tasks, boolean byAdmin) {
        BitSet released = tasks.toBitSet();
        bits(Mark.HELD_BY_USER).andNot(released);
        if (byAdmin) {
            bits(Mark.HELD_BY_ADMIN).andNot(released);
        }
        released.andNot(ended().toBitSet());
        return !bits(Mark.HELD_BY_ADMIN).intersects(released);
    }

    /** Puts those of the tasks that have ended back in the queue, once for each key. */
    public void requeue(IndexSet tasks, String key) {
        BitSet again = tasks.and(ended()).toBitSet();
        if (!key.isEmpty()) {
            again.andNot(keyed(key));
            keyed(key).or(tasks.toBitSet());
        }
        bits(Mark.WAITING).or(again);
        ENDS.forEach(end -> bits(end).andNot(again));
        highestExit = bits(Mark.FAILED).isEmpty() ? 0 : highestExit;
        for (int bit = 0; !again.isEmpty(); bit++) {
            // Adds one to each count: the carry goes on where a bit has just been cleared.
            restartBit(bit).xor(again);
            again.andNot(restartBit(bit));
        }
    }

    /** The array's own end, once every task has ended. */
    public JobStatus end(JobId array, JobStatus before, Instant now) {
        Counts counts = status().counts(all.size());
        if (counts.succeeded() == all.size()) {
            return before.finished(Phase.COMPLETED, Why.NONE, now, Exit.SUCCESS);
        }
        boolean exited = counts.failed() > 0 && highestExit > 0;
        return before.withCanceller(lastDrop == null || bits(Mark.DROPPED).isEmpty() ? null : lastDrop.by())
                .finished(
                        counts.cancelled() > 0 ? Phase.CANCELLED : Phase.FAILED,
                        new Why(
                                exited ? Reason.NON_ZERO_EXIT_CODE : Reason.NONE,
                                "Its tasks: " + counts + ". sacct -j " + array + " shows each."),
                        now,
                        exited ? new Exit(highestExit, 0) : null);
    }
}
