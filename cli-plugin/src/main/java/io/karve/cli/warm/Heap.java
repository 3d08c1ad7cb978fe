package io.karve.cli.warm;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/** Gives the node back the memory that a long listing or a burst of commands took. */
final class Heap {
    private static final long RESTING = 24 << 20;

    /** Large commands come in runs, and each would have to grow the heap again. */
    private static final Duration DELAY = Duration.ofSeconds(10);

    private final AtomicBoolean due = new AtomicBoolean();

    void shrinkSoon() {
        if (Runtime.getRuntime().totalMemory() > RESTING && due.compareAndSet(false, true)) {
            CompletableFuture.delayedExecutor(DELAY.toSeconds(), TimeUnit.SECONDS, Thread::startVirtualThread)
                    .execute(() -> {
                        due.set(false);
                        // Only a full collection shrinks the heap.
                        System.gc();
                    });
        }
    }
}
