package io.karve.cli.accounting;

import io.karve.cli.command.Gateway;
import io.karve.cli.selection.Clusters;
import io.karve.cli.selection.Lists;
import io.karve.cli.selection.Me;
import io.karve.cli.selection.Options;
import io.karve.cli.table.Export;
import io.karve.cli.table.Layout;
import io.karve.core.job.Phase;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.Moment;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobFilter;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** sacct's options, and the records that they select. */
final class SacctOptions {
    static final Flag JOBS = Flag.of("-j, --jobs, --job=LIST", "only these jobs or steps, of any user and time");
    private static final Flag USER = Flag.of("-u, --user, --uid=LIST", "only jobs of these users or uids");
    private static final Flag ALL_USERS = Flag.of("-a, --allusers", "every user's jobs, as for admins by default");
    private static final Flag ACCOUNT = Flag.of("-A, --accounts=LIST", "only jobs of these accounts");
    private static final Flag QOS = Flag.of("-q, --qos=LIST", "only jobs with these QOS");
    private static final Flag NAME = Flag.of("--name=LIST", "only jobs with these names");
    private static final Flag PARTITION = Flag.of("-r, --partition=LIST", "only jobs in these partitions");
    private static final Flag NODES = Flag.of("-N, --nodelist=LIST", "only jobs that ran on these nodes");
    static final Flag STATE = Flag.of("-s, --state=LIST", "only jobs that were in these states in the period");
    private static final Flag FROM = Flag.of("-S, --starttime=TIME", "the period's start; by default midnight");
    private static final Flag TO = Flag.of("-E, --endtime=TIME", "the period's end; by default now");

    static final Flag NO_STEPS = Flag.of("-X, --allocations", "leave out the steps");
    static final Flag ATTEMPTS = Flag.of("-D, --duplicates", "every attempt of a requeued job");
    static final Flag TASKS = Flag.of("--array", "a line for each task of an array that has not run");
    static final Flag SCRIPTS = Flag.of("-B, --batch-script", "the scripts of the jobs of -j, while their Jobs exist");
    static final Flag VERBOSE = Flag.of("-v, --verbose", "say which period is reported on");
    static final Flag FIELDS = Flag.of("-e, --helpformat", "list the columns");
    static final Flag ALL_CLUSTERS = Flag.of("-L, --allclusters", "the same as --clusters=all");
    static final Flag TRUNCATE = Flag.of("-T, --truncate", "count only the time that lies in the period");

    static final Flag WHOLE =
            Flag.of("--whole-hetjob[=yes|no]", "all parts of a heterogeneous job of which any is selected");
    static final Options ALL = new Options(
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

    private SacctOptions() {}

    static Period period(CommandLine line, ZonedDateTime now) {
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

    static JobFilter filter(CommandLine line, List<Phase> phases, Gateway gateway) {
        return new JobFilter(
                        List.of(),
                        users(line, gateway),
                        Lists.words(line, NAME),
                        Lists.words(line, PARTITION),
                        Lists.words(line, ACCOUNT),
                        phases,
                        Lists.nodes(line, NODES))
                .withQos(Lists.words(line, QOS));
    }
}
