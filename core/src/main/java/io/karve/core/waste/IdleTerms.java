package io.karve.core.waste;

import io.karve.jobspec.value.TimeLimit;
import java.time.Duration;

/** A partition's patience. Unlimited means never. */
public record IdleTerms(TimeLimit flagAfter, TimeLimit endAfter) {
    public static final IdleTerms DEFAULT = new IdleTerms(new TimeLimit(300), TimeLimit.UNLIMITED);

    /** A job is flagged by half of the time that would end it, so that its owner can see it coming. */
    boolean flags(Duration time) {
        return reaches(time, flagAfter) || ends(time.multipliedBy(2));
    }

    public boolean ends(Duration idle) {
        return reaches(idle, endAfter);
    }

    private static boolean reaches(Duration time, TimeLimit limit) {
        return !limit.isUnlimited() && time.toSeconds() >= limit.seconds();
    }
}
