package io.karve.core.plan;

import io.karve.jobspec.value.TimeLimit;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Room in which a job starts at once: up to so many tasks of one CPU with the default memory, for up to so long.
 *
 * @param mostOnOneNode of those CPUs
 * @param gpus those that are free beside them
 * @param until when a reserved start or a reservation needs some of it
 */
public record Gap(
        int cpus,
        int nodes,
        int mostOnOneNode,
        int gpus,
        @Nullable Instant until,
        TimeLimit longest) {}
