package io.karve.cli.jobs;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.cli.selection.Clusters;
import io.karve.cli.selection.PartNames;
import io.karve.cli.table.Column;
import io.karve.cli.table.Detail;
import io.karve.cli.table.Format;
import io.karve.cli.table.MemoryUnit;
import io.karve.cli.table.Sheet;
import io.karve.cli.table.SortKey;
import io.karve.cli.table.TimeFormat;
import io.karve.jobspec.value.Elapsed;
import io.karve.jobspec.value.HostList;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.JobName;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobFilter;
import io.karve.protocol.gateway.JobView;
import io.karve.protocol.step.RunningStep;
import java.io.PrintStream;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The running steps of some jobs, with each job's script as the step "batch". */
public final class StepListing {
    private record Row(
            JobView job, String step, String name, List<String> nodes, int tasks, int cpus, Instant started) {}

    private final List<Row> rows = new ArrayList<>();
    private final JobCells cells;
    private final Instant now;
    private final Gateway gateway;
    private @Nullable String cluster;

    /**
     * Warns of each job whose first node does not answer.
     *
     * @param named steps as JOB.STEP, or as JOB for all of a job's; none for every step
     */
    public StepListing(JobFilter filter, List<String> named, Caller caller, Gateway gateway) {
        Map<JobName, Set<String>> wanted = new LinkedHashMap<>();
        for (String name : named) {
            String[] parts = name.split("\\.", 2);
            wanted.computeIfAbsent(JobName.parse(PartNames.wholeOf(parts[0])), _ -> new HashSet<>())
                    .add(parts.length == 1 ? "" : parts[1]);
        }
        GatewayCall.Jobs reply = gateway.call(new GatewayCall.ListJobs(
                named.isEmpty() ? filter : JobFilter.ALL.naming(List.copyOf(wanted.keySet())), false));
        now = reply.now();
        this.gateway = gateway;
        cells = new JobCells(Wording.SQUEUE, now, TimeFormat.of(caller, now), MemoryUnit.FITTING, "");
        List<JobView> running = reply.jobs().stream()
                .filter(filter.matcher())
                .filter(job -> !job.nodes().isEmpty() && !job.phase().isFinal())
                .toList();
        GatewayCall.Steps steps = gateway.call(
                new GatewayCall.ListSteps(running.stream().map(JobView::id).toList()));
        steps.unreachable()
                .forEach(id -> caller.err()
                        .println("warning: the steps of job " + id + " are left out: its first node does not answer"));
        Map<JobId, List<RunningStep>> byJob = steps.steps().stream()
                .collect(Collectors.groupingBy(step -> step.id().attempt().job()));
        running.forEach(job -> add(job, byJob.getOrDefault(job.id(), List.of())));
        rows.removeIf(row -> !named.isEmpty() && wanted.entrySet().stream().noneMatch(name -> means(name, row)));
    }

    private static boolean means(Map.Entry<JobName, Set<String>> name, Row row) {
        return (name.getValue().contains("") || name.getValue().contains(row.step()))
                && JobFilter.ALL.naming(List.of(name.getKey())).matcher().test(row.job());
    }

    private void add(JobView job, List<RunningStep> steps) {
        for (RunningStep step : steps) {
            String number = Integer.toString(step.id().number());
            rows.add(new Row(job, number, step.name(), step.nodes(), step.tasks(), step.cpus(), step.started()));
        }
        Instant started = job.times().started();
        if (!job.isInteractive() && started != null) {
            rows.add(new Row(job, "batch", "batch", job.nodes().subList(0, 1), 1, 0, started));
        }
    }

    public boolean isEmpty() {
        return rows.isEmpty();
    }

    public Instant now() {
        return now;
    }

    /** Keeps the steps of the wanted jobs, in this order. */
    public void arrange(Predicate<JobView> wanted, List<SortKey<StepColumn>> keys) {
        rows.removeIf(row -> !wanted.test(row.job()));
        SortKey.sort(rows, keys, column -> switch (column) {
            case START -> Comparator.comparing(Row::started);
            case ELAPSED -> Comparator.comparing(Row::started).reversed();
            default -> Comparator.comparing((Row row) -> text(column, row), HostList.NATURAL_ORDER);
        });
    }

    public void print(PrintStream out, boolean header, Format<Column> format) {
        format.print(out, header, rows, (column, row) -> text((StepColumn) column, row));
    }

    public void export(Sheet<Column> sheet) {
        sheet.print(rows, (column, row) -> switch (column) {
            case StepColumn.START -> row.started();
            case StepColumn.ELAPSED -> JobFacts.seconds(row.started(), null, now);
            case StepColumn filled -> text(filled, row);
            default -> null;
        });
    }

    public void printDetails(PrintStream out, boolean oneLine) {
        for (Row row : rows) {
            Function<StepColumn, String> text = column -> text(column, row);
            var detail = new Detail();
            detail.line(
                    "StepId", text.apply(StepColumn.ID),
                    "UserId", text.apply(StepColumn.UID),
                    "StartTime", text.apply(StepColumn.START),
                    "TimeLimit", text.apply(StepColumn.TIME_LIMIT));
            detail.line(
                    "State", text.apply(StepColumn.STATE),
                    "Partition", text.apply(StepColumn.PARTITION),
                    "NodeList", text.apply(StepColumn.NODE_LIST));
            detail.line(
                    "Nodes",
                    Integer.toString(row.nodes().size()),
                    "CPUs",
                    text.apply(StepColumn.CPUS),
                    "Tasks",
                    text.apply(StepColumn.TASKS),
                    "Name",
                    row.name(),
                    "Network",
                    "(null)");
            detail.print(out, oneLine);
        }
    }

    public void callTheCluster(String name) {
        cluster = name;
    }

    private String text(StepColumn column, Row row) {
        return switch (column) {
            case ID -> cells.text(JobColumn.ID, row.job()) + "." + row.step();
            case NAME -> row.name();
            case PARTITION -> row.job().partition();
            case USER -> row.job().owner().name();
            case UID -> Long.toString(row.job().owner().uid());
            case START -> cells.times().text(row.started());
            case STATE -> row.job().phase().name();
            case JOB -> cells.text(JobColumn.RAW_ID, row.job());
            case ARRAY_JOB -> cells.text(JobColumn.ARRAY_JOB, row.job());
            case ARRAY_TASK -> cells.text(JobColumn.ARRAY_TASK, row.job());
            case CLUSTER -> {
                cluster = cluster == null ? Clusters.name(gateway) : cluster;
                yield cluster;
            }
            case ELAPSED -> Elapsed.compact(Duration.between(row.started(), now));
            case TIME_LIMIT -> "UNLIMITED";
            case NODE_LIST -> new HostList(row.nodes()).toString();
            case TASKS -> Integer.toString(row.tasks());
            case CPUS -> Integer.toString(row.cpus());
        };
    }
}
