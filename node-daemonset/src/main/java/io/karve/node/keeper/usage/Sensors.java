package io.karve.node.keeper.usage;

import io.karve.node.energy.Rapl;
import java.util.concurrent.atomic.AtomicInteger;

/** What the gauges of all jobs on a node share. */
public final class Sensors {
    private static final long SHORTEST_MILLIS = 1000;
    private static final long LONGEST_MILLIS = 30_000;
    private static final long MILLIS_PER_PART = 200;

    final Rapl rapl;
    final AtomicInteger parts = new AtomicInteger();

    public Sensors(Rapl rapl) {
        this.rapl = rapl;
    }

    /** Between two looks at one job. It grows with the scripts and steps on the node, so that their number costs no more. */
    long pauseMillis() {
        return Math.clamp(parts.get() * MILLIS_PER_PART, SHORTEST_MILLIS, LONGEST_MILLIS);
    }
}
