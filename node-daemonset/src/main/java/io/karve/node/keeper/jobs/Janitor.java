package io.karve.node.keeper.jobs;

import java.io.IOException;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Does the slow work after an end, in order, on a thread that no launch waits for. */
final class Janitor {
    // The next job starts within this time, and removing cgroups and mounts takes kernel locks that it needs.
    private static final Duration DELAY = Duration.ofMillis(25);

    interface Chore {
        void run() throws IOException;
    }

    private final ScheduledThreadPoolExecutor thread = new ScheduledThreadPoolExecutor(
            1, Thread.ofPlatform().daemon().name("janitor").factory());

    CompletableFuture<Boolean> later(Chore chore) {
        var done = new CompletableFuture<Boolean>();
        var _ = thread.schedule(
                () -> {
                    try {
                        chore.run();
                    } catch (IOException | RuntimeException e) {
                        System.getLogger(Janitor.class.getName()).log(Level.WARNING, "cleaning up after a job", e);
                    }
                    done.complete(true);
                },
                DELAY.toNanos(),
                TimeUnit.NANOSECONDS);
        return done;
    }
}
