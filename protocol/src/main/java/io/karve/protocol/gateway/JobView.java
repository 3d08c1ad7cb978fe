package io.karve.protocol.gateway;

import io.karve.core.job.Exit;
import io.karve.core.job.Owner;
import io.karve.core.job.Pause;
import io.karve.core.job.Pauses;
import io.karve.core.job.Phase;
import io.karve.core.job.Price;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.Memory;
import io.karve.jobspec.value.TimeLimit;
import io.karve.protocol.launch.JobFiles;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What anyone may see of a job: no script, arguments or environment.
 *
 * @param resource the Job, as namespace/name
 * @param reason one word, as in Slurm: None, Resources, Priority, JobHeldUser, NonZeroExitCode
 * @param message the reason in a sentence
 * @param options the request by field, with its script's directives merged in, with its account and QOS
 *     filled in, and of its dependency what is unmet
 * @param size what it holds or held, and before that the least it could start with
 * @param nodes those it holds or held; empty while it waits
 * @param exit absent until it ends, if it never ran, and where it was lost
 * @param cancelledBy a uid
 */
public record JobView(
        JobId id,
        String resource,
        String name,
        Owner owner,
        String partition,
        Phase phase,
        String reason,
        String message,
        long priority,
        Map<String, String> options,
        Size size,
        TimeLimit timeLimit,
        Times times,
        List<String> nodes,
        @Nullable Estimate estimate,
        @Nullable Exit exit,
        @Nullable Long cancelledBy,
        int restarts,
        JobFiles files,
        String submitHost) {
    public JobView {
        // A command is a piece of script, and may hold a secret.
        if (options.containsKey(Field.CHECKPOINT_COMMAND.name())) {
            options = new LinkedHashMap<>(options);
            options.put(Field.CHECKPOINT_COMMAND.name(), "(hidden)");
        }
    }

    public boolean isInteractive() {
        return Boolean.parseBoolean(options.get(Field.INTERACTIVE.name()));
    }

    public JobView during(Times otherTimes) {
        return with(id, partition, options, otherTimes, restarts);
    }

    public JobView afterRestarts(int count) {
        return with(id, partition, options, times, count);
    }

    public JobView in(String otherPartition) {
        return with(id, otherPartition, options, times, restarts);
    }

    JobView as(JobId otherId, Map<String, String> otherOptions) {
        return with(otherId, partition, otherOptions, times, restarts);
    }

    private JobView with(
            JobId otherId,
            String otherPartition,
            Map<String, String> otherOptions,
            Times otherTimes,
            int otherRestarts) {
        return new JobView(
                otherId,
                resource,
                name,
                owner,
                otherPartition,
                phase,
                reason,
                message,
                priority,
                otherOptions,
                size,
                timeLimit,
                otherTimes,
                nodes,
                estimate,
                exit,
                cancelledBy,
                otherRestarts,
                files,
                submitHost);
    }

    /** Totals over all nodes, and what an hour of them costs. */
    public record Size(int nodes, int tasks, int cpus, Memory memory, int gpus, Price price) {
        /** At the price of a partition without weights. */
        public Size(int nodes, int tasks, int cpus, Memory memory, int gpus) {
            this(nodes, tasks, cpus, memory, gpus, Price.of(cpus));
        }
    }

    /** The time for which it was suspended is no part of its run time. */
    public record Times(
            Instant submitted,
            @Nullable Instant started,
            @Nullable Instant ended,
            List<Pause> pauses) {
        public Times(Instant submitted, @Nullable Instant started, @Nullable Instant ended) {
            this(submitted, started, ended, List.of());
        }

        public Duration suspended() {
            return Pauses.total(pauses);
        }
    }

    /** When and where a waiting job should start. A reserved start is one that no job behind it may delay. */
    public record Estimate(Instant start, List<String> nodes, boolean reserved) {}
}
