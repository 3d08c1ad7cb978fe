package io.karve.core.health;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One check of one node. A failure counts at once, and so does the first recovery. After a relapse the check has to pass
 * for a while, so that a fault which comes and goes does not open and close the node each time.
 *
 * @param reason absent while the node is fit
 */
public record Ailment(
        @Nullable String reason,
        Duration probation,
        @Nullable Instant passingSince,
        Instant recovered) {
    public static final Ailment NONE = new Ailment(null, Duration.ZERO, null, Instant.EPOCH);

    private static final Duration RELAPSE_WITHIN = Duration.ofHours(1);
    private static final Duration SHORTEST_PROBATION = Duration.ofMinutes(1);
    private static final Duration LONGEST_PROBATION = Duration.ofMinutes(30);

    /** After a look that found this problem, or none. */
    public Ailment after(@Nullable String problem, Instant now) {
        if (problem != null) {
            return new Ailment(problem, reason == null ? probationFrom(now) : probation, null, recovered);
        }
        if (reason == null) {
            return this;
        }
        Instant since = passingSince == null ? now : passingSince;
        return now.isBefore(since.plus(probation))
                ? new Ailment(reason, probation, since, recovered)
                : new Ailment(null, probation, null, now);
    }

    private Duration probationFrom(Instant onset) {
        return onset.isAfter(recovered.plus(RELAPSE_WITHIN))
                ? Duration.ZERO
                : Duration.ofSeconds(Math.clamp(
                        2 * probation.toSeconds(), SHORTEST_PROBATION.toSeconds(), LONGEST_PROBATION.toSeconds()));
    }

    /** The same, for words that may have a time or a count in them. Each new reason costs an API write. */
    public Ailment afterIgnoringNumbers(@Nullable String problem, Instant now) {
        boolean same = problem != null && reason != null && bare(problem).equals(bare(reason));
        return after(same ? reason : problem, now);
    }

    private static String bare(String words) {
        return words.replaceAll("[\\d\\s]+", "");
    }

    /** An admin says that it is mended, so one pass is enough. */
    public Ailment pardoned() {
        return new Ailment(reason, Duration.ZERO, null, Instant.EPOCH);
    }
}
