package io.karve.cli.jobs;

import io.karve.jobspec.request.Field;
import io.karve.jobspec.value.Memory;
import io.karve.jobspec.value.TimeLimit;
import io.karve.protocol.gateway.JobRecord;
import io.karve.protocol.gateway.JobView;
import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Each column's value in an export, where that is not just its text. */
public record JobValues(JobCells cells) {
    private static final Set<String> ABSENT = Set.of("(null)", "N/A", "n/a", "None assigned");

    public @Nullable Object of(JobColumn column, JobView job) {
        Instant now = cells.now();
        boolean accounting = cells.wording() == Wording.SACCT;
        boolean unlimited = job.timeLimit().isUnlimited();
        return switch (column) {
            case NAME -> job.name();
            case COMMENT -> job.options().get(Field.COMMENT.name());
            case STATE -> (accounting ? JobCells.accounted(job.phase()) : job.phase()).name();
            case SUBMITTED -> job.times().submitted();
            case START -> accounting ? job.times().started() : JobFacts.start(job);
            case END -> accounting ? job.times().ended() : JobFacts.end(job);
            case LEAST_TIME ->
                JobFacts.field(job, Field.TIME_MIN).map(TimeLimit::seconds).orElse(null);
            case SWITCH_WAIT ->
                JobFacts.field(job, Field.SWITCHES)
                        .map(asked -> asked.patience().seconds())
                        .orElse(null);
            case WAITED_CPU_TIME -> cells.text(JobColumn.WAITED_CPU_SECONDS, job);
            case IS_BATCH -> !job.isInteractive();
            case ELIGIBLE, ACCRUING -> JobFacts.eligible(job);
            case DEADLINE -> JobFacts.moment(job, Field.DEADLINE);
            case ELAPSED -> JobFacts.elapsed(job, now);
            case TIME_LIMIT -> unlimited ? null : job.timeLimit().seconds();
            case TIME_LEFT -> unlimited ? null : JobFacts.left(job, now);
            case SUSPENDED -> job.times().suspended().toSeconds();
            case WAITED -> JobFacts.waited(job, now);
            case CPU_TIME -> cells.text(JobColumn.CPU_SECONDS, job);
            case TASKS -> job.size().tasks();
            case REQUESTED_MEMORY -> job.size().memory();
            case MIN_DISK -> JobFacts.field(job, Field.TMP_DISK).orElse(Memory.NONE);
            case MIN_MEMORY -> JobFacts.minMemory(job);
            case CRON -> JobFacts.isFromScrontab(job);
            case REQUEUE -> JobFacts.isSet(job, Field.REQUEUE);
            case EXIT_CODE -> job.exit() == null ? null : job.exit().code();
            default -> unlessAbsent(cells.text(column, job));
        };
    }

    public @Nullable Object of(JobColumn column, JobView job, JobRecord.Step step) {
        return switch (column) {
            case RAW_ID -> of(column, job);
            case SUBMITTED, ELIGIBLE, START -> step.started();
            case SUSPENDED -> null;
            case END -> step.ended();
            case ELAPSED -> cells.text(JobColumn.ELAPSED_SECONDS, job, step);
            case CPU_TIME -> cells.text(JobColumn.CPU_SECONDS, job, step);
            case EXIT_CODE -> step.exit() == null ? null : step.exit().code();
            default -> cells.text(column, job, step);
        };
    }

    private static @Nullable String unlessAbsent(String text) {
        return ABSENT.contains(text) ? null : text;
    }

    static boolean isNumber(JobColumn column) {
        return switch (column) {
            case RAW_ID,
                    ARRAY_JOB,
                    UID,
                    GID,
                    PRIORITY,
                    PRIORITY_FRACTION,
                    NICE,
                    RESTARTS,
                    EXIT_SIGNAL,
                    ELAPSED,
                    ELAPSED_SECONDS,
                    TIME_LIMIT_MINUTES,
                    WAITED_SECONDS,
                    WAITED_CPU_TIME,
                    WAITED_CPU_SECONDS,
                    REQUESTED_NODES,
                    MOST_NODES,
                    MOST_CPUS,
                    SWITCHES,
                    CPU_TIME,
                    CPU_SECONDS,
                    NODES,
                    ALLOCATED_NODES,
                    CPUS,
                    TASKS,
                    REQUESTED_CPUS,
                    CPUS_PER_TASK,
                    TASKS_PER_NODE,
                    MIN_CPUS,
                    CONTIGUOUS,
                    COST -> true;
            default -> false;
        };
    }
}
