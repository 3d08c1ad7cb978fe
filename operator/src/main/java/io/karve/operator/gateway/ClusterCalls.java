package io.karve.operator.gateway;

import io.karve.core.allocation.LicensePool;
import io.karve.core.cluster.Event;
import io.karve.core.cluster.NodeReport;
import io.karve.core.maintenance.Power;
import io.karve.core.maintenance.Reboot;
import io.karve.core.maintenance.Turn;
import io.karve.core.site.Outage;
import io.karve.jobspec.value.Dialect;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.operator.identity.Caller;
import io.karve.operator.loop.Loop;
import io.karve.operator.samples.Samples;
import io.karve.operator.site.Nodes;
import io.karve.operator.site.Site;
import io.karve.operator.site.Topology;
import io.karve.protocol.gateway.ClusterView;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.link.Call;
import io.karve.protocol.link.CallException;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Partitions and nodes as sinfo and scontrol see them, and the changes that admins make to nodes. */
public record ClusterCalls(Loop loop, Site site, Nodes nodes, Topology topology, Samples samples) {
    private static final int LONGEST_REASON = 1000;
    /** Of this process, since only the leader answers. Nothing stored would do: a cluster may be another's copy. */
    private static final String INSTANCE = UUID.randomUUID().toString();

    ClusterView describe() {
        return loop.ask(() -> new ClusterView(
                site.spec().name(),
                List.copyOf(loop.machine().partitions()),
                loop.machine().nodes().stream()
                        .filter(node -> nodes.isCompute(node.config().name()))
                        .map(this::view)
                        .toList(),
                view(loop.machine().licenses())));
    }

    GatewayCall.Conventions conventions() {
        String qsub = site.spec().qsub();
        return new GatewayCall.Conventions(qsub == null ? Dialect.PBS : Dialect.parse(qsub));
    }

    GatewayCall.SiteSettings settings() {
        return loop.ask(() ->
                new GatewayCall.SiteSettings(Loop.now(), site.spec().name(), INSTANCE, SlurmSettings.of(site.spec())));
    }

    GatewayCall.Network network() {
        return new GatewayCall.Network(loop.ask(topology::switches));
    }

    Call.Done change(Caller caller, GatewayCall.ChangeNodes call) {
        caller.requireAdmin("change a node's state");
        Texts.requireLine("the reason", call.reason(), LONGEST_REASON);
        return turn(
                caller,
                call.nodes(),
                switch (call.change()) {
                    case DRAIN, DOWN -> new Turn.Marked(outage(caller, call));
                    case RESUME -> new Turn.Resumed();
                    case CANCEL_REBOOT -> new Turn.RebootCancelled();
                    case POWER_DOWN -> new Turn.PowerDownAsked(false, call.reason(), caller.name());
                    case POWER_DOWN_ASAP -> new Turn.PowerDownAsked(true, call.reason(), caller.name());
                    case POWER_UP -> new Turn.PowerUpAsked(caller.name());
                });
    }

    Call.Done reboot(Caller caller, GatewayCall.RebootNodes call) {
        caller.requireAdmin("reboot nodes");
        if (site.spec().scripts().reboot() == null) {
            throw new InvalidInputException("this cluster has no reboot command; set scripts.reboot in the Cluster");
        }
        Texts.requireLine("the reason", call.reason(), LONGEST_REASON);
        return turn(
                caller,
                call.nodes(),
                new Turn.RebootAsked(
                        new Reboot(call.asap(), call.next(), call.reason(), caller.name(), Loop.now(), null)));
    }

    GatewayCall.NodeLog history(GatewayCall.NodeHistory call) {
        List<GatewayCall.NodeLogLine> lines = loop.ask(() -> {
            requireNodes(call.nodes(), nodes::exists);
            return (call.nodes().isEmpty() ? nodes.names() : Set.copyOf(call.nodes()))
                    .stream()
                            .flatMap(node -> nodes.history(node).stream()
                                    .map(change -> new GatewayCall.NodeLogLine(
                                            node,
                                            change.time(),
                                            change.state(),
                                            Objects.requireNonNullElse(change.reason(), ""),
                                            change.by())))
                            .toList();
        });
        return new GatewayCall.NodeLog(lines.stream()
                .sorted(Comparator.comparing(GatewayCall.NodeLogLine::time))
                .toList());
    }

    private static void requireNodes(List<String> names, Predicate<String> known) {
        for (String node : names) {
            if (!known.test(node)) {
                throw new CallException(CallException.Kind.NOT_FOUND, "Invalid node name specified: " + node);
            }
        }
    }

    private Call.Done turn(Caller caller, List<String> names, Turn turn) {
        var answers = loop.ask(() -> {
            requireNodes(names, nodes::isCompute);
            return names.stream()
                    .distinct()
                    .map(node -> nodes.command(node, caller.name(), ticket -> new Event.ChangeNode(ticket, node, turn)))
                    .toList();
        });
        List<String> refusals = answers.stream()
                .flatMap(answer -> Loop.await(answer, "the change could not be stored yet").stream())
                .distinct()
                .toList();
        if (!refusals.isEmpty()) {
            throw new InvalidInputException(String.join("; ", refusals));
        }
        return new Call.Done();
    }

    private static Outage outage(Caller caller, GatewayCall.ChangeNodes call) {
        if (call.reason().isBlank()) {
            throw new InvalidInputException("give a reason when you drain a node or mark it down");
        }
        return new Outage(call.change() == GatewayCall.NodeChange.DOWN, call.reason(), caller.name(), Loop.now());
    }

    private static List<ClusterView.License> view(LicensePool pool) {
        return pool.totals().counts().entrySet().stream()
                .map(total -> new ClusterView.License(total.getKey(), total.getValue(), pool.used(total.getKey())))
                .toList();
    }

    private ClusterView.Node view(NodeReport node) {
        String name = node.config().name();
        Outage outage = node.outage();
        Reboot reboot = node.reboot();
        return new ClusterView.Node(
                name,
                nodes.address(name),
                node.config().hardware(),
                view(node.offered()),
                view(node.allocated()),
                node.config().features(),
                node.responding(),
                node.completing(),
                reserved(name),
                outage == null
                        ? null
                        : new ClusterView.Outage(outage.down(), outage.reason(), outage.by(), outage.since()),
                reboot == null
                        ? ClusterView.Rebooting.NO
                        : reboot.issuedOn() == null ? ClusterView.Rebooting.REQUESTED : ClusterView.Rebooting.ISSUED,
                view(node.power()),
                nodes.isConnected(name) ? samples.load(name).orElse(null) : null,
                node.config().tmpDisk());
    }

    private static ClusterView.Powering view(@Nullable Power power) {
        return power == null
                ? ClusterView.Powering.ON
                : switch (power.stage()) {
                    case STAYED_ON -> ClusterView.Powering.ON;
                    case REQUESTED, REQUESTED_ASAP -> ClusterView.Powering.DOWN_REQUESTED;
                    case POWERING_DOWN -> ClusterView.Powering.GOING_DOWN;
                    case POWERED_DOWN, WAKE_FAILED -> ClusterView.Powering.OFF;
                    case POWERING_UP -> ClusterView.Powering.COMING_UP;
                };
    }

    private ClusterView.Reserved reserved(String node) {
        return loop.machine()
                .surveyor()
                .holding(node, Loop.now())
                .map(config ->
                        config.maintenance() ? ClusterView.Reserved.FOR_MAINTENANCE : ClusterView.Reserved.FOR_JOBS)
                .orElse(ClusterView.Reserved.NO);
    }

    private static ClusterView.Amount view(NodeReport.Amount amount) {
        return new ClusterView.Amount(amount.cores(), amount.memory(), amount.gpus(), amount.resources());
    }
}
