package io.karve.lab;

import java.io.IOException;
import java.time.Duration;

/** Waits for something that another process does. */
public final class Patience {
    private static final Duration LONGEST = Duration.ofMinutes(3);

    public interface Condition {
        boolean holds() throws IOException, InterruptedException;
    }

    private Patience() {}

    public static void await(String what, Condition condition) throws IOException, InterruptedException {
        if (!within(LONGEST, condition)) {
            throw new LabException("gave up after " + LONGEST.toSeconds() + " s of waiting for " + what);
        }
    }

    public static boolean within(Duration time, Condition condition) throws IOException, InterruptedException {
        long start = System.nanoTime();
        while (!condition.holds()) {
            if (System.nanoTime() - start > time.toNanos()) {
                return false;
            }
            Thread.sleep(100);
        }
        return true;
    }
}
