package io.karve.node.keeper.steps;

import io.karve.jobspec.value.InvalidInputException;
import io.karve.protocol.link.Call;
import io.karve.protocol.link.CallException;
import io.karve.protocol.step.StepIo;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A step's output and exits, kept until they are acknowledged. When it is full, tasks wait in their pipes. */
final class EventLog {
    private static final int CAPACITY = 512 << 10;
    private static final int EVENT_OVERHEAD = 64;

    /** How long the last events wait for the end, which usually follows at once, to go in the same answer. */
    private static final Duration BEFORE_END = Duration.ofMillis(20);

    private final Deque<StepIo.Event> events = new ArrayDeque<>();
    private final Backlog backlog;
    private final Tap tap;
    private long acknowledged;
    private long bytes;
    private boolean complete;
    private boolean dropped;
    private long endDue = System.nanoTime();

    EventLog(Backlog backlog, Tap tap) {
        this.tap = tap;
        this.backlog = backlog;
    }

    /** Waits until more output may be added, and says how much. */
    synchronized int awaitRoom() {
        while (bytes >= backlog.share(CAPACITY) && !dropped) {
            try {
                wait();
            } catch (InterruptedException e) {
                throw new IllegalStateException("the keeper interrupts no thread", e);
            }
        }
        return backlog.share(CAPACITY);
    }

    synchronized void add(StepIo.Event event) {
        if (!dropped) {
            events.add(event);
            if (!(event instanceof StepIo.Mpi)) {
                tap.add(event);
            }
            account(size(event));
        }
    }

    private void account(long change) {
        bytes += change;
        backlog.add(change);
        notifyAll();
    }

    /** Every task has exited. */
    synchronized void expectEnd() {
        endDue = System.nanoTime() + BEFORE_END.toNanos();
    }

    /** No event follows. */
    synchronized void complete() {
        complete = true;
        tap.complete();
        notifyAll();
    }

    /** Nobody will read any more. */
    synchronized void drop() {
        dropped = true;
        events.clear();
        account(-bytes);
    }

    synchronized StepIo.Events after(long seen) throws InterruptedException {
        if (!dropped && seen > acknowledged + events.size()) {
            throw new InvalidInputException("the step has not had " + seen + " events on this node");
        }
        for (; acknowledged < seen && !dropped; acknowledged++) {
            account(-size(events.remove()));
        }
        long deadline = System.nanoTime() + Call.LONGEST_WAIT.toNanos();
        while (events.isEmpty() && !complete && !dropped && deadline - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
        }
        while (!complete && !dropped && bytes < backlog.share(CAPACITY) && endDue - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, endDue - System.nanoTime());
        }
        if (dropped) {
            throw new CallException(CallException.Kind.NOT_FOUND, "the step has been closed");
        }
        if (seen < acknowledged) {
            throw new InvalidInputException("the step's first " + acknowledged + " events are acknowledged and gone");
        }
        return new StepIo.Events(List.copyOf(events), complete);
    }

    static int size(StepIo.Event event) {
        return EVENT_OVERHEAD + event.size();
    }
}
