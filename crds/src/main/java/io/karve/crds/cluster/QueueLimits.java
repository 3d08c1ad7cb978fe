package io.karve.crds.cluster;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;

/** The defaults suit an etcd of 2 GiB; docs/admin/operations.md has the sum. */
public record QueueLimits(
        @Default("" + QueueLimits.JOBS)
        @Min(1)
        @Max(Integer.MAX_VALUE)
        @JsonPropertyDescription("The most Jobs in all. An array is one.")
        Integer jobs,

        @Default("" + QueueLimits.JOBS / 4 * 3)
        @Min(1)
        @Max(Integer.MAX_VALUE)
        @JsonPropertyDescription("The most Jobs of one Unix user.")
        Integer jobsPerUser,

        @Default("" + QueueLimits.MEGABYTES)
        @Min(1)
        @Max(Integer.MAX_VALUE)
        @JsonPropertyDescription(
                "The most that all Jobs may take, with their scripts and environments. Keep it to an eighth of etcd's quota.")
        Integer megabytes,

        @Default("" + QueueLimits.MEGABYTES / 4 * 3)
        @Min(1)
        @Max(Integer.MAX_VALUE)
        @JsonPropertyDescription("The most that one Unix user's Jobs may take.")
        Integer megabytesPerUser) {
    private static final int JOBS = 50_000;
    private static final int MEGABYTES = 256;
    static final QueueLimits DEFAULT = new QueueLimits(JOBS, JOBS / 4 * 3, MEGABYTES, MEGABYTES / 4 * 3);

    public QueueLimits {
        jobs = requireNonNullElse(jobs, JOBS);
        jobsPerUser = requireNonNullElse(jobsPerUser, JOBS / 4 * 3);
        megabytes = requireNonNullElse(megabytes, MEGABYTES);
        megabytesPerUser = requireNonNullElse(megabytesPerUser, MEGABYTES / 4 * 3);
    }
}
