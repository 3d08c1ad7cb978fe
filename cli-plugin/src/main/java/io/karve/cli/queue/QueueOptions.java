package io.karve.cli.queue;

import static java.util.Map.entry;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.cli.selection.Clusters;
import io.karve.cli.selection.Lists;
import io.karve.cli.selection.Me;
import io.karve.cli.selection.Options;
import io.karve.cli.selection.PartNames;
import io.karve.cli.selection.Rounds;
import io.karve.cli.table.Export;
import io.karve.core.job.Phase;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.value.Licenses;
import io.karve.protocol.gateway.JobFilter;
import io.karve.protocol.gateway.JobView;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** squeue's options, and the jobs that they select. */
final class QueueOptions {
    static final Flag JOBS = Flag.of("-j, --jobs, --job=LIST", "only these jobs");
    static final Flag LICENSES = Flag.of("-L, --licenses=LIST", "only jobs that ask for one of these licences");
    static final Flag STATES = Flag.of("-t, --states, --state=LIST", "only these states, or all; by default PD,R,S,CG");
    static final Flag STEPS =
            Flag.of("-s, --steps[=LIST]", "running steps in place of jobs: all, or those named as JOB.STEP");
    static final Flag SORT = Flag.of("-S, --sort=LIST", "letters to sort by; by default P,t,-p");
    static final Flag TASKS = Flag.of("-r, --array", "a line for each waiting task of an array");
    static final Flag EACH_PARTITION = Flag.of("-P, --priority", "a line for each partition in which a job waits");
    static final Flag NO_CONVERT = Flag.of("--noconvert", "print memory in megabytes");
    static final Flag FIELDS = Flag.of("--helpformat, --helpFormat", "list the letters and names of columns");
    static final Flag STATE_NAMES = Flag.of("--helpstate", "list the states");

    private static final Flag ACCOUNT = Flag.of("-A, --account=LIST", "only jobs of these accounts");
    private static final Flag RESERVATION = Flag.of("-R, --reservation=NAME", "only jobs of this reservation");
    private static final Flag QOS = Flag.of("-q, --qos=LIST", "only jobs with these QOS");
    private static final Flag NAME = Flag.of("-n, --name=LIST", "only jobs with these names");
    private static final Flag PARTITION =
            Flag.of("-p, --partition, --partitions=LIST", "only jobs in these partitions");
    private static final Flag USER = Flag.of("-u, --user, --users=LIST", "only jobs of these users or uids");
    private static final Flag ME = Flag.of("--me", "only your jobs");
    private static final Flag NOT_ME = Flag.of("--notme", "only others' jobs");
    private static final Flag NODES = Flag.of("-w, --nodelist, --nodes=LIST", "only jobs on these nodes");
    private static final Flag UNIQUE =
            Flag.of("--array-unique", "a line for waiting tasks that stand alike, as always");

    static final Options ALL = new Options(
            "squeue [OPTION...]",
            Map.ofEntries(
                    entry("SQUEUE_ACCOUNT", ACCOUNT),
                    entry("SQUEUE_ALL", Clusters.HIDDEN_TOO),
                    entry("SQUEUE_ARRAY", TASKS),
                    entry("SQUEUE_ARRAY_UNIQUE", UNIQUE),
                    entry("SQUEUE_FEDERATION", Clusters.FEDERATION),
                    entry("SQUEUE_LICENSES", LICENSES),
                    entry("SQUEUE_LOCAL", Clusters.LOCAL),
                    entry("SQUEUE_NAMES", NAME),
                    entry("SQUEUE_PARTITION", PARTITION),
                    entry("SQUEUE_PRIORITY", EACH_PARTITION),
                    entry("SQUEUE_QOS", QOS),
                    entry("SQUEUE_SIBLING", Clusters.SIBLING),
                    entry("SQUEUE_SORT", SORT),
                    entry("SQUEUE_STATES", STATES),
                    entry("SQUEUE_USERS", USER),
                    entry(Clusters.VARIABLE, Clusters.NAMED)),
            ACCOUNT,
            JOBS,
            NAME,
            PARTITION,
            STATES,
            USER,
            ME,
            NOT_ME,
            NODES,
            QOS,
            RESERVATION,
            LICENSES,
            STEPS,
            Rounds.NO_HEADER,
            QueueFormats.LONG,
            QueueFormats.START,
            QueueFormats.ONLY_STATE,
            QueueFormats.LETTERS,
            QueueFormats.NAMES,
            SORT,
            NO_CONVERT,
            TASKS,
            UNIQUE,
            EACH_PARTITION,
            Flag.of("--expand-patterns", "fill in the patterns of file names, as always"),
            Rounds.ITERATE,
            Rounds.VERBOSE,
            Clusters.HIDDEN_TOO,
            Clusters.HIDE,
            Clusters.NAMED,
            Clusters.FEDERATION,
            Clusters.LOCAL,
            Clusters.SIBLING,
            FIELDS,
            STATE_NAMES,
            Export.JSON_FLAG,
            Export.CSV_FLAG,
            Export.YAML_FLAG);

    private QueueOptions() {}

    static JobFilter filter(CommandLine line, List<Phase> phases, Caller caller, Gateway gateway) {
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
                .naming(PartNames.in(line.all(JOBS)).jobs());
    }

    /** What the gateway's filter cannot say. */
    static Predicate<JobView> narrowing(CommandLine line, Caller caller, Gateway gateway) {
        List<String> licenses = Lists.words(line, LICENSES);
        long excluded = line.has(NOT_ME) ? Long.parseLong(Me.uid(caller, gateway)) : -1;
        return job -> job.owner().uid() != excluded
                && (licenses.isEmpty()
                        || Optional.ofNullable(job.options().get(Field.LICENSES.name()))
                                .map(Licenses::parse)
                                .filter(asked -> licenses.stream().anyMatch(asked.counts()::containsKey))
                                .isPresent());
    }

    /** Under {@code --priority}, a waiting job once for each of its partitions. */
    static Stream<JobView> lines(CommandLine line, JobView job) {
        List<String> only = Lists.words(line, PARTITION);
        return Stream.of(job.partition().split(",", -1))
                .filter(name -> only.isEmpty() || only.contains(name))
                .map(job::in);
    }
}
