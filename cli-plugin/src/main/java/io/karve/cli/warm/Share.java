package io.karve.cli.warm;

import io.karve.protocol.link.Allowance;
import io.karve.protocol.link.CallException;
import org.jspecify.annotations.Nullable;

/** What one command holds of the JVM's memory, estimated from what it has received, and whether it may yet start over. */
final class Share implements AutoCloseable {
    /** Its threads and buffers. */
    private static final int BYTES_PER_COMMAND = 96 << 10;

    /** A listing or a script is held as it came, decoded, and formatted or sent on. */
    private static final int COPIES_KEPT = 6;

    private static final int COPIES_STREAMED = 2;

    private final Allowance.Tab tab;
    private boolean begun;
    private long acts;
    private boolean streaming;
    private boolean closed;
    private long burst;
    private long largestBurst;
    private @Nullable String refusal;

    Share(Allowance user) {
        tab = user.open();
    }

    synchronized void received(int bytes) {
        if (!begun) {
            begun = true;
            take(BYTES_PER_COMMAND);
        }
        if (!streaming) {
            take((long) COPIES_KEPT * bytes);
            return;
        }
        burst += bytes;
        if (burst > largestBurst) {
            take(COPIES_STREAMED * (burst - largestBurst));
            largestBurst = burst;
        }
    }

    /** Read input is streamed by a command that has acted, and kept by one that has not. */
    synchronized void read(int bytes) {
        if (!streaming) {
            received(bytes);
        }
    }

    /** A call goes out. After any but a listing the command has acted, and holds one answer at a time. */
    synchronized void calls(boolean listing) {
        check();
        acts += listing ? 0 : 1;
        streaming = hasActed();
        burst = 0;
    }

    /** The caller's input has been taken, or something has been written for it. */
    synchronized void act() {
        acts++;
    }

    /** The input has been given back. */
    synchronized void undo() {
        acts--;
    }

    synchronized boolean hasActed() {
        return acts > 0;
    }

    /** Throws once the command has been refused memory. */
    synchronized void check() {
        if (refusal != null) {
            throw new NeedsOwnProcess(refusal);
        }
    }

    private void take(long bytes) {
        try {
            if (!closed) {
                tab.add(bytes);
            }
        } catch (CallException e) {
            refusal = e.getMessage();
            check();
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        tab.close();
    }
}
