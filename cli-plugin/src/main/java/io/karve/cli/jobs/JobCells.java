package io.karve.cli.jobs;

import io.karve.cli.table.MemoryUnit;
import io.karve.cli.table.Money;
import io.karve.cli.table.TimeFormat;
import io.karve.core.job.Exit;
import io.karve.core.job.Phase;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.value.Elapsed;
import io.karve.jobspec.value.HostList;
import io.karve.jobspec.value.NodeRange;
import io.karve.jobspec.value.Switches;
import io.karve.jobspec.value.TimeLimit;
import io.karve.protocol.gateway.ArrayViews;
import io.karve.protocol.gateway.Charge;
import io.karve.protocol.gateway.JobRecord;
import io.karve.protocol.gateway.JobView;
import io.karve.protocol.gateway.PartViews;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The text of each column, for a job and for a step. */
public record JobCells(Wording wording, Instant now, TimeFormat times, MemoryUnit unit, String cluster) {
    public JobCells(Wording wording, Instant now, ZoneId zone, MemoryUnit unit, String cluster) {
        this(wording, now, TimeFormat.standard(zone), unit, cluster);
    }

    public String text(JobColumn column, JobView job) {
        JobView.Size size = job.size();
        boolean accounting = wording == Wording.SACCT;
        boolean unlimited = job.timeLimit().isUnlimited();
        return switch (column) {
            case ID -> ArrayViews.nameOf(job);
            case RAW_ID -> ArrayViews.rawIdOf(job).toString();
            case ARRAY_JOB -> ArrayViews.arrayOf(job).toString();
            case ARRAY_TASK -> ArrayViews.indicesOf(job).orElse("N/A");
            case HET_JOB ->
                PartViews.offsetOf(job).map(_ -> job.id().toString()).orElse("N/A");
            case HET_OFFSET -> PartViews.offsetOf(job).map(String::valueOf).orElse("N/A");
            case NAME -> job.name();
            case USER -> job.owner().name();
            case UID -> Long.toString(job.owner().uid());
            case GROUP -> job.owner().group();
            case GID -> Long.toString(job.owner().gid());
            case RESERVATION -> JobFacts.option(job, Field.RESERVATION, wording.absent());
            case QOS -> JobFacts.option(job, Field.QOS, wording.absent());
            case ACCOUNT -> JobFacts.option(job, Field.ACCOUNT, wording.absent());
            case COMMENT -> JobFacts.option(job, Field.COMMENT, wording.absent());
            case CLUSTER -> cluster;
            case PARTITION -> job.partition();
            case PRIORITY -> Long.toString(job.priority());
            case PRIORITY_FRACTION ->
                BigDecimal.valueOf(job.priority())
                        .divide(BigDecimal.valueOf(0xffffffffL), 14, RoundingMode.HALF_UP)
                        .toPlainString();
            case NICE -> JobFacts.option(job, Field.NICE, "0");
            case RESOURCE -> job.resource();
            case STATE -> accounting ? accountedState(job) : job.phase().name();
            case STATE_CODE -> job.phase().code();
            case REASON -> job.reason();
            case MESSAGE -> job.message();
            case NODES_OR_REASON -> nodesOrReason(job);
            case EXIT_CODE -> exit(accounting && wasStopped(job) ? null : job.exit());
            case EXIT_SIGNAL ->
                job.exit() == null ? "" : Integer.toString(job.exit().signal());
            case COST -> Money.text(Charge.of(job, now));
            case RESTARTS -> Integer.toString(job.restarts());
            case SUBMITTED -> time(job.times().submitted());
            case START -> start(job);
            case END -> time(accounting ? job.times().ended() : JobFacts.end(job));
            case ELAPSED -> duration(JobFacts.elapsed(job, now));
            case ELAPSED_SECONDS -> Long.toString(JobFacts.elapsed(job, now));
            case TIME_LIMIT ->
                unlimited ? "UNLIMITED" : duration(job.timeLimit().seconds());
            case TIME_LIMIT_MINUTES ->
                unlimited
                        ? "UNLIMITED"
                        : Long.toString(Math.ceilDiv(job.timeLimit().seconds(), 60));
            case TIME_LEFT -> unlimited ? "UNLIMITED" : duration(JobFacts.left(job, now));
            case SUSPENDED -> duration(job.times().suspended().toSeconds());
            case ELIGIBLE, ACCRUING -> time(JobFacts.eligible(job));
            case DEADLINE -> time(JobFacts.moment(job, Field.DEADLINE));
            case WAITED -> duration(JobFacts.waited(job, now));
            case WAITED_SECONDS -> Long.toString(JobFacts.waited(job, now));
            case WAITED_CPU_TIME -> duration(size.cpus() * JobFacts.waited(job, now));
            case WAITED_CPU_SECONDS -> Long.toString(size.cpus() * JobFacts.waited(job, now));
            case LEAST_TIME ->
                duration(JobFacts.field(job, Field.TIME_MIN)
                        .map(TimeLimit::seconds)
                        .orElse(0L));
            case IS_BATCH -> job.isInteractive() ? "0" : "1";
            case SWITCHES ->
                Integer.toString(
                        JobFacts.field(job, Field.SWITCHES).map(Switches::count).orElse(0));
            case SWITCH_WAIT ->
                duration(JobFacts.field(job, Field.SWITCHES)
                        .map(asked -> asked.patience().seconds())
                        .orElse(0L));
            case REQUESTED_NODES ->
                Integer.toString(
                        JobFacts.field(job, Field.NODES).map(NodeRange::min).orElse(size.nodes()));
            case MOST_NODES ->
                Integer.toString(JobFacts.field(job, Field.NODES)
                        .filter(_ -> job.nodes().isEmpty())
                        .map(range -> (int) Math.min(range.max(), JobFacts.count(job, Field.TASKS, range.max())))
                        .orElse(size.nodes()));

            case CPU_TIME -> duration(size.cpus() * JobFacts.elapsed(job, now));
            case CPU_SECONDS -> Long.toString(size.cpus() * JobFacts.elapsed(job, now));
            case NODE_LIST -> accounting && job.nodes().isEmpty() ? "None assigned" : hosts(job.nodes());
            case PLANNED_NODES ->
                job.estimate() == null ? wording.absent() : hosts(job.estimate().nodes());
            case BATCH_HOST -> job.nodes().isEmpty() ? "n/a" : job.nodes().getFirst();
            case SUBMIT_HOST -> job.submitHost();
            case NODES -> Integer.toString(size.nodes());
            case ALLOCATED_NODES -> Integer.toString(job.nodes().size());
            case CPUS, MOST_CPUS -> Integer.toString(size.cpus());
            case TASKS -> accounting ? "" : Integer.toString(size.tasks());
            case TRES -> accounting && job.nodes().isEmpty() ? "" : tres(size.cpus(), job);
            case REQUESTED_CPUS -> Long.toString(JobFacts.requestedCpus(job));
            case REQUESTED_MEMORY -> unit.text(size.memory());
            case REQUESTED_TRES -> tres(JobFacts.requestedCpus(job), job);
            case CPUS_PER_TASK -> JobFacts.option(job, Field.CPUS_PER_TASK, "1");
            case TASKS_PER_NODE -> JobFacts.option(job, Field.TASKS_PER_NODE, "0");
            case MIN_CPUS -> Long.toString(JobFacts.minCpus(job));
            case MIN_MEMORY -> unit.text(JobFacts.minMemory(job));
            case GPUS_PER_NODE, GPUS, GPUS_PER_TASK, CPUS_PER_GPU, MEMORY_PER_GPU, TASKS_PER_GPU, GPU_BIND ->
                GresCells.text(column, job);
            case FEATURES -> JobFacts.option(job, Field.CONSTRAINT, wording.absent());
            case INCLUDED_NODES -> askedNodes(job, Field.NODE_LIST);
            case EXCLUDED_NODES -> askedNodes(job, Field.EXCLUDE);
            case SHARES_NODES -> JobFacts.isSet(job, Field.EXCLUSIVE) ? "NO" : "OK";
            case CRON -> JobFacts.isFromScrontab(job) ? "Yes" : "No";
            case REQUEUE -> JobFacts.isSet(job, Field.REQUEUE) ? "1" : "0";
            case WORKING_DIR -> job.files().workingDir();
            case INPUT -> JobFacts.path(job, job.files().input());
            case OUTPUT -> JobFacts.path(job, job.files().output());
            case ERROR -> JobFacts.path(job, job.files().error());
            case DEPENDENCY -> JobFacts.option(job, Field.DEPENDENCY, wording.absent());
            case LICENSES -> JobFacts.option(job, Field.LICENSES, wording.absent());
            case COMMAND -> Objects.requireNonNullElse(job.files().script(), wording.absent());
            case WCKEY -> JobFacts.option(job, Field.WCKEY, wording.absent());
            case PREFERRED_FEATURES -> JobFacts.option(job, Field.PREFER, wording.absent());
            case TASKS_PER_CORE -> JobFacts.option(job, Field.TASKS_PER_CORE, "N/A");
            case TASKS_PER_SOCKET -> JobFacts.option(job, Field.TASKS_PER_SOCKET, "N/A");
            case CORE_SPEC -> "N/A";
            case MIN_DISK -> job.options().getOrDefault(Field.TMP_DISK.name(), "0");
            case CONTIGUOUS -> "0";
            case SOCKETS -> JobFacts.option(job, Field.SOCKETS_PER_NODE, "*");
            case CORES -> JobFacts.option(job, Field.CORES_PER_SOCKET, "*");
            case THREADS -> JobFacts.option(job, Field.THREADS_PER_CORE, "*");
            case SOCKETS_CORES_THREADS ->
                String.join(
                        ":", text(JobColumn.SOCKETS, job), text(JobColumn.CORES, job), text(JobColumn.THREADS, job));
        };
    }

    /** Empty for what belongs to the job alone. */
    public String text(JobColumn column, JobView job, JobRecord.Step step) {
        long elapsed = Charge.secondsRun(
                new JobView.Times(
                        step.started(),
                        step.started(),
                        step.ended(),
                        job.times().pauses()),
                now);
        return switch (column) {
            case ID, RAW_ID -> text(column, job) + "." + step.id();
            case NAME -> step.name();
            case ACCOUNT, CLUSTER -> text(column, job);
            case SUSPENDED -> duration(JobFacts.seconds(step.started(), step.ended(), now) - elapsed);
            case STATE ->
                (step.phase() == Phase.FAILED
                                        && step.exit() != null
                                        && step.exit().signal() != 0
                                ? Phase.CANCELLED
                                : accounted(step.phase()))
                        .name();
            case EXIT_CODE -> exit(step.exit());
            case EXIT_SIGNAL ->
                step.exit() == null ? "" : Integer.toString(step.exit().signal());
            case SUBMITTED, ELIGIBLE, START -> time(step.started());
            case END -> time(step.ended());
            case ELAPSED -> duration(elapsed);
            case ELAPSED_SECONDS -> Long.toString(elapsed);
            case CPU_TIME -> duration(step.cpus() * elapsed);
            case CPU_SECONDS -> Long.toString(step.cpus() * elapsed);
            case NODE_LIST -> hosts(step.nodes());
            case NODES, ALLOCATED_NODES, REQUESTED_NODES ->
                Integer.toString(step.nodes().size());
            case CPUS, REQUESTED_CPUS -> Integer.toString(step.cpus());
            case TASKS -> Integer.toString(step.tasks());
            case TRES -> "cpu=" + step.cpus() + ",node=" + step.nodes().size();
            default -> "";
        };
    }

    /** Slurm's accounting has no COMPLETING, and workflow tools take a state that they do not know for a failure. */
    static Phase accounted(Phase phase) {
        return phase == Phase.COMPLETING ? Phase.RUNNING : phase;
    }

    /** Slurm's accounting has the signal that stopped such a job only on its steps. */
    private static boolean wasStopped(JobView job) {
        return job.phase() == Phase.CANCELLED || job.phase() == Phase.TIMEOUT;
    }

    private static String accountedState(JobView job) {
        return job.phase() == Phase.CANCELLED && job.cancelledBy() != null
                ? "CANCELLED by " + job.cancelledBy()
                : accounted(job.phase()).name();
    }

    private static String nodesOrReason(JobView job) {
        return switch (job.phase()) {
            case PENDING, FAILED, TIMEOUT, DEADLINE, OUT_OF_MEMORY -> "(" + job.reason() + ")";
            case RUNNING, SUSPENDED, COMPLETING, COMPLETED, CANCELLED, NODE_FAIL, PREEMPTED, REQUEUED ->
                hosts(job.nodes());
        };
    }

    /** As in Slurm, a job that never ran starts when it ends. */
    private String start(JobView job) {
        Instant start = wording == Wording.SACCT ? job.times().started() : JobFacts.start(job);
        return time(start == null ? job.times().ended() : start);
    }

    private String askedNodes(JobView job, Field<?> field) {
        return JobFacts.option(job, field, wording == Wording.SQUEUE ? "" : wording.absent());
    }

    private String tres(long cpus, JobView job) {
        JobView.Size size = job.size();
        String gpus = GresCells.totals(job);
        String rest = ",mem=" + unit.text(size.memory()) + ",node=" + size.nodes();
        String billing = "billing=" + size.price();
        return wording == Wording.SACCT
                ? billing + ",cpu=" + cpus + gpus + rest
                : "cpu=" + cpus + rest + "," + billing + gpus;
    }

    private static String exit(@Nullable Exit exit) {
        return exit == null ? "0:0" : exit.toString();
    }

    private static String hosts(List<String> nodes) {
        return new HostList(nodes).toString();
    }

    private String time(@Nullable Instant time) {
        return time == null ? wording.unknownTime() : times.text(time);
    }

    private String duration(long seconds) {
        return wording == Wording.SQUEUE
                ? Elapsed.compact(Duration.ofSeconds(seconds))
                : Elapsed.full(Duration.ofSeconds(seconds));
    }
}
