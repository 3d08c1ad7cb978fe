package io.karve.operator.jobs;

import io.karve.core.cluster.Effect;
import io.karve.core.hardware.Allocation;
import io.karve.core.job.Attempt;
import io.karve.core.job.HetPart;
import io.karve.core.job.JobReport;
import io.karve.core.job.JobStatus;
import io.karve.core.job.Start;
import io.karve.core.node.Order;
import io.karve.core.node.ToNode;
import io.karve.crds.cluster.ScriptSettings;
import io.karve.jobspec.value.Bytes;
import io.karve.jobspec.value.Environment;
import io.karve.jobspec.value.JobId;
import io.karve.operator.agents.Agents;
import io.karve.operator.site.Nodes;
import io.karve.operator.site.Site;
import io.karve.protocol.agent.ToAgent;
import io.karve.protocol.launch.Crew;
import io.karve.protocol.launch.JobScripts;
import io.karve.protocol.launch.Launch;
import java.util.EnumMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Sends the machine's messages to nodes, each order to hold or run with what the node needs to obey it. */
public record Dispatcher(JobTable table, Site site, Nodes nodes, Agents agents) {
    /** For wider jobs, encoding every share for every node would cost more than packing them. */
    private static final int MOST_UNPACKED_NODES = 4;

    /** An attempt's crew, as of so many changes of any node's address. */
    record PackedCrew(Attempt attempt, long moves, Bytes bytes) {}

    private record Subject(Attempt attempt, @Nullable JobStatus status) {}

    public void send(Effect.Send send) {
        List<Order> orders = switch (send.message()) {
            case ToNode.AllOrders all -> all.orders();
            case ToNode.OneOrder one -> wasForetold(one.order()) ? List.of() : List.of(one.order());
            case ToNode.Forget _ -> List.of();
        };
        var payloads = orders.stream()
                .filter(order -> order.want() != Order.Want.STOP)
                .map(this::payload)
                .toList();
        agents.send(send.node(), new ToAgent.Instruct(send.message(), payloads));
    }

    /** Before the write is handed on: the order that will follow it, if it starts a script on one node with no prolog. */
    public Optional<Order> orderAfter(Effect.WriteJob write) {
        JobEntry entry = table.entry(write.job());
        Start start = write.status().start();
        int attempt = write.status().attempt();
        boolean plain = start != null
                && entry.decided != null
                && entry.decided.attempt() < attempt
                && start.allocation().shares().size() == 1
                && !entry.admitted().job().request().interactive()
                && scripts() == null;
        return Optional.ofNullable(start)
                .filter(_ -> plain)
                .map(given -> new Order(
                        new Attempt(write.job(), attempt), given.allocation().first(), Order.Want.RUN));
    }

    /** Lets the node get ready while the start is being stored. */
    public void foretell(Order order) {
        agents.foretell(order.share().node(), new ToAgent.Foretell(payload(order)), subjectOf(order));
    }

    private boolean wasForetold(Order order) {
        return order.want() == Order.Want.RUN
                && scripts() == null
                && agents.wasLastTold(order.share().node(), subjectOf(order));
    }

    private Subject subjectOf(Order order) {
        return new Subject(order.attempt(), table.entry(order.attempt().job()).decided);
    }

    private ToAgent.Payload payload(Order order) {
        JobId id = order.attempt().job();
        JobReport report = table.report(id).orElseThrow();
        Definition definition = table.entry(id).admitted().of(report.job());
        var status = report.status();
        Start start = Objects.requireNonNull(status.start());
        Allocation allocation = start.allocation();
        boolean wide = allocation.shares().size() > MOST_UNPACKED_NODES;
        Crew shown = crewOf(wide ? new Allocation(List.of(allocation.first())) : allocation);
        var launch = new Launch(
                order.attempt(),
                definition.job().owner(),
                definition.name(),
                start.partition(),
                site.spec().name(),
                HetPart.addTo(
                        Views.withAssociation(definition.job().request().toMap(), start.association()), start.parts()),
                shown.allocation(),
                shown.agents(),
                start.timeLimit(),
                site.killGrace(),
                site.spec().maxProcessesPerJob(),
                status.restarts(),
                definition.files(allocation.first().node(), status.restarts()),
                definition.submitHost(),
                definition.submitDir(),
                nodes.switchesAbove(order.share().node()));
        return new ToAgent.Payload(
                launch,
                wide ? packedCrew(order.attempt(), allocation) : null,
                order.want() == Order.Want.RUN ? definition.batch(table.entry(id).imported) : null,
                scripts());
    }

    private Crew crewOf(Allocation allocation) {
        return new Crew(
                allocation, allocation.nodes().stream().collect(Collectors.toMap(node -> node, nodes::address)));
    }

    private Bytes packedCrew(Attempt attempt, Allocation allocation) {
        JobEntry entry = table.entry(attempt.job());
        PackedCrew known = entry.crew;
        if (known == null || !known.attempt().equals(attempt) || known.moves() != nodes.moves()) {
            known = new PackedCrew(attempt, nodes.moves(), crewOf(allocation).pack());
            entry.crew = known;
        }
        return known.bytes();
    }

    private @Nullable JobScripts scripts() {
        ScriptSettings all = site.spec().scripts();
        var commands = new EnumMap<JobScripts.Moment, String>(JobScripts.Moment.class);
        Optional.ofNullable(all.nodeProlog()).ifPresent(line -> commands.put(JobScripts.Moment.NODE_PROLOG, line));
        Optional.ofNullable(all.jobProlog()).ifPresent(line -> commands.put(JobScripts.Moment.JOB_PROLOG, line));
        Optional.ofNullable(all.jobEpilog()).ifPresent(line -> commands.put(JobScripts.Moment.JOB_EPILOG, line));
        Optional.ofNullable(all.nodeEpilog()).ifPresent(line -> commands.put(JobScripts.Moment.NODE_EPILOG, line));
        return commands.isEmpty() ? null : new JobScripts(commands, all.timeout(), Environment.EMPTY);
    }
}
