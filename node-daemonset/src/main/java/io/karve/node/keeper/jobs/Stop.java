package io.karve.node.keeper.jobs;

import io.karve.core.node.End.Cause;
import io.karve.node.keeper.journal.Entry;
import java.util.concurrent.CompletableFuture;

/** The word that an attempt is to end. The first cause counts. */
final class Stop {
    final CompletableFuture<Cause> cause = new CompletableFuture<>();
    private final boolean afterReboot;
    private volatile boolean shutDown;

    Stop(Booking booking, String bootId) {
        booking.history().first(Entry.Stopping.class).ifPresent(stopping -> order(stopping.cause()));
        afterReboot = !booking.held().bootId().equals(bootId);
        if (afterReboot) {
            shutDown();
        }
    }

    void order(Cause why) {
        cause.complete(why);
    }

    boolean isOrdered() {
        return cause.isDone();
    }

    /** The host is going or has gone down, which leaves no time for a grace or an epilog. */
    void shutDown() {
        shutDown = true;
        order(Cause.NODE_DOWN);
    }

    boolean isShutDown() {
        return shutDown;
    }

    boolean isAfterReboot() {
        return afterReboot;
    }
}
