package io.karve.cli.queue;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.cli.jobs.Dialect;
import io.karve.cli.jobs.JobCells;
import io.karve.cli.jobs.JobColumn;
import io.karve.cli.jobs.JobOrder;
import io.karve.cli.jobs.JobValues;
import io.karve.cli.jobs.StepColumn;
import io.karve.cli.jobs.StepListing;
import io.karve.cli.selection.JobStates;
import io.karve.cli.selection.Lists;
import io.karve.cli.selection.Me;
import io.karve.cli.selection.Options;
import io.karve.cli.selection.PlainCommand;
import io.karve.cli.table.Export;
import io.karve.cli.table.Format;
import io.karve.cli.table.MemoryUnit;
import io.karve.cli.table.SortKey;
import io.karve.cli.table.Timestamps;
import io.karve.core.job.Phase;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.value.Environment;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.JobName;
import io.karve.jobspec.value.Licenses;
import io.karve.protocol.gateway.ArrayViews;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobFilter;
import io.karve.protocol.gateway.JobView;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Lists jobs. */
public final class Squeue extends PlainCommand {
    private static final Flag ACCOUNT = Flag.of("-A, --account=LIST", "only jobs of these accounts");
    private static final Flag RESERVATION = Flag.of("-R, --reservation=NAME", "only jobs of this reservation");
    private static final Flag LICENSES = Flag.of("-L, --licenses=LIST", "only jobs that ask for one of these licences");
    private static final Flag QOS = Flag.of("-q, --qos=LIST", "only jobs with these QOS");
    private static final Flag JOBS = Flag.of("-j, --jobs, --job=LIST", "only these jobs");
    private static final Flag NAME = Flag.of("-n, --name=LIST", "only jobs with these names");
    private static final Flag PARTITION =
            Flag.of("-p, --partition, --partitions=LIST", "only jobs in these partitions");
    private static final Flag STATES =
            Flag.of("-t, --states, --state=LIST", "only these states, or all; by default PD,R,CG");
    private static final Flag USER = Flag.of("-u, --user, --users=LIST", "only jobs of these users or uids");
    private static final Flag ME = Flag.of("--me", "only your jobs");
    private static final Flag NODES = Flag.of("-w, --nodelist, --nodes=LIST", "only jobs on these nodes");
    private static final Flag STEPS =
            Flag.of("-s, --steps[=LIST]", "running steps in place of jobs: all, or those named as JOB.STEP");
    private static final Flag NO_HEADER = Flag.of("-h, --noheader", "leave out the header");
    private static final Flag LONG = Flag.of("-l, --long", "add the state's full name and the time limit");
    private static final Flag START = Flag.of("--start", "when and where waiting jobs should start");
    private static final Flag ONLY_STATE = Flag.of("--only-job-state", "only the id and the state");
    private static final Flag LETTERS = Flag.of("-o, --format=FORMAT", "columns by letter, as in \"%.18i %j\"");
    private static final Flag NAMES = Flag.of("-O, --Format=FORMAT", "columns by name, as in jobid:.18,name");
    private static final Flag SORT = Flag.of("-S, --sort=LIST", "letters to sort by; by default P,t,-p");
    private static final Flag TASKS = Flag.of("-r, --array", "a line for each waiting task of an array");
    private static final Flag NO_CONVERT = Flag.of("--noconvert", "print memory in megabytes");

    private static final Options OPTIONS = new Options(
            "squeue [OPTION...]",
            Map.of(
                    "SQUEUE_ACCOUNT",
                    ACCOUNT,
                    "SQUEUE_ARRAY",
                    TASKS,
                    "SQUEUE_NAMES",
                    NAME,
                    "SQUEUE_PARTITION",
                    PARTITION,
                    "SQUEUE_STATES",
                    STATES,
                    "SQUEUE_USERS",
                    USER,
                    "SQUEUE_SORT",
                    SORT),
            ACCOUNT,
            JOBS,
            NAME,
            PARTITION,
            STATES,
            USER,
            ME,
            NODES,
            NO_HEADER,
            LONG,
            START,
            ONLY_STATE,
            LETTERS,
            NAMES,
            SORT,
            NO_CONVERT,
            Flag.of("-a, --all", "include hidden partitions; none is hidden"),
            TASKS,
            Flag.refused("-i, --iterate=SECONDS", "use watch"),
            STEPS,
            Flag.refused("-M, --clusters, --cluster=LIST", "a kubeconfig context picks the cluster"),
            QOS,
            RESERVATION,
            LICENSES,
            Export.JSON_FLAG,
            Export.CSV_FLAG,
            Export.YAML_FLAG);

    public Squeue() {
        super(OPTIONS);
    }

    @Override
    protected int perform(CommandLine line, Caller caller, Gateway gateway) {
        if (line.has(STEPS)) {
            return steps(line, caller, gateway);
        }
        Options.refuseOperands(line);
        Format<JobColumn> format = format(line, caller);
        Optional<Export> export = Export.of(line);
        List<JobColumn> columns = isWhole(line) ? JobColumn.OF_QUEUE : format.columns();
        List<SortKey<JobColumn>> keys =
                SortKey.parse(line.last(SORT).orElse(line.has(START) ? "S" : "P,t,-p"), JobColumn.ALL);
        List<JobName> ids = Lists.jobs(line.all(JOBS));
        List<Phase> phases =
                line.last(STATES, JobStates::parse).orElse(line.has(START) ? List.of(Phase.PENDING) : Phase.LIVE);
        JobFilter filter = filter(line, phases, caller, gateway);

        // One id is asked for alone, since an unknown job is an error and one that is filtered out is not.
        boolean single = ids.size() == 1;
        List<JobColumn> used = Stream.concat(columns.stream(), keys.stream().map(SortKey::column))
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
                withLicenses(Lists.words(line, LICENSES)).and(single ? filter.matcher() : _ -> true);
        var jobs = new ArrayList<>(reply.all().stream()
                .filter(job -> !phases.isEmpty() && wanted.test(job))
                .flatMap(job -> line.has(TASKS) ? ArrayViews.unfolded(job) : Stream.of(job))
                .toList());

        String cluster = columns.contains(JobColumn.CLUSTER)
                ? gateway.call(new GatewayCall.DescribeCluster()).name()
                : "";
        var cells = new JobCells(
                Dialect.SQUEUE,
                reply.now(),
                caller.zone(),
                line.has(NO_CONVERT) ? MemoryUnit.M : MemoryUnit.FITTING,
                cluster);
        SortKey.sort(jobs, keys, column -> JobOrder.by(column, cells));
        if (export.isPresent()) {
            export.get()
                    .open(caller.out(), "jobs", !line.has(NO_HEADER), columns)
                    .print(jobs, new JobValues(cells)::of);
            return 0;
        }
        if (line.has(LONG) && !line.has(NO_HEADER)) {
            caller.out().println(Timestamps.heading(reply.now(), caller.zone()));
        }
        format.print(caller.out(), !line.has(NO_HEADER), jobs, cells::text);
        return 0;
    }

    private static Predicate<JobView> withLicenses(List<String> names) {
        return job -> names.isEmpty()
                || Optional.ofNullable(job.options().get(Field.LICENSES.name()))
                        .map(Licenses::parse)
                        .filter(asked -> names.stream().anyMatch(asked.counts()::containsKey))
                        .isPresent();
    }

    private static JobFilter filter(CommandLine line, List<Phase> phases, Caller caller, Gateway gateway) {
        List<String> users = line.has(ME) ? List.of(Me.uid(caller, gateway)) : Lists.words(line, USER);
        return new JobFilter(
                        List.of(),
                        users,
                        Lists.words(line, NAME),
                        Lists.words(line, PARTITION),
                        Lists.words(line, ACCOUNT),
                        phases,
                        Lists.nodes(line, NODES))
                .withQos(Lists.words(line, QOS))
                .inReservations(Lists.words(line, RESERVATION))
                .naming(Lists.jobs(line.all(JOBS)));
    }

    private static int steps(CommandLine line, Caller caller, Gateway gateway) {
        for (Flag flag : List.of(START, ONLY_STATE, SORT, LICENSES)) {
            if (line.has(flag)) {
                throw new InvalidInputException(flag.name() + " does not go with --steps; leave one out");
            }
        }
        Format<StepColumn> format = Format.of(line.last(LETTERS), line.last(NAMES), StepColumn.ALL)
                .orElse(Format.ofLetters("%.15i %.8j %.9P %.8u %.9M %N", StepColumn.ALL));
        List<String> named = Lists.jobItems(Stream.concat(line.all(STEPS).stream(), line.operands().stream())
                .filter(list -> !list.isEmpty())
                .toList());
        List<Phase> phases = line.last(STATES, JobStates::parse).orElse(Phase.LIVE);
        Optional<Export> export = Export.of(line);
        var steps = new StepListing(filter(line, phases, caller, gateway), named, caller, gateway);
        if (export.isPresent()) {
            steps.export(export.get()
                    .open(
                            caller.out(),
                            "steps",
                            !line.has(NO_HEADER),
                            isWhole(line) ? StepColumn.ALL : format.columns()));
        } else {
            steps.print(caller.out(), !line.has(NO_HEADER), format);
        }
        return 0;
    }

    private static Format<JobColumn> format(CommandLine line, Caller caller) {
        Optional<Format<JobColumn>> asked = Format.of(line.last(LETTERS), line.last(NAMES), JobColumn.ALL);
        if (asked.isPresent()) {
            return asked.get();
        }
        if (line.has(START)) {
            return letters("%.18i %.9P %.8j %.8u %.2t %.19S %.6D %20Y %R");
        }
        if (line.has(LONG)) {
            return letters("%.18i %.9P %.8j %.8u %.8T %.10M %.9l %.6D %R");
        }
        if (line.has(ONLY_STATE)) {
            return letters("%.18i %.2t");
        }
        Environment variables = caller.environment();
        return Format.of(variables.get("SQUEUE_FORMAT"), variables.get("SQUEUE_FORMAT2"), JobColumn.ALL)
                .orElse(letters("%.18i %.9P %.8j %.8u %.2t %.10M %.6D %R"));
    }

    private static boolean isWhole(CommandLine line) {
        return Export.isWhole(line, LETTERS, NAMES, ONLY_STATE);
    }

    private static Format<JobColumn> letters(String format) {
        return Format.ofLetters(format, JobColumn.ALL);
    }
}
