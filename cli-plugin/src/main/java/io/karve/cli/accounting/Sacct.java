package io.karve.cli.accounting;

import static io.karve.cli.accounting.SacctOptions.ALL_CLUSTERS;
import static io.karve.cli.accounting.SacctOptions.ATTEMPTS;
import static io.karve.cli.accounting.SacctOptions.FIELDS;
import static io.karve.cli.accounting.SacctOptions.JOBS;
import static io.karve.cli.accounting.SacctOptions.NO_STEPS;
import static io.karve.cli.accounting.SacctOptions.SCRIPTS;
import static io.karve.cli.accounting.SacctOptions.STATE;
import static io.karve.cli.accounting.SacctOptions.TASKS;
import static io.karve.cli.accounting.SacctOptions.TRUNCATE;
import static io.karve.cli.accounting.SacctOptions.VERBOSE;
import static io.karve.cli.accounting.SacctOptions.WHOLE;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.cli.command.Glossary;
import io.karve.cli.jobs.JobColumn;
import io.karve.cli.jobs.JobVacancies;
import io.karve.cli.multicluster.Tour;
import io.karve.cli.selection.Clusters;
import io.karve.cli.selection.HistoryPages;
import io.karve.cli.selection.JobStates;
import io.karve.cli.selection.Lists;
import io.karve.cli.selection.Options;
import io.karve.cli.selection.PlainCommand;
import io.karve.cli.selection.Tasks;
import io.karve.cli.table.Layout;
import io.karve.cli.table.Report;
import io.karve.cli.table.ReportColumn;
import io.karve.cli.table.Sheet;
import io.karve.cli.table.TimeFormat;
import io.karve.cli.table.Vacant;
import io.karve.core.job.Phase;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.JobName;
import io.karve.protocol.gateway.ArrayViews;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobFilter;
import io.karve.protocol.gateway.JobRecord;
import io.karve.protocol.gateway.JobView;
import io.karve.protocol.gateway.PartViews;
import java.io.IOException;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Lists past and present jobs with their steps. */
public final class Sacct extends PlainCommand {
    private final InstantSource clock;

    public Sacct(InstantSource clock) {
        super(SacctOptions.ALL);
        this.clock = clock;
    }

    @Override
    public List<Glossary> glossaries() {
        var all = new ArrayList<>(List.of(
                variables(RecordFormats.VARIABLE, TimeFormat.VARIABLE),
                Glossary.of(
                        "Fields",
                        Report.fieldNames(RecordCells.COLUMNS.stream()
                                .filter(column -> !(column instanceof Vacant))
                                .toList()))));
        all.addAll(JobVacancies.ofRecords().glossaries());
        return all;
    }

    @Override
    protected int perform(CommandLine line, Caller caller, Gateway gateway) throws IOException {
        Options.refuseOperands(line);
        if (line.has(FIELDS)) {
            Report.fieldNames(RecordCells.COLUMNS).forEach(caller.out()::println);
            return 0;
        }
        List<String> names = line.has(ALL_CLUSTERS) ? List.of("all") : Lists.words(line, Clusters.NAMED);
        return Tour.of("sacct", names, caller, gateway).run(cluster -> {
            if (line.has(SCRIPTS)) {
                scripts(line, caller, cluster.gateway());
            } else {
                list(line, caller, cluster);
            }
            return 0;
        });
    }

    private static void scripts(CommandLine line, Caller caller, Gateway gateway) {
        if (!line.has(JOBS)) {
            throw new InvalidInputException("--batch-script needs the jobs to be named, with -j");
        }
        for (JobName job : Lists.jobs(line.all(JOBS))) {
            byte[] script = gateway.call(new GatewayCall.ReadScript(Tasks.idOf(job, gateway)))
                    .bytes()
                    .array();
            if (!line.has(Layout.NO_HEADER)) {
                caller.out().println("Batch Script for " + job + "\n" + "-".repeat(80));
            }
            caller.out().writeBytes(script);
            caller.out().println();
        }
    }

    private void list(CommandLine line, Caller caller, Tour.Stop stop) {
        Gateway gateway = stop.gateway();
        Report<ReportColumn> report = RecordFormats.of(line, caller);
        Predicate<JobView> wanted = RecordFilters.of(line);
        boolean allParts = line.last(WHOLE, Sacct::isYes).orElse(false);
        Rows rows = Rows.parse(line.all(JOBS), !line.has(NO_STEPS), allParts);
        Optional<List<Phase>> states = line.last(STATE, JobStates::parse);
        Period period = SacctOptions.period(line, clock.instant().atZone(caller.zone()));
        String cluster = report.columns().contains(JobColumn.CLUSTER) ? stop.name() : "";
        if (line.has(VERBOSE)) {
            caller.err()
                    .println("sacct: jobs from " + Objects.toString(period.from(), "the first") + " to "
                            + Objects.toString(period.to(), "now"));
        }
        // The gateway knows only a job's last state, so whether it waited or ran in the period is worked out here.
        List<Phase> ends = states.filter(phases -> phases.stream().allMatch(Phase::isFinal))
                .orElse(List.of());
        JobFilter filter = SacctOptions.filter(line, ends, gateway).naming(rows.named());
        var pages = new HistoryPages(
                gateway, new GatewayCall.History(filter, period.from(), period.to(), line.has(ATTEMPTS)));
        Instant now = pages.first().now();
        RecordCells cells = RecordCells.of(line, now, caller, cluster);
        Optional<Truncation> truncation = line.has(TRUNCATE) ? Optional.of(Truncation.of(period)) : Optional.empty();
        boolean unfold = line.has(TASKS);
        Predicate<JobView> wantedPart = allParts ? _ -> true : filter.matcher();
        Sheet<ReportColumn> sheet = stop.sheet(() -> report.open(caller.out(), "jobs"));
        for (GatewayCall.Records page : pages) {
            page.records().stream()
                    .flatMap(PartViews::unfolded)
                    .filter(record -> wanted.test(record.job())
                            && (PartViews.offsetOf(record.job()).isEmpty() || wantedPart.test(record.job())))
                    .filter(record -> states.isEmpty()
                            || states.get().stream().anyMatch(state -> period.saw(record.job(), state)))
                    .map(record -> truncation.map(cut -> cut.apply(record, now)).orElse(record))
                    .forEach(record -> print(record, rows, unfold, cells, sheet));
            if (page.next() != null && caller.out().checkError()) {
                // Its reader has had enough, as head does.
                break;
            }
        }
    }

    private static boolean isYes(String value) {
        if (!value.matches("(?i)|yes|no")) {
            throw new InvalidInputException("expected yes or no");
        }
        return !value.equalsIgnoreCase("no");
    }

    private static void print(
            JobRecord record, Rows rows, boolean unfold, RecordCells cells, Sheet<ReportColumn> sheet) {
        JobView job = record.job();
        if (rows.hasJob(job)) {
            (unfold ? ArrayViews.unfolded(job) : Stream.of(job))
                    .forEach(row -> sheet.row(column -> cells.of(column, row, record)));
        }
        for (JobRecord.Step step : record.steps()) {
            if (rows.hasStep(job, step.id())) {
                sheet.row(column -> cells.of(column, job, step));
            }
        }
    }
}
