package io.karve.cli.pbs;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.cli.nodes.NodeState;
import io.karve.core.job.Phase;
import io.karve.core.job.Usage;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.flags.FlagParser;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.Memory;
import io.karve.protocol.gateway.ClusterView;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobFilter;
import io.karve.protocol.gateway.JobView;
import java.io.IOException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Shows nodes, and takes them out of service and back. */
public final class Pbsnodes extends PbsCommand {
    private static final Flag ALL = Flag.of("-a", "Show all nodes, as when none is named");
    private static final Flag VNODES = Flag.of("-v", "Show vnodes, of which each node is one");
    private static final Flag TROUBLED = Flag.of("-l", "List the nodes that are down or offline");
    private static final Flag SUMMARY = Flag.of("-S", "One line for each node, with what is free and its jobs");
    private static final Flag JOBS = Flag.of("-j", "The same as -S");
    private static final Flag OFFLINE = Flag.of("-o", "Drain the named nodes; for admins");
    private static final Flag CLEAR = Flag.of("-r, -c", "Let them take jobs again");
    private static final Flag NOTE = Flag.of("-C, -N=TEXT", "The reason for -o");
    private static final FlagParser TABLE = table(
            ALL,
            VNODES,
            TROUBLED,
            SUMMARY,
            JOBS,
            Stanza.FORMAT,
            OFFLINE,
            CLEAR,
            NOTE,
            Flag.refused("-x", "use -F json"),
            Flag.refused("-s=SERVER", "a kubeconfig's context picks the cluster"),
            Flag.refused("-H", "sinfo -N shows a line for each node"),
            Flag.refused("-L", "names and lists of jobs are never cut; leave it out"),
            Flag.refused("-D=DELIMITER", "use -F json"),
            Flag.refused("-q", "errors are always printed; redirect them"));

    /** {@code cpusPerCore} is as its first partition counts. */
    private record Vnode(ClusterView.Node node, int cpusPerCore, List<JobView> jobs) {
        String state() {
            NodeState state = NodeState.of(node);
            boolean down = state.base() == NodeState.Base.DOWN || !state.responding();
            if (down || state.drain()) {
                return !down ? "offline" : state.drain() ? "down,offline" : "down";
            }
            return state.base() == NodeState.Base.ALLOCATED
                    ? "job-busy"
                    : state.isReserved() ? "resv-exclusive" : "free";
        }

        String comment() {
            ClusterView.Outage outage = node.outage();
            return outage == null ? "" : outage.reason();
        }

        List<String> ids() {
            return jobs.stream().map(job -> PbsJob.of(job, Usage.UNKNOWN).id()).toList();
        }
    }

    public Pbsnodes() {
        super("pbsnodes [OPTION...] [NODE...]", TABLE);
    }

    @Override
    protected int perform(CommandLine line, Caller caller, Gateway gateway) throws IOException {
        if (line.has(NOTE) && !line.has(OFFLINE)) {
            throw new InvalidInputException("a node has a comment only while it is offline; add -o");
        }
        if (line.has(OFFLINE) || line.has(CLEAR)) {
            if (line.operands().isEmpty() || line.has(OFFLINE) == line.has(CLEAR)) {
                throw new InvalidInputException("give -o or -r, and name the nodes");
            }
            gateway.call(new GatewayCall.ChangeNodes(
                    line.operands(),
                    line.has(OFFLINE) ? GatewayCall.NodeChange.DRAIN : GatewayCall.NodeChange.RESUME,
                    line.last(NOTE).orElse("offline")));
            return 0;
        }
        boolean json = Stanza.asksForJson(line);
        GatewayCall.Jobs running = gateway.call(new GatewayCall.ListJobs(
                JobFilter.ALL.inPhases(List.of(Phase.RUNNING, Phase.SUSPENDED, Phase.COMPLETING)), false));
        Map<String, Vnode> all = vnodes(gateway.call(new GatewayCall.DescribeCluster()), running.jobs());
        List<String> unknown =
                line.operands().stream().filter(name -> !all.containsKey(name)).toList();
        unknown.forEach(name -> complain("Unknown node " + name, caller));
        Stream<Vnode> shown = (line.operands().isEmpty()
                        ? all.values().stream()
                        : line.operands().stream().flatMap(name -> Stream.ofNullable(all.get(name))))
                .filter(vnode ->
                        !line.has(TROUBLED) || !NodeState.of(vnode.node()).takesJobs());
        if (json) {
            Stanza.printJson(
                    caller.out(), "nodes", shown.map(Pbsnodes::attributes).iterator(), running.now());
        } else if (line.has(TROUBLED)) {
            var grid = new Grid(":20", ":12", ":1");
            shown.forEach(
                    vnode -> grid.printRow(caller.out(), List.of(vnode.node().name(), vnode.state(), vnode.comment())));
        } else if (line.has(SUMMARY) || line.has(JOBS)) {
            printSummary(shown, caller.out());
        } else {
            shown.forEach(vnode -> attributes(vnode).print(caller.out(), "", 5));
        }
        return unknown.isEmpty() ? 0 : 1;
    }

    private static Map<String, Vnode> vnodes(ClusterView cluster, List<JobView> running) {
        var countsThreads = new HashMap<String, Boolean>();
        cluster.partitions()
                .forEach(
                        queue -> queue.nodes().forEach(node -> countsThreads.putIfAbsent(node, queue.countsThreads())));
        var jobs = new HashMap<String, List<JobView>>();
        running.forEach(job -> job.nodes()
                .forEach(node ->
                        jobs.computeIfAbsent(node, _ -> new ArrayList<>()).add(job)));
        var vnodes = new LinkedHashMap<String, Vnode>();
        for (ClusterView.Node node : cluster.nodes()) {
            vnodes.put(
                    node.name(),
                    new Vnode(
                            node,
                            countsThreads.getOrDefault(node.name(), false)
                                    ? node.hardware().threadsPerCore()
                                    : 1,
                            jobs.getOrDefault(node.name(), List.of())));
        }
        return vnodes;
    }

    private static Stanza attributes(Vnode vnode) {
        ClusterView.Node node = vnode.node();
        var stanza = new Stanza(node.name())
                .set("Mom", node.name())
                .set("ntype", "PBS")
                .set("state", vnode.state())
                .set("pcpus", node.hardware().cores().size() * vnode.cpusPerCore())
                .set("properties", String.join(",", node.features()))
                .set("jobs", vnode.jobs().isEmpty() ? null : vnode.ids())
                .set("resources_available.host", node.name());
        for (String kind : List.of("resources_available.", "resources_assigned.")) {
            ClusterView.Amount amount = kind.contains("available") ? node.offered() : node.allocated();
            stanza.set(kind + "mem", (amount.memory().megabytes() << 10) + "kb")
                    .set(kind + "ncpus", amount.cores() * vnode.cpusPerCore())
                    .set(kind + "ngpus", amount.gpus().size());
        }
        return stanza.set("comment", vnode.comment()).set("sharing", "default_shared");
    }

    private static void printSummary(Stream<Vnode> vnodes, PrintStream out) {
        var grid = new Grid(
                "vnode:15",
                "state:15",
                "njobs:.6",
                "run:.5",
                "susp:.6",
                "f/t:.14",
                "f/t:.9",
                "f/t:.7",
                "f/t:.7",
                "jobs:7");
        grid.printAbove(out, "mem", "ncpus", "nmics", "ngpus", "");
        grid.printHeader(out);
        vnodes.forEach(vnode -> {
            ClusterView.Amount all = vnode.node().offered();
            ClusterView.Amount used = vnode.node().allocated();
            long suspended = vnode.jobs().stream()
                    .filter(job -> job.phase() == Phase.SUSPENDED)
                    .count();
            var free = new Memory(
                    Math.max(0, all.memory().megabytes() - used.memory().megabytes()));
            grid.printRow(
                    out,
                    List.of(
                            vnode.node().name(),
                            vnode.state(),
                            Integer.toString(vnode.jobs().size()),
                            Long.toString(vnode.jobs().size() - suspended),
                            Long.toString(suspended),
                            JobTables.size(free) + "/" + JobTables.size(all.memory()),
                            freeOf(all.cores() * vnode.cpusPerCore(), used.cores() * vnode.cpusPerCore()),
                            "0/0",
                            freeOf(all.gpus().size(), used.gpus().size()),
                            vnode.jobs().isEmpty() ? "--" : String.join(",", vnode.ids())));
        });
    }

    private static String freeOf(int all, int used) {
        return Math.max(0, all - used) + "/" + all;
    }
}
