package io.karve.node.keeper.steps;

import io.karve.jobspec.value.InvalidInputException;
import io.karve.protocol.link.Call;
import io.karve.protocol.link.CallException;
import io.karve.protocol.step.StepIo;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A step's output and exits, kept until they are acknowledged. When it is full, tasks wait in their pipes. */
final class EventLog {
    private static final int CAPACITY = 512 << 10;
    private static final int EVENT_OVERHEAD = 64;

    private final Deque<StepIo.Event> events = new ArrayDeque<>();
    private long acknowledged;
    private long bytes;
    private boolean complete;
    private boolean dropped;

    /** Waits for room. */
    synchronized void add(StepIo.Event event) throws InterruptedException {
        while (bytes >= CAPACITY && !dropped) {
            wait();
        }
        if (!dropped) {
            events.add(event);
            bytes += size(event);
            notifyAll();
        }
    }

    /** No event follows. */
    synchronized void complete() {
        complete = true;
        notifyAll();
    }

    /** Nobody will read any more. */
    synchronized void drop() {
        dropped = true;
        events.clear();
        notifyAll();
    }

    synchronized StepIo.Events after(long seen) throws InterruptedException {
        if (!dropped && seen > acknowledged + events.size()) {
            throw new InvalidInputException("the step has not had " + seen + " events on this node");
        }
        for (; acknowledged < seen && !dropped; acknowledged++) {
            bytes -= size(events.remove());
            notifyAll();
        }
        long deadline = System.nanoTime() + Call.LONGEST_WAIT.toNanos();
        while (events.isEmpty() && !complete && !dropped && deadline - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
        }
        if (dropped) {
            throw new CallException(CallException.Kind.NOT_FOUND, "the step has been closed");
        }
        if (seen < acknowledged) {
            throw new InvalidInputException("the step's first " + acknowledged + " events are acknowledged and gone");
        }
        return new StepIo.Events(List.copyOf(events), complete);
    }

    private static int size(StepIo.Event event) {
        return EVENT_OVERHEAD
                + (event instanceof StepIo.Printed printed ? printed.bytes().length() : 0);
    }
}
