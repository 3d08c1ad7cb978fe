package io.karve.cli.gateway;

import io.karve.protocol.link.CallException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.function.Supplier;

/** For how long a call is repeated while the cluster cannot be reached, counted from its first failure. */
record Patience(Duration limit) {
    /** Long enough for an operator or an agent to restart, and twice what a standby operator needs to take over. */
    static final Patience BRIEF = new Patience(Duration.ofSeconds(30));

    /** As long as a step outlives its client. */
    static final Patience FOR_A_STEP = new Patience(Duration.ofMinutes(10));

    static final Patience ENDLESS = new Patience(ChronoUnit.FOREVER.getDuration());

    private static final long FIRST_PAUSE_MILLIS = 20;
    private static final long LONGEST_PAUSE_MILLIS = 500;

    <R> R repeat(Supplier<R> call) {
        long firstFailure = 0;
        for (long pause = FIRST_PAUSE_MILLIS; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS)) {
            try {
                return call.get();
            } catch (CallException e) {
                if (e.kind() != CallException.Kind.UNAVAILABLE) {
                    throw e;
                }
                // A call to a leader that has died may hang for longer than the whole limit before it fails.
                if (pause == FIRST_PAUSE_MILLIS) {
                    firstFailure = System.nanoTime();
                }
                if (Duration.ofNanos(System.nanoTime() - firstFailure).compareTo(limit) >= 0 || !slept(pause)) {
                    throw CallException.unreachable(e.getMessage());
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
