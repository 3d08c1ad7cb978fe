package io.karve.cli.control;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.cli.command.Glossary;
import io.karve.cli.multicluster.Tour;
import io.karve.cli.selection.Clusters;
import io.karve.cli.selection.Dialogue;
import io.karve.cli.selection.Options;
import io.karve.cli.selection.PlainCommand;
import io.karve.cli.table.Export;
import io.karve.cli.table.TimeFormat;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.SiteEdit;
import io.karve.protocol.link.CallException;
import java.io.IOException;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;

/** Shows and changes jobs, nodes and partitions. */
public final class Scontrol extends PlainCommand {
    private static final Flag ONE_LINE = Flag.of("-o, --oneliner", "a line for each job, node or partition");
    private static final Flag DETAILS =
            Flag.of("-d, --details", "add a job's cores and GPUs on each node, and a node's GPUs in use");
    private static final Flag QUIET = Flag.of("-Q, --quiet", "do not say that there is nothing to show");
    private static final Flag FUTURE = Flag.of("-F, --future", "include nodes in the state FUTURE; none ever is");

    private static final Options OPTIONS = new Options(
            """
            scontrol [OPTION...] show job|step|node|partition|reservation|licenses|topology [NAME]
                   scontrol show hostnames|hostlist|hostlistsorted [LIST]
                   scontrol show config
                   scontrol hold|release|requeue|requeuehold|suspend|resume JOB...|Name=NAME
                   scontrol checkpoint [create|requeue] JOB...|Name=NAME
            scontrol update JobId=JOB KEY=VALUE...
                   scontrol update NodeName=LIST State=DRAIN|DOWN|RESUME|UNDRAIN [Reason=TEXT]
                   scontrol create|update|delete PartitionName=NAME [KEY=VALUE...]
                     with State, Default, Nodes, PriorityTier, MaxTime, DefaultTime, MinNodes, MaxNodes, MaxCPUsPerNode,
                     MaxMemPerNode, DefMemPerCPU, AllowGroups, AllowAccounts, AllowQos, PreemptMode or GraceTime
                   scontrol create|update|delete ReservationName=NAME [KEY=VALUE...]
                   scontrol reboot [ASAP] [nextstate=RESUME|DOWN] [reason=TEXT] ALL|LIST
                   scontrol cancel_reboot ALL|LIST
                   scontrol power up|down [asap] ALL|LIST
                   scontrol show nodehistory [LIST]
                   scontrol write batch_script JOB [FILE|-]
                   scontrol ping|completing|wait_job JOB
            With no command it reads commands from standard input.""",
            Map.of(
                    "SCONTROL_ALL",
                    Clusters.HIDDEN_TOO,
                    "SCONTROL_FEDERATION",
                    Clusters.FEDERATION,
                    "SCONTROL_FUTURE",
                    FUTURE,
                    "SCONTROL_LOCAL",
                    Clusters.LOCAL,
                    "SCONTROL_SIBLING",
                    Clusters.SIBLING,
                    Clusters.VARIABLE,
                    Clusters.NAMED),
            ONE_LINE,
            DETAILS,
            QUIET,
            Flag.of("-v, --verbose", "say all that there is to say, as by default"),
            Clusters.HIDDEN_TOO,
            Clusters.HIDE,
            FUTURE,
            Clusters.NAMED,
            Clusters.FEDERATION,
            Clusters.LOCAL,
            Clusters.SIBLING,
            Flag.refused("-u, --uid=UID", "a change is made as whoever calls; use sudo -u"),
            Export.JSON_FLAG,
            Export.CSV_FLAG,
            Export.YAML_FLAG);

    public Scontrol() {
        super(OPTIONS);
    }

    @Override
    public List<Glossary> glossaries() {
        return List.of(
                variables("SLURM_JOB_NODELIST", TimeFormat.VARIABLE),
                Keywords.commands(),
                Keywords.entities(),
                JobUpdate.glossary(),
                Keywords.ofNodes(),
                Keywords.ofNodeStates(),
                Keywords.ofPartitions(),
                Keywords.ofReservations());
    }

    @Override
    protected int perform(CommandLine line, Caller caller, Gateway gateway) throws IOException, InterruptedException {
        var cluster = new AtomicReference<>(
                Clusters.tour("scontrol", line, caller, gateway).only());
        var manner = new AtomicReference<>(
                new Manner(line.has(ONE_LINE), line.has(DETAILS), line.has(QUIET), Export.of(line)));
        Dialogue.Step step = words -> {
            String given = words.getFirst();
            String keyword = Keywords.commands()
                    .find(given)
                    .filter(_ -> given.length() > 1)
                    .orElseThrow(() -> new InvalidInputException("invalid keyword: " + given + "; see --help"));
            if (keyword.equals("cluster")) {
                List<String> named = words.stream().skip(1).toList();
                cluster.set(Tour.of("scontrol", named, caller, gateway).only());
                return 0;
            }
            return perform(
                    keyword,
                    words.subList(1, words.size()),
                    manner.updateAndGet(before -> before.after(keyword)),
                    caller,
                    cluster.get());
        };
        return line.operands().isEmpty() ? Dialogue.run("scontrol", caller, step) : step.run(line.operands());
    }

    private int perform(String keyword, List<String> rest, Manner manner, Caller caller, Gateway gateway)
            throws IOException, InterruptedException {
        if (manner.export().isPresent() && !keyword.equals("show")) {
            throw new InvalidInputException("--json and --csv go only with show");
        }
        var jobs = new JobActions(caller, gateway);
        return switch (keyword) {
            case "show" -> new Show(caller, gateway, new Paragraphs(caller, manner)).run(rest);
            case "hold" -> jobs.change(GatewayCall.JobChange.HOLD, rest);
            case "uhold", "holdu" -> jobs.change(GatewayCall.JobChange.USER_HOLD, rest);
            case "release" -> jobs.change(GatewayCall.JobChange.RELEASE, rest);
            case "requeue" -> jobs.change(GatewayCall.JobChange.REQUEUE, rest);
            case "requeuehold" -> jobs.change(GatewayCall.JobChange.REQUEUE_HOLD, rest);
            case "suspend" -> jobs.change(GatewayCall.JobChange.SUSPEND, rest);
            case "resume" -> jobs.change(GatewayCall.JobChange.RESUME, rest);
            case "checkpoint" -> jobs.checkpoint(rest);
            case "update" -> update(rest, caller, gateway);
            case "create" -> create(rest, caller, gateway);
            case "delete" ->
                done(
                        PartitionUpdate.isMeant(rest)
                                ? PartitionUpdate.parse(SiteEdit.Verb.DELETE, rest)
                                : ReservationWords.delete(rest, ZonedDateTime.now(caller.zone())),
                        gateway);
            case "reboot", "reboot_nodes" -> done(NodeReboot.parse(rest, gateway), gateway);
            case "cancel_reboot" -> done(NodeReboot.cancel(rest, gateway), gateway);
            case "power" -> {
                NodeUpdate.power(rest, gateway).forEach(gateway::call);
                yield 0;
            }
            case "write" -> jobs.writeScript(rest);
            case "wait_job" -> jobs.awaitNodes(rest);
            case "completing" -> jobs.printCompleting();
            case "ping" -> ping(caller, gateway);
            // The operator has taken in each change already, so it only has to be there.
            case "reconfigure" -> done(new GatewayCall.WhoAmI(), gateway);

            case "help", "version" -> run(List.of("--" + keyword), caller, gateway);
            default -> {
                if (!rest.isEmpty()) {
                    throw new InvalidInputException("too many arguments for keyword " + keyword);
                }
                yield 0;
            }
        };
    }

    private static int update(List<String> words, Caller caller, Gateway gateway) {
        var now = ZonedDateTime.now(caller.zone());
        if (JobUpdate.isMeant(words)) {
            return new JobActions(caller, gateway).update(JobUpdate.parse(words, now));
        }
        if (ReservationWords.isMeant(words)) {
            gateway.call(ReservationWords.update(words, now));
            caller.out().println("Reservation updated.");
        } else if (PartitionUpdate.isMeant(words)) {
            gateway.call(PartitionUpdate.parse(SiteEdit.Verb.MODIFY, words));
        } else {
            NodeUpdate.parse(words, gateway).forEach(gateway::call);
        }
        return 0;
    }

    private static int create(List<String> words, Caller caller, Gateway gateway) {
        if (PartitionUpdate.isMeant(words)) {
            return done(PartitionUpdate.parse(SiteEdit.Verb.ADD, words), gateway);
        }
        String name = gateway.call(ReservationWords.create(words, ZonedDateTime.now(caller.zone())))
                .name();
        caller.out().println("Reservation created: " + name);
        return 0;
    }

    private static int done(GatewayCall<?> call, Gateway gateway) {
        gateway.call(call);
        return 0;
    }

    private static int ping(Caller caller, Gateway gateway) {
        try {
            gateway.call(new GatewayCall.WhoAmI());
        } catch (CallException e) {
            if (e.kind() == CallException.Kind.UNAVAILABLE) {
                caller.out().println("Slurmctld(primary) at karve-gateway is DOWN");
            }
            throw e;
        }
        caller.out().println("Slurmctld(primary) at karve-gateway is UP");
        return 0;
    }
}
