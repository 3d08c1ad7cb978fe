package io.karve.core.allocation;

import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.TimeLimit;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Time in a plan, in milliseconds. A job with no limit is taken to last a century: such jobs then end in the order in
 * which they began, so a job that waits for them waits for a fixed set, which newer ones cannot join.
 */
public final class Horizon {
    private static final long CENTURY = Duration.ofDays(36_500).toMillis();

    /** Jobs without a limit that began together are spread over this time, or a plan would count on their ending together. */
    private static final long STAGGER = 1000;

    private Horizon() {}

    /** When a job that began at this time will have left. */
    public static long end(JobId job, long start, long span) {
        return start + span + (span == CENTURY ? job.value() % STAGGER : 0);
    }

    /** How long a job may keep its share. */
    public static long span(TimeLimit limit, Duration killGrace) {
        return limit.isUnlimited()
                ? CENTURY
                : killGrace.plusSeconds(limit.seconds()).toMillis();
    }

    /** How long room must be free for a job: without a limit, for longer than any job that has already begun. */
    public static long window(long span) {
        return span == CENTURY ? span + STAGGER : span;
    }

    /** A planned time, unless it hangs on a job without a limit. */
    public static @Nullable Instant known(long time, long now) {
        return isKnown(time, now) ? Instant.ofEpochMilli(time) : null;
    }

    /** Whether a planned time hangs on no job without a limit. */
    public static boolean isKnown(long time, long now) {
        return time - now < CENTURY / 2;
    }
}
