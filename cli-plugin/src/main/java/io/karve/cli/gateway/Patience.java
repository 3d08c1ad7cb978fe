package io.karve.cli.gateway;

import io.karve.protocol.link.CallException;
import java.time.Duration;
import java.util.function.Supplier;

/** For how long a call is repeated while the cluster cannot be reached. */
record Patience(Duration limit) {
    /** Long enough for an operator or an agent to restart. */
    static final Patience BRIEF = new Patience(Duration.ofSeconds(30));

    /** As long as a step outlives its client. */
    static final Patience FOR_A_STEP = new Patience(Duration.ofMinutes(10));

    static final Patience ENDLESS = new Patience(Duration.ofSeconds(Long.MAX_VALUE));

    private static final long FIRST_PAUSE_MILLIS = 20;
    private static final long LONGEST_PAUSE_MILLIS = 500;

    <R> R repeat(Supplier<R> call) {
        long start = System.nanoTime();
        for (long pause = FIRST_PAUSE_MILLIS; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS)) {
            try {
                return call.get();
            } catch (CallException e) {
                if (e.kind() != CallException.Kind.UNAVAILABLE) {
                    throw e;
                }
                if (Duration.ofNanos(System.nanoTime() - start).compareTo(limit) >= 0 || !slept(pause)) {
                    // Workflow tools take these words to mean "ask again later".
                    throw new CallException(e.kind(), "Unable to contact slurm controller (" + e.getMessage() + ")");
                }
            }
        }
    }

    private static boolean slept(long millis) {
        try {
            Thread.sleep(millis);
            return true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
