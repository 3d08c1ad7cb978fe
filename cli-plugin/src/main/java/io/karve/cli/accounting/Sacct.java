package io.karve.cli.accounting;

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
import io.karve.cli.selection.Me;
import io.karve.cli.selection.Options;
import io.karve.cli.selection.PlainCommand;
import io.karve.cli.selection.Tasks;
import io.karve.cli.table.Export;
import io.karve.cli.table.Layout;
import io.karve.cli.table.Report;
import io.karve.cli.table.ReportColumn;
import io.karve.cli.table.Sheet;
import io.karve.cli.table.TimeFormat;
import io.karve.cli.table.Vacant;
import io.karve.core.job.Phase;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.JobName;
import io.karve.jobspec.value.Moment;
import io.karve.protocol.gateway.ArrayViews;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobFilter;
import io.karve.protocol.gateway.JobRecord;
import io.karve.protocol.gateway.JobView;
import io.karve.protocol.gateway.PartViews;
import java.io.IOException;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Lists past and present jobs with their steps. */
public final class Sacct extends PlainCommand {
    private static final Flag JOBS =
            Flag.of("-j, --jobs, --job=LIST", "only these jobs or steps, of any user and time");
    private static final Flag USER = Flag.of("-u, --user, --uid=LIST", "only jobs of these users or uids");
    private static final Flag ALL_USERS = Flag.of("-a, --allusers", "every user's jobs, as for admins by default");
    private static final Flag ACCOUNT = Flag.of("-A, --accounts=LIST", "only jobs of these accounts");
    private static final Flag QOS = Flag.of("-q, --qos=LIST", "only jobs with these QOS");
    private static final Flag NAME = Flag.of("--name=LIST", "only jobs with these names");
    private static final Flag PARTITION = Flag.of("-r, --partition=LIST", "only jobs in these partitions");
    private static final Flag NODES = Flag.of("-N, --nodelist=LIST", "only jobs that ran on these nodes");
    private static final Flag STATE = Flag.of("-s, --state=LIST", "only jobs that were in these states in the period");
    private static final Flag FROM = Flag.of("-S, --starttime=TIME", "the period's start; by default midnight");
    private static final Flag TO = Flag.of("-E, --endtime=TIME", "the period's end; by default now");

    private static final Flag NO_STEPS = Flag.of("-X, --allocations", "leave out the steps");
    private static final Flag ATTEMPTS = Flag.of("-D, --duplicates", "every attempt of a requeued job");
    private static final Flag TASKS = Flag.of("--array", "a line for each task of an array that has not run");
    private static final Flag SCRIPTS =
            Flag.of("-B, --batch-script", "the scripts of the jobs of -j, while their Jobs exist");
    private static final Flag VERBOSE = Flag.of("-v, --verbose", "say which period is reported on");
    private static final Flag FIELDS = Flag.of("-e, --helpformat", "list the columns");
    private static final Flag ALL_CLUSTERS = Flag.of("-L, --allclusters", "the same as --clusters=all");
    private static final Flag TRUNCATE = Flag.of("-T, --truncate", "count only the time that lies in the period");

    private static final Flag WHOLE =
            Flag.of("--whole-hetjob[=yes|no]", "all parts of a heterogeneous job of which any is selected");
    private static final Options OPTIONS = new Options(
            "sacct [OPTION...]",
            Map.of(
                    "SACCT_FEDERATION",
                    Clusters.FEDERATION,
                    "SACCT_LOCAL",
                    Clusters.LOCAL,
                    Clusters.VARIABLE,
                    Clusters.NAMED),
            JOBS,
            USER,
            ALL_USERS,
            ACCOUNT,
            NAME,
            PARTITION,
            NODES,
            STATE,
            FROM,
            TO,
            QOS,
            RecordFilters.GROUPS,
            RecordFilters.NODE_COUNT,
            RecordFilters.CPU_COUNT,
            RecordFilters.LEAST_LIMIT,
            RecordFilters.MOST_LIMIT,
            RecordFilters.CONSTRAINTS,
            RecordFilters.REASONS,
            RecordFilters.WCKEYS,
            NO_STEPS,
            ATTEMPTS,
            TASKS,
            RecordFormats.FORMAT,
            RecordFormats.BRIEF,
            RecordFormats.LONG,
            FIELDS,
            Layout.NO_HEADER,
            Layout.PARSABLE,
            Layout.PARSABLE2,
            Layout.DELIMITER,
            RecordCells.UNITS,
            RecordCells.NO_CONVERT,
            ALL_CLUSTERS,
            Clusters.NAMED,
            Clusters.FEDERATION,
            Clusters.LOCAL,
            TRUNCATE,
            SCRIPTS,
            VERBOSE,
            Flag.of("--expand-patterns", "fill in the patterns of file names, as always"),
            Flag.of("--use-local-uid", "show uids as the hosts know them, as always"),
            WHOLE,
            Flag.refused("-x, --associations=LIST", "associations have no ids; select with --accounts and --user"),
            Flag.refused("-F, --flags=LIST", "there is one scheduler, so no flag records which one started a job"),
            Flag.refused("-c, --completion", "there is no completion log beside the records; leave it out"),
            Flag.refused("-f, --file=FILE", "there is no completion log beside the records; leave it out"),
            Flag.refused("--env-vars", "a job's environment is not recorded; print it in the script, with env"),
            Export.JSON_FLAG,
            Export.CSV_FLAG,
            Export.YAML_FLAG);

    private final InstantSource clock;

    public Sacct(InstantSource clock) {
        super(OPTIONS);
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
        Period period = period(line, clock.instant().atZone(caller.zone()));
        String cluster = report.columns().contains(JobColumn.CLUSTER) ? stop.name() : "";
        if (line.has(VERBOSE)) {
            caller.err()
                    .println("sacct: jobs from " + Objects.toString(period.from(), "the first") + " to "
                            + Objects.toString(period.to(), "now"));
        }
        // The gateway knows only a job's last state, so whether it waited or ran in the period is worked out here.
        List<Phase> ends = states.filter(phases -> phases.stream().allMatch(Phase::isFinal))
                .orElse(List.of());
        var filter = new JobFilter(
                        List.of(),
                        users(line, gateway),
                        Lists.words(line, NAME),
                        Lists.words(line, PARTITION),
                        Lists.words(line, ACCOUNT),
                        ends,
                        Lists.nodes(line, NODES))
                .withQos(Lists.words(line, QOS))
                .naming(rows.named());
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

    private static Period period(CommandLine line, ZonedDateTime now) {
        Optional<Instant> from = line.last(FROM, text -> Moment.parse(text).at(now));
        // "now" is left to the gateway, whose clock may be ahead of this one.
        Optional<Instant> to =
                line.last(TO, text -> Moment.parse(text).at(now)).filter(end -> !end.equals(now.toInstant()));
        if (from.isPresent() && to.isPresent() && from.get().isAfter(to.get())) {
            throw new InvalidInputException("the start time is after the end time");
        }
        Instant midnight = to.map(end -> end.atZone(now.getZone()))
                .orElse(now)
                .toLocalDate()
                .atStartOfDay(now.getZone())
                .toInstant();
        return new Period(
                from.orElse(line.has(JOBS) ? null : midnight), to.orElse(null), from.isPresent() || to.isPresent());
    }

    private static List<String> users(CommandLine line, Gateway gateway) {
        if (line.has(ALL_USERS)) {
            return List.of();
        }
        if (line.has(USER) || line.has(JOBS)) {
            return Lists.words(line, USER);
        }
        GatewayCall.Identity me = gateway.call(new GatewayCall.WhoAmI());
        return me.admin() ? List.of() : List.of(Me.uid(me));
    }
}
