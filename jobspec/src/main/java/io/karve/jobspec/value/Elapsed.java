package io.karve.jobspec.value;

import java.time.Duration;

/** Lengths of time as Slurm prints them. A negative one, from clocks that disagree, shows as zero. */
public final class Elapsed {
    private Elapsed() {}

    /** As in squeue: 0:05, 1:02:03, 2-03:04:05. */
    public static String compact(Duration time) {
        if (time.toDays() > 0) {
            return full(time);
        }
        long seconds = Math.max(0, time.toSeconds());
        String minutes = seconds < 3600 ? Long.toString(seconds / 60) : seconds / 3600 + sixtieths(seconds / 60);
        return minutes + sixtieths(seconds);
    }

    /** As in sacct and scontrol: 00:00:05, 2-03:04:05. */
    public static String full(Duration time) {
        long seconds = Math.max(0, time.toSeconds());
        String days = seconds < 86_400 ? "" : seconds / 86_400 + "-";
        return days + Numbers.padded(seconds / 3600 % 24, 2) + sixtieths(seconds / 60) + sixtieths(seconds);
    }

    private static String sixtieths(long count) {
        return ":" + Numbers.padded(count % 60, 2);
    }
}
