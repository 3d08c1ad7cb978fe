package io.karve.operator.store;

import java.time.Duration;

/**
 * Spaces the writes of an array. etcd keeps every version for minutes, and takes no writes once it is full. And a write
 * costs the same for one task's start as for many, so where many run, more are gathered the slower the writes are.
 */
final class Pace {
    private static final long NANOS_PER_TASK = 2_000_000;
    private static final long LONGEST_GATHERING_NANOS = 60_000_000;
    private static final int PAUSE_PER_WRITING = 4;
    private static final long BYTES_PER_SECOND = 1_000_000;
    private static final long BURST_NANOS = Duration.ofSeconds(5).toNanos();

    private volatile long bytes;
    private volatile int tasks;
    private long owedNanos;
    private long lastWrite;

    void weigh(long size, int active) {
        bytes = size;
        tasks = active;
    }

    Duration pauseAfterWrite(long began, long nanoTime) {
        long left = owedNanos == 0 ? 0 : Math.max(0, owedNanos - (nanoTime - lastWrite));
        owedNanos = left + Duration.ofSeconds(bytes).dividedBy(BYTES_PER_SECOND).toNanos();
        lastWrite = nanoTime;
        long gathering = Math.min(
                Math.min(tasks * NANOS_PER_TASK, LONGEST_GATHERING_NANOS), PAUSE_PER_WRITING * (nanoTime - began));
        return Duration.ofNanos(Math.max(gathering, owedNanos - BURST_NANOS));
    }
}
