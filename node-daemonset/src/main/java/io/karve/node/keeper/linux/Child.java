package io.karve.node.keeper.linux;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.karve.core.job.Exit;
import io.karve.node.keeper.waiting.Waits;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** A process that this one started. It is reaped as soon as it ends. */
public final class Child {
    private static final int NO_HANG = 1;

    // Of struct rusage, in longs. Its blocks have 512 bytes.
    private static final int USAGE_SIZE = 18;
    private static final int BLOCKS_IN = 11;
    private static final int BLOCKS_OUT = 12;

    private final long pid;
    private final CompletableFuture<Exit> exit = new CompletableFuture<>();
    private boolean reaped;
    private volatile Traffic traffic = Traffic.NONE;

    Child(long pid) throws IOException {
        this.pid = pid;
        try {
            var _ = Processes.gone(pid).thenRun(this::reap);
        } catch (IOException e) {
            signal(Processes.KILL);
            reap();
            throw e;
        }
    }

    public long pid() {
        return pid;
    }

    /** Completes on the thread that serves all children, so whatever depends on it directly must be brief. */
    public CompletableFuture<Exit> exit() {
        return exit;
    }

    /** With that of the children that it waited for. None until it has ended. */
    public Traffic traffic() {
        return traffic;
    }

    /** Never reaches another process that has taken the pid over. */
    public synchronized void signal(int signal) {
        if (!reaped) {
            Libc.KILL.attempt(pid, signal);
        }
    }

    /** Reaches the process group that it leads. */
    public synchronized void signalGroup(int signal) {
        if (!reaped) {
            Libc.KILL.attempt(-pid, signal);
        }
    }

    private void reap() {
        int status;
        synchronized (this) {
            try (var arena = Arena.ofConfined()) {
                var result = arena.allocate(JAVA_INT);
                var usage = arena.allocate(JAVA_LONG, USAGE_SIZE);
                if (Libc.WAIT4.attempt(pid, result.address(), NO_HANG, usage.address()) == 0) {
                    // A child that is being traced goes to its tracer first, which may take its time.
                    Waits.after(Duration.ofMillis(20), this::reap);
                    return;
                }
                reaped = true;
                traffic = new Traffic(
                        512 * usage.getAtIndex(JAVA_LONG, BLOCKS_IN), 512 * usage.getAtIndex(JAVA_LONG, BLOCKS_OUT));
                status = result.get(JAVA_INT, 0);
            }
        }
        exit.complete(new Exit((status >> 8) & 0xff, status & 0x7f));
    }
}
