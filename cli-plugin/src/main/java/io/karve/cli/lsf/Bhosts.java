package io.karve.cli.lsf;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.cli.nodes.NodeState;
import io.karve.core.job.Phase;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.protocol.gateway.ClusterView;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobFilter;
import io.karve.protocol.gateway.JobView;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Lists the nodes, with a slot for each core. */
public final class Bhosts extends LsfCommand {
    private record Host(ClusterView.Node node, int suspended) {}

    private static final String USUAL = "host_name: status: jl/u:- max:- njobs:- run:- ssusp:- ususp:- rsv:-";

    public Bhosts() {
        super(
                "bhosts [OPTION...] [HOST...]",
                Listing.FLAGS,
                List.of(
                        Flag.refused("-l, -a, -e, -x, -X, -aff, -alloc, -gpu", "scontrol show node has the details"),
                        Flag.refused("-R=REQUIREMENT", "sinfo -N -o '%N %f' lists the hosts' features"),
                        Flag.refused("-s", "scontrol show licenses lists what is shared")));
    }

    @Override
    protected int perform(CommandLine line, Caller caller, Gateway gateway) throws IOException {
        boolean detailed = line.has(Listing.WIDE) || line.has(Listing.FORMAT);
        List<Cell<Host>> fields = List.of(
                new Cell<>("host_name hname", 18, host -> host.node.name()),
                new Cell<>(
                        "status stat",
                        14,
                        host -> detailed ? status(host.node) : status(host.node).split("_", 2)[0]),
                new Cell<>("jl/u jl_u jlu", 4, _ -> ""),
                new Cell<>("max", 6, host -> host.node.offered().cores()),
                new Cell<>("njobs", 6, host -> host.node.allocated().cores()),
                new Cell<>("run", 6, host -> host.node.allocated().cores() - host.suspended),
                new Cell<>("ssusp", 6, _ -> ""),
                new Cell<>("ususp", 6, host -> host.suspended),
                new Cell<>("rsv", 6, _ -> ""),
                new Cell<>("ngpus ng", 8, host -> host.node.offered().gpus().size()),
                new Cell<>(
                        "ngpus_alloc ngu",
                        12,
                        host -> host.node.allocated().gpus().size()),
                new Cell<>(
                        "comments",
                        128,
                        host -> host.node.outage() == null
                                ? ""
                                : host.node.outage().reason()));
        Listing<Host> listing = Listing.of(line, USUAL, "-", fields).uncutUnless(line.has(Listing.FORMAT));
        List<ClusterView.Node> nodes =
                gateway.call(new GatewayCall.DescribeCluster()).nodes();
        Map<String, Integer> suspended = suspended(gateway);
        List<Host> hosts = named(line, nodes).stream()
                .map(node -> new Host(node, Math.min(node.allocated().cores(), suspended.getOrDefault(node.name(), 0))))
                .toList();
        listing.print("bhosts", "HOSTS", hosts, line, caller.out());
        return refuseOthers(line, nodes.stream().map(ClusterView.Node::name), "Bad host name", caller);
    }

    static List<ClusterView.Node> named(CommandLine line, List<ClusterView.Node> nodes) {
        Set<String> names = Set.copyOf(line.operands());
        return nodes.stream()
                .filter(node -> names.isEmpty() || names.contains(node.name()))
                .toList();
    }

    /** A job's slots are taken to be spread evenly. */
    private static Map<String, Integer> suspended(Gateway gateway) {
        var filter = JobFilter.ALL.inPhases(List.of(Phase.SUSPENDED));
        var slots = new HashMap<String, Integer>();
        for (JobView job : gateway.jobs(filter)) {
            job.nodes()
                    .forEach(node ->
                            slots.merge(node, job.size().cpus() / job.nodes().size(), Integer::sum));
        }
        return slots;
    }

    private static String status(ClusterView.Node node) {
        NodeState state = NodeState.of(node);
        if (!state.responding() || state.base() == NodeState.Base.DOWN) {
            return "unavail";
        }
        if (state.drain() || state.isInMaintenance()) {
            return "closed_Adm";
        }
        return state.base() == NodeState.Base.ALLOCATED ? "closed_Full" : "ok";
    }
}
