package io.karve.core.cron;

import io.karve.jobspec.cron.CronSchedule;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A schedule with its policies. All that it needs to be told of the past is the first tick that it has not dealt with.
 *
 * @param deadline how late a run may be made; absent for any time
 */
public record Recurrence(
        CronSchedule schedule,
        ZoneId zone,
        Overlap overlap,
        @Nullable Duration deadline) {
    /** Runs that can never start would otherwise pile up without end. */
    public static final int MOST_UNFINISHED = 100;

    /** What a tick does while an earlier run waits or runs. */
    public enum Overlap {
        FORBID,
        ALLOW,
        REPLACE
    }

    public sealed interface Step {}

    public record Wait() implements Step {}

    /** With {@code replacing}, the unfinished runs go first. */
    public record Make(Instant tick, boolean replacing) implements Step {}

    /** The tick has its run. */
    public record Made(Instant tick) implements Step {}

    public record Skip(Instant tick, String why) implements Step {}

    public Instant after(Instant time) {
        return schedule.after(time, zone);
    }

    /**
     * Of several ticks that have passed, only the last counts.
     *
     * @param hasRun whether the run of a tick has been made
     * @param unfinished how many runs wait or run
     */
    public Step at(Instant now, Instant owed, Predicate<Instant> hasRun, int unfinished) {
        if (owed.isAfter(now)) {
            return new Wait();
        }
        Instant tick = owed;
        for (Instant later = after(tick); !later.isAfter(now); later = after(tick)) {
            tick = later;
        }
        if (hasRun.test(tick)) {
            return new Made(tick);
        }
        if (deadline != null && now.isAfter(tick.plus(deadline))) {
            return new Skip(tick, "it could not be made within startingDeadlineSeconds");
        }
        if (overlap == Overlap.FORBID && unfinished > 0) {
            return new Skip(tick, "an earlier run had not ended");
        }
        if (overlap == Overlap.ALLOW && unfinished >= MOST_UNFINISHED) {
            return new Skip(tick, MOST_UNFINISHED + " earlier runs had not ended");
        }
        return new Make(tick, overlap == Overlap.REPLACE);
    }
}
