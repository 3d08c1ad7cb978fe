package io.karve.cli.warm;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/** Keeps the heap near what is in use. Left alone, the serial collector frees old objects only when it is at its limit. */
final class Heap {
    private static final long RESTING = 24 << 20;

    /** Large commands come in runs, and each would have to grow the heap again. */
    private static final Duration DELAY = Duration.ofSeconds(10);

    private final AtomicBoolean due = new AtomicBoolean();
    private volatile long collected = RESTING;

    /** For a command that is at work: collects once the heap has doubled. */
    void curb() {
        if (size() > 2 * collected) {
            collectAbove(2);
        }
    }

    /** For one that has ended: gives the node its memory back. */
    void shrinkSoon() {
        if (size() > RESTING && due.compareAndSet(false, true)) {
            CompletableFuture.delayedExecutor(DELAY.toSeconds(), TimeUnit.SECONDS, Thread::startVirtualThread)
                    .execute(() -> {
                        due.set(false);
                        collectAbove(0);
                    });
        }
    }

    private synchronized void collectAbove(int times) {
        if (size() > times * collected) {
            System.gc();
            collected = Math.max(RESTING, size());
        }
    }

    private static long size() {
        return Runtime.getRuntime().totalMemory();
    }
}
