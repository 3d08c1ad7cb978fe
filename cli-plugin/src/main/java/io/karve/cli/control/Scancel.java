package io.karve.cli.control;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.cli.command.Glossary;
import io.karve.cli.command.RetryKey;
import io.karve.cli.selection.Clusters;
import io.karve.cli.selection.Dialogue;
import io.karve.cli.selection.JobStates;
import io.karve.cli.selection.Lists;
import io.karve.cli.selection.Me;
import io.karve.cli.selection.Options;
import io.karve.cli.selection.PlainCommand;
import io.karve.core.job.Phase;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.value.Controls;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.JobName;
import io.karve.jobspec.value.Signal;
import io.karve.protocol.gateway.ArrayViews;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobFilter;
import io.karve.protocol.gateway.JobView;
import io.karve.protocol.keeper.SignalTarget;
import io.karve.protocol.link.CallException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Cancels jobs, or signals their processes. */
public final class Scancel extends PlainCommand {
    /** The low byte of Slurm's error number for a denied access. */
    private static final int DENIED = 210;

    private static final Flag ACCOUNT = Flag.of("-A, --account=LIST", "only jobs of these accounts");
    private static final Flag RESERVATION = Flag.of("-R, --reservation=NAME", "only jobs of this reservation");
    private static final Flag QOS = Flag.of("-q, --qos=LIST", "only jobs with these QOS");
    private static final Flag NAME = Flag.of("-n, --name, --jobname=NAME", "only jobs with this name");
    private static final Flag PARTITION = Flag.of("-p, --partition=LIST", "only jobs in these partitions");
    private static final Flag STATE = Flag.of("-t, --state=STATE", "only PENDING or RUNNING jobs");
    private static final Flag USER = Flag.of("-u, --user=LIST", "only jobs of these users or uids");
    private static final Flag ME = Flag.of("--me", "only your jobs");
    private static final Flag NODES = Flag.of("-w, --nodelist=LIST", "only jobs on these nodes");
    private static final Flag VERBOSE = Flag.of("-v, --verbose", "name each job, and report ids that are not known");
    private static final Flag QUIET = Flag.of("-Q, --quiet", "do not report them, as by default");
    private static final Flag SIGNAL = Flag.of("-s, --signal=NAME", "send this to the job's steps, and cancel nothing");
    private static final Flag BATCH = Flag.of("-b, --batch", "signal only the script's shell");
    private static final Flag FULL = Flag.of("-f, --full", "signal the script and its children as well as the steps");

    private static final Flag ASK = Flag.of("-i, --interactive", "ask before each job");
    private static final Flag WCKEY = Flag.of("--wckey=KEY", "only jobs with this key");
    private static final Flag BY_CONTROLLER = Flag.of("--ctld", "send it through the operator, as always");
    private static final Flag HURRY = Flag.of("-H, --hurry", "stage out no burst buffer; there are none");

    private static final Options OPTIONS = new Options(
            "scancel [OPTION...] [JOB[.STEP]...]",
            Map.ofEntries(
                    Map.entry("SCANCEL_ACCOUNT", ACCOUNT),
                    Map.entry("SCANCEL_BATCH", BATCH),
                    Map.entry("SCANCEL_CTLD", BY_CONTROLLER),
                    Map.entry("SCANCEL_FULL", FULL),
                    Map.entry("SCANCEL_HURRY", HURRY),
                    Map.entry("SCANCEL_INTERACTIVE", ASK),
                    Map.entry("SCANCEL_NAME", NAME),
                    Map.entry("SCANCEL_PARTITION", PARTITION),
                    Map.entry("SCANCEL_QOS", QOS),
                    Map.entry("SCANCEL_STATE", STATE),
                    Map.entry("SCANCEL_USER", USER),
                    Map.entry("SCANCEL_VERBOSE", VERBOSE),
                    Map.entry("SCANCEL_WCKEY", WCKEY),
                    Map.entry(Clusters.VARIABLE, Clusters.NAMED)),
            ACCOUNT,
            NAME,
            PARTITION,
            STATE,
            USER,
            ME,
            NODES,
            QOS,
            RESERVATION,
            WCKEY,
            VERBOSE,
            QUIET,
            SIGNAL,
            BATCH,
            FULL,
            ASK,
            Clusters.NAMED,
            BY_CONTROLLER,
            HURRY,
            Flag.of("-c, --cron", "cancel jobs of scrontab too, as by default; their entries stay"),
            Flag.refused("--sibling=CLUSTER", "there is no federation, so no job has a sibling"),
            Flag.refused("--admin-comment=TEXT", "a job has one comment; set it first, with scontrol update"));

    public Scancel() {
        super(OPTIONS);
    }

    @Override
    public List<Glossary> glossaries() {
        return List.of(variables());
    }

    @Override
    protected int perform(CommandLine line, Caller caller, Gateway gateway) throws IOException {
        if (line.operands().isEmpty()
                && Stream.of(ACCOUNT, QOS, RESERVATION, NAME, PARTITION, STATE, USER, ME, NODES, WCKEY)
                        .noneMatch(line::has)) {
            throw new InvalidInputException("No job identification provided; give job ids, or a filter such as --me");
        }
        return Clusters.tour("scancel", line, caller, gateway).run(cluster -> cancel(line, caller, cluster.gateway()));
    }

    private static int cancel(CommandLine line, Caller caller, Gateway gateway) throws IOException {
        List<Phase> phases = line.last(STATE, JobStates::parse).orElse(List.of());
        var filter = new JobFilter(
                        List.of(),
                        line.has(ME) ? List.of(Me.uid(caller, gateway)) : Lists.words(line, USER),
                        line.last(NAME).stream().toList(),
                        Lists.words(line, PARTITION),
                        Lists.words(line, ACCOUNT),
                        phases,
                        Lists.nodes(line, NODES))
                .withQos(Lists.words(line, QOS))
                .inReservations(Lists.words(line, RESERVATION));
        Signalled named = Signalled.parse(line.operands());
        int signal = line.last(SIGNAL, Signal::parse).orElse(Signal.KILL.number());
        if (line.has(STATE) && phases.isEmpty()) {
            return 0;
        }

        if (line.has(ASK) || line.has(WCKEY)) {
            named = chosen(named, filter, line, caller, gateway);
            if (named.whole().isEmpty() && named.bySteps().isEmpty()) {
                return 0;
            }
        }
        var calls = new ArrayList<GatewayCall<GatewayCall.Changed>>();
        if (!named.whole().isEmpty() || named.bySteps().isEmpty()) {
            JobFilter jobs = filter.naming(named.whole());
            boolean cancels = signal == Signal.KILL.number() && !(line.has(SIGNAL) && line.has(BATCH));
            calls.add(
                    cancels
                            ? new GatewayCall.ChangeJobs(RetryKey.next(), jobs, GatewayCall.JobChange.CANCEL)
                            : new GatewayCall.SignalJobs(RetryKey.next(), jobs, signal, SignalTarget.of(scope(line))));
        }
        named.bySteps()
                .forEach((step, jobs) ->
                        calls.add(new GatewayCall.SignalJobs(RetryKey.next(), filter.naming(jobs), signal, step)));
        return calls.stream()
                .mapToInt(call -> send(call, line, caller, gateway))
                .max()
                .orElse(0);
    }

    /** Those that have the key, and that the caller agrees to. */
    private static Signalled chosen(Signalled named, JobFilter filter, CommandLine line, Caller caller, Gateway gateway)
            throws IOException {
        var bySteps = new LinkedHashMap<SignalTarget, List<JobName>>();
        for (var step : named.bySteps().entrySet()) {
            bySteps.put(
                    step.getKey(), chosen(filter.naming(step.getValue()), "Signal a step of", line, caller, gateway));
        }
        bySteps.values().removeIf(List::isEmpty);
        boolean onlySteps = named.whole().isEmpty() && !named.bySteps().isEmpty();
        return new Signalled(
                onlySteps
                        ? List.of()
                        : chosen(
                                filter.naming(named.whole()),
                                line.has(SIGNAL) ? "Signal" : "Cancel",
                                line,
                                caller,
                                gateway),
                bySteps);
    }

    private static List<JobName> chosen(JobFilter filter, String verb, CommandLine line, Caller caller, Gateway gateway)
            throws IOException {
        GatewayCall.Identity me = gateway.call(new GatewayCall.WhoAmI());
        var chosen = new ArrayList<JobName>();
        for (JobView job : gateway.jobs(filter)) {
            String name = ArrayViews.nameOf(job).replaceFirst("%\\d+", "");
            if (!job.phase().isFinal()
                    && (me.admin()
                            || !filter.ids().isEmpty()
                            || Me.uid(me).equals(Long.toString(job.owner().uid())))
                    && line.last(WCKEY)
                            .map(key -> key.equals(job.options().get(Field.WCKEY.name())))
                            .orElse(true)
                    && (!line.has(ASK)
                            || Dialogue.agrees(
                                    caller,
                                    Controls.masked(verb + " job_id=" + name + " name=" + job.name() + " partition="
                                            + job.partition() + " [y/n]? ")))) {
                chosen.add(JobName.parse(name));
            }
        }
        return chosen;
    }

    private static SignalTarget.Scope scope(CommandLine line) {
        if (line.has(FULL)) {
            return SignalTarget.Scope.ALL;
        }
        return line.has(BATCH) ? SignalTarget.Scope.SHELL : SignalTarget.Scope.STEPS;
    }

    /** A job that is gone needs no cancelling, but a signal that reached nobody is a failure. */
    private static int send(GatewayCall<GatewayCall.Changed> call, CommandLine line, Caller caller, Gateway gateway) {
        int status = 0;
        if (line.has(VERBOSE) && call instanceof GatewayCall.ChangeJobs cancel) {
            cancel.filter().ids().forEach(id -> caller.err().println("scancel: Terminating job " + id));
        }
        for (GatewayCall.Unchanged failure : gateway.call(call).failures()) {
            CallException.Kind kind = failure.problem().kind();
            boolean counts = kind != CallException.Kind.NOT_FOUND || call instanceof GatewayCall.SignalJobs;
            if (counts) {
                status = Math.max(status, kind == CallException.Kind.FORBIDDEN ? DENIED : 1);
            }
            if (counts || (line.has(VERBOSE) && !line.has(QUIET))) {
                caller.err()
                        .println("scancel: error: Kill job error on job id " + failure.id() + ": "
                                + Controls.masked(failure.problem().message()));
            }
        }
        return status;
    }
}
