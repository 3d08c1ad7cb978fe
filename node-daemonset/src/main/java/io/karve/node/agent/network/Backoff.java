package io.karve.node.agent.network;

import java.util.concurrent.ThreadLocalRandom;

/** Pauses that grow from quick to about two seconds, jittered so that a cluster's agents do not all dial at once. */
public final class Backoff {
    private static final long FIRST_MILLIS = 200;
    private static final long LONGEST_MILLIS = 2000;

    private long ceiling = FIRST_MILLIS;

    public void pause() throws InterruptedException {
        Thread.sleep(ThreadLocalRandom.current().nextLong(ceiling / 2, ceiling));
        ceiling = Math.min(LONGEST_MILLIS, ceiling * 5 / 4);
    }

    public void reset() {
        ceiling = FIRST_MILLIS;
    }
}
