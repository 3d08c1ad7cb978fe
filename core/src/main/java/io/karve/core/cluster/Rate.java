package io.karve.core.cluster;

import java.time.Duration;
import java.time.Instant;
import java.util.PriorityQueue;

/** The switches of the last minute, in one direction. */
final class Rate {
    static final Duration MINUTE = Duration.ofMinutes(1);

    private final PriorityQueue<Instant> times = new PriorityQueue<>();

    void note(Instant time) {
        times.add(time);
    }

    /** No later than now if there may be another. */
    Instant nextFree(int perMinute, Instant now) {
        while (!times.isEmpty() && !times.element().plus(MINUTE).isAfter(now)) {
            times.remove();
        }
        return times.size() < perMinute ? now : times.element().plus(MINUTE);
    }
}
