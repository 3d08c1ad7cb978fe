package io.karve.protocol.heap;

import java.time.Duration;

/** Gives the node back the memory that a burst of work took. Java's serial collector grows the heap and never shrinks it unasked. */
public final class Heap {
    /** Large commands come in runs, and each would have to grow the heap again. */
    private static final Duration PAUSE = Duration.ofSeconds(10);

    private static final long SLACK = 4 << 20;

    private static final long SMALL = 24 << 20;

    private static volatile long collected = SMALL;

    private Heap() {}

    /** For work that goes on: collects once the heap has doubled, since old garbage stays until the heap is at its limit. */
    public static void curb() {
        if (hasDoubled()) {
            synchronized (Heap.class) {
                if (hasDoubled()) {
                    collect();
                }
            }
        }
    }

    private static boolean hasDoubled() {
        return Runtime.getRuntime().totalMemory() > 2 * collected;
    }

    private static void collect() {
        System.gc();
        collected = Math.max(SMALL, Runtime.getRuntime().totalMemory());
    }

    /** From now on a full collection follows whenever the heap is larger than it is now. */
    public static void keepSmall() {
        long resting = Runtime.getRuntime().totalMemory() + SLACK;
        Thread.ofVirtual().name("heap").start(() -> {
            for (int pauses = 1; ; ) {
                try {
                    Thread.sleep(PAUSE.multipliedBy(pauses));
                } catch (InterruptedException e) {
                    return;
                }
                if (Runtime.getRuntime().totalMemory() > resting) {
                    collect();
                }
                // What is left is in use, and looking again soon would only cost CPU.
                pauses = Runtime.getRuntime().totalMemory() > resting ? 6 : 1;
            }
        });
    }
}
