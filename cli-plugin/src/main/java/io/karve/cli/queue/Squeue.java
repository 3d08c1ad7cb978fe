package io.karve.cli.queue;

import static io.karve.cli.queue.QueueFormats.LONG;
import static io.karve.cli.queue.QueueFormats.ONLY_STATE;
import static io.karve.cli.queue.QueueFormats.START;
import static io.karve.cli.queue.QueueOptions.LICENSES;
import static io.karve.cli.queue.QueueOptions.SORT;
import static io.karve.cli.queue.QueueOptions.STATES;
import static io.karve.cli.queue.QueueOptions.STEPS;
import static io.karve.cli.selection.Rounds.NO_HEADER;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.cli.command.Glossary;
import io.karve.cli.jobs.JobCells;
import io.karve.cli.jobs.JobColumn;
import io.karve.cli.jobs.JobOrder;
import io.karve.cli.jobs.JobVacancies;
import io.karve.cli.jobs.JobValues;
import io.karve.cli.jobs.StepColumn;
import io.karve.cli.jobs.StepListing;
import io.karve.cli.jobs.Wording;
import io.karve.cli.multicluster.Tour;
import io.karve.cli.selection.Clusters;
import io.karve.cli.selection.JobStates;
import io.karve.cli.selection.Lists;
import io.karve.cli.selection.Options;
import io.karve.cli.selection.PartNames;
import io.karve.cli.selection.PlainCommand;
import io.karve.cli.selection.Rounds;
import io.karve.cli.table.Column;
import io.karve.cli.table.Columns;
import io.karve.cli.table.Export;
import io.karve.cli.table.Format;
import io.karve.cli.table.MemoryUnit;
import io.karve.cli.table.SortKey;
import io.karve.cli.table.TimeFormat;
import io.karve.core.job.Phase;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.JobName;
import io.karve.protocol.gateway.ArrayViews;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobFilter;
import io.karve.protocol.gateway.JobView;
import io.karve.protocol.gateway.PartViews;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Lists jobs. */
public final class Squeue extends PlainCommand {
    public Squeue() {
        super(QueueOptions.ALL);
    }

    @Override
    public List<Glossary> glossaries() {
        var all = new ArrayList<>(List.of(
                variables("SQUEUE_FORMAT", "SQUEUE_FORMAT2", TimeFormat.VARIABLE),
                Columns.glossary("Fields of jobs", JobColumn.ALL),
                Columns.glossary("Fields of steps", StepColumn.ALL)));
        all.addAll(JobVacancies.ofQueue().glossaries());
        all.add(Columns.glossary(
                "Fields of steps that show no value", JobVacancies.ofSteps().all()));
        return all;
    }

    @Override
    protected int perform(CommandLine line, Caller caller, Gateway gateway) throws IOException, InterruptedException {
        if (line.has(QueueOptions.FIELDS)) {
            Columns.glossary("", QueueFormats.OF_JOBS).words().forEach(caller.out()::println);
            return 0;
        }
        if (line.has(QueueOptions.STATE_NAMES)) {
            Stream.of(Phase.values()).forEach(caller.out()::println);
            return 0;
        }

        return Rounds.run(
                line,
                caller,
                Clusters.tour("squeue", line, caller, gateway),
                cluster -> line.has(STEPS) ? steps(line, cluster, caller) : jobs(line, cluster, caller));
    }

    private static int jobs(CommandLine line, Tour.Stop cluster, Caller caller) {
        Gateway gateway = cluster.gateway();
        Options.refuseOperands(line);
        Format<Column> format = QueueFormats.ofJobs(line, caller);
        Optional<Export> export = Export.of(line);
        List<Column> columns = QueueFormats.isWhole(line) ? List.copyOf(JobColumn.OF_QUEUE) : format.columns();
        List<SortKey<Column>> keys =
                SortKey.parse(line.last(SORT).orElse(line.has(START) ? "S" : "P,t,-p"), QueueFormats.OF_JOBS);
        PartNames named = PartNames.in(line.all(QueueOptions.JOBS));
        List<JobName> ids = named.jobs();
        List<Phase> phases =
                line.last(STATES, JobStates::parse).orElse(line.has(START) ? List.of(Phase.PENDING) : Phase.LIVE);
        JobFilter filter = QueueOptions.filter(line, phases, caller, gateway);

        // One id is asked for alone, since an unknown job is an error and one that is filtered out is not.
        boolean single = ids.size() == 1;
        List<JobColumn> used = Stream.concat(columns.stream(), keys.stream().map(SortKey::column))
                .filter(JobColumn.class::isInstance)
                .map(JobColumn.class::cast)
                .toList();
        GatewayCall.Jobs reply = gateway.call(new GatewayCall.ListJobs(
                single ? JobFilter.ALL.naming(ids) : filter,
                used.stream().anyMatch(JobColumn::needsEstimate),
                ids.isEmpty()
                        && !line.has(LICENSES)
                        && export.isEmpty()
                        && used.stream().allMatch(JobColumn::isInBrief)));
        if (single && reply.jobs().isEmpty()) {
            caller.err().println("slurm_load_jobs error: Invalid job id specified");
            return 1;
        }
        Predicate<JobView> wanted =
                QueueOptions.narrowing(line, caller, gateway).and(named.meant());
        Predicate<JobView> matches = filter.matcher();
        List<JobView> jobs = lines(
                line,
                reply.all().stream()
                        .flatMap(PartViews::unfolded)
                        .filter(job -> !phases.isEmpty()
                                && wanted.test(job)
                                && ((!single && PartViews.offsetOf(job).isEmpty()) || matches.test(job))));

        var cells = new JobCells(
                Wording.SQUEUE,
                reply.now(),
                TimeFormat.of(caller, reply.now()),
                line.has(QueueOptions.NO_CONVERT) ? MemoryUnit.M : MemoryUnit.FITTING,
                columns.contains(JobColumn.CLUSTER)
                        ? cluster.name()
                        : cluster.givenName().orElse(""));
        SortKey.sort(
                jobs, keys, column -> column instanceof JobColumn filled ? JobOrder.by(filled, cells) : (_, _) -> 0);
        if (export.isPresent()) {
            var values = new JobValues(cells);
            Rounds.export(export.get(), "jobs", columns, JobColumn.CLUSTER, line, cluster, caller)
                    .print(jobs, (column, job) -> column instanceof JobColumn filled ? values.of(filled, job) : null);
            return 0;
        }
        Rounds.printHeading(line, line.has(LONG), cluster, reply.now(), caller);
        Rounds.labelled(format, QueueFormats.isChosen(line, caller), line, cluster)
                .print(caller.out(), !line.has(NO_HEADER), jobs, (column, job) -> cells.text((JobColumn) column, job));
        return 0;
    }

    private static List<JobView> lines(CommandLine line, Stream<JobView> jobs) {
        Stream<JobView> tasks = line.has(QueueOptions.TASKS) ? jobs.flatMap(ArrayViews::unfolded) : jobs;
        return (line.has(QueueOptions.EACH_PARTITION) ? tasks.flatMap(job -> QueueOptions.lines(line, job)) : tasks)
                .collect(Collectors.toCollection(ArrayList::new));
    }

    private static int steps(CommandLine line, Tour.Stop cluster, Caller caller) {
        Gateway gateway = cluster.gateway();
        for (Flag flag : List.of(START, ONLY_STATE, LICENSES)) {
            if (line.has(flag)) {
                throw new InvalidInputException(flag.name() + " does not go with --steps; leave one out");
            }
        }
        Format<Column> format = QueueFormats.ofSteps(line);
        List<SortKey<StepColumn>> keys =
                line.last(SORT, text -> SortKey.parse(text, StepColumn.ALL)).orElse(List.of());
        List<String> named = Lists.jobItems(Stream.concat(line.all(STEPS).stream(), line.operands().stream())
                .filter(list -> !list.isEmpty())
                .toList());
        List<Phase> phases = line.last(STATES, JobStates::parse).orElse(Phase.LIVE);
        Optional<Export> export = Export.of(line);
        var steps = new StepListing(QueueOptions.filter(line, phases, caller, gateway), named, caller, gateway);
        cluster.givenName().ifPresent(steps::callTheCluster);
        steps.arrange(QueueOptions.narrowing(line, caller, gateway), keys);
        if (export.isPresent()) {
            List<Column> columns = QueueFormats.isWhole(line) ? List.copyOf(StepColumn.ALL) : format.columns();
            steps.export(Rounds.export(export.get(), "steps", columns, StepColumn.CLUSTER, line, cluster, caller));
        } else {
            Rounds.printHeading(line, line.has(LONG), cluster, steps.now(), caller);
            steps.print(
                    caller.out(),
                    !line.has(NO_HEADER),
                    Rounds.labelled(format, QueueFormats.isChosen(line, caller), line, cluster));
        }
        return 0;
    }
}
