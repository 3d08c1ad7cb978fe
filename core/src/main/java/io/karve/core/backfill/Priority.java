package io.karve.core.backfill;

import io.karve.core.site.PartitionConfig;
import io.karve.jobspec.request.JobRequest;
import java.time.Duration;
import java.time.Instant;

/**
 * The one priority function: a point for each minute of age, less nice, and a day's worth for each point of the
 * partition. All jobs age alike, so their order never changes, and each gets to the front in the end.
 *
 * @param since the time from which the job counts as having waited, in milliseconds
 */
public record Priority(long since) {
    private static final long MINUTE = Duration.ofMinutes(1).toMillis();
    private static final long DAY = Duration.ofDays(1).toMillis();

    /** Keeps the number shown above zero, which means held, for any usual nice. */
    private static final long BASE = 10_000;

    public static Priority of(JobRequest request, Instant submitted, PartitionConfig partition) {
        return new Priority(submitted.toEpochMilli() + request.nice() * MINUTE - partition.priority() * DAY);
    }

    public long at(Instant now) {
        return Math.max(1, BASE + Math.floorDiv(now.toEpochMilli() - since, MINUTE));
    }
}
