package io.karve.cli.jobs;

import io.karve.core.job.Phase;
import io.karve.core.job.Reason;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.Folders;
import io.karve.jobspec.value.Memory;
import io.karve.jobspec.value.Moment;
import io.karve.protocol.gateway.Charge;
import io.karve.protocol.gateway.JobView;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What follows from a job's view and the time. */
final class JobFacts {
    private JobFacts() {}

    /** When it started, or should. */
    static @Nullable Instant start(JobView job) {
        if (job.phase() != Phase.PENDING) {
            return job.times().started();
        }
        if (job.estimate() != null) {
            return job.estimate().start();
        }
        return job.reason().equals(Reason.BEGIN_TIME.word()) ? moment(job, Field.BEGIN) : null;
    }

    static @Nullable Instant moment(JobView job, Field<Moment> field) {
        String time = job.options().get(field.name());
        return time == null ? null : Instant.parse(time);
    }

    /** When it ended, or would reach its limit. */
    static @Nullable Instant end(JobView job) {
        Instant start = start(job);
        if (job.times().ended() != null || start == null || job.timeLimit().isUnlimited()) {
            return job.times().ended();
        }
        return start.plus(job.times().suspended()).plusSeconds(job.timeLimit().seconds());
    }

    /** Unknown while it is held or waits for other jobs. */
    static @Nullable Instant eligible(JobView job) {
        if (job.options().containsKey(Field.DEPENDENCY.name())
                || job.reason().equals(Reason.JOB_HELD_USER.word())
                || job.reason().equals(Reason.JOB_HELD_ADMIN.word())) {
            return null;
        }
        Instant begin = moment(job, Field.BEGIN);
        return begin != null && begin.isAfter(job.times().submitted())
                ? begin
                : job.times().submitted();
    }

    static long elapsed(JobView job, Instant now) {
        return Charge.secondsRun(job.times(), now);
    }

    static long waited(JobView job, Instant now) {
        JobView.Times times = job.times();
        return seconds(times.submitted(), times.started() == null ? times.ended() : times.started(), now);
    }

    /** In whole seconds of the clock, so that it agrees with the start and end that are printed beside it. */
    static long seconds(@Nullable Instant from, @Nullable Instant to, Instant now) {
        return from == null ? 0 : Math.max(0, (to == null ? now : to).getEpochSecond() - from.getEpochSecond());
    }

    static long limit(JobView job) {
        return job.timeLimit().isUnlimited() ? Long.MAX_VALUE : job.timeLimit().seconds();
    }

    static long left(JobView job, Instant now) {
        return Math.max(0, limit(job) - elapsed(job, now));
    }

    static String option(JobView job, Field<?> field, String fallback) {
        return job.options().getOrDefault(field.name(), fallback);
    }

    static <T> Optional<T> field(JobView job, Field<T> field) {
        return Optional.ofNullable(job.options().get(field.name()))
                .flatMap(text -> JobRequest.EMPTY.with(field, text).get(field));
    }

    /** The default is per CPU too. */
    static boolean asksPerCpu(JobView job) {
        return !job.options().containsKey(Field.MEMORY.name())
                && !job.options().containsKey(Field.MEMORY_PER_GPU.name());
    }

    static long count(JobView job, Field<?> field, long fallback) {
        String value = job.options().get(field.name());
        return value == null ? fallback : Long.parseLong(value);
    }

    static boolean isFromScrontab(JobView job) {
        return job.resource().contains("/scrontab-");
    }

    static boolean isSet(JobView job, Field<?> field) {
        return Boolean.parseBoolean(job.options().get(field.name()));
    }

    static long requestedCpus(JobView job) {
        return Math.max(
                job.size().tasks() * count(job, Field.CPUS_PER_TASK, 1),
                job.size().gpus() * count(job, Field.CPUS_PER_GPU, 0));
    }

    static long minCpus(JobView job) {
        return Math.max(
                count(job, Field.MIN_CPUS, 1),
                count(job, Field.TASKS_PER_NODE, 1) * count(job, Field.CPUS_PER_TASK, 1));
    }

    /** Per CPU if it was asked for that way, else per node. */
    static Memory minMemory(JobView job) {
        JobView.Size size = job.size();
        int parts = asksPerCpu(job) ? size.cpus() : size.nodes();
        return new Memory(size.memory().megabytes() / Math.max(1, parts));
    }

    static String path(JobView job, String path) {
        return Folders.under(job.files().workingDir(), path);
    }
}
