package io.karve.node.keeper.jobs;

import io.karve.jobspec.value.Environment;
import io.karve.jobspec.value.TimeLimit;
import io.karve.protocol.launch.Launch;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;

/** When a job began and must end, as its variables say. */
final class Times {
    // What scripts written for Slurm are told of a job with no time limit.
    private static final Duration NO_LIMIT = Duration.ofDays(365);

    private Times() {}

    /** From the hold, which is a moment before the script's start, so that a job that watches its time is never late. */
    static Environment of(Launch launch, Instant held) {
        TimeLimit limit = launch.timeLimit();
        Instant end = held.plus(limit.isUnlimited() ? NO_LIMIT : Duration.ofSeconds(limit.seconds()));
        return Environment.of(Map.of(
                "SLURM_JOB_START_TIME", Long.toString(held.getEpochSecond()),
                "SLURM_JOB_END_TIME", Long.toString(end.getEpochSecond())));
    }
}
