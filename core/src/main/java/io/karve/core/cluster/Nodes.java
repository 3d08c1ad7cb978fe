package io.karve.core.cluster;

import io.karve.core.allocation.Host;
import io.karve.core.allocation.Site;
import io.karve.core.job.Attempt;
import io.karve.core.maintenance.Turn;
import io.karve.core.maintenance.Upkeep;
import io.karve.core.node.End;
import io.karve.core.node.FromNode;
import io.karve.core.node.Holding;
import io.karve.core.node.Order;
import io.karve.core.site.NodeConfig;
import io.karve.core.site.Outage;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.JobId;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The nodes' streams, health and outages, and so which nodes may take work. */
final class Nodes {
    private final Site site;
    private final Outbox outbox;
    private final OutageWrites writes;
    private final Agenda<JobId> jobAgenda;
    private final Agenda<String> agenda = new Agenda<>();
    private final Map<String, NodeEntry> entries = new LinkedHashMap<>();
    private boolean silenceChanged;
    private boolean heldBack;
    private @Nullable Instant calmSince;

    Nodes(Site site, Outbox outbox, Agenda<JobId> jobAgenda) {
        this.site = site;
        this.outbox = outbox;
        this.jobAgenda = jobAgenda;
        writes = new OutageWrites(outbox);
    }

    Optional<NodeEntry> find(String name) {
        return Optional.ofNullable(entries.get(name));
    }

    Stream<NodeEntry> all() {
        return entries.values().stream();
    }

    /** While this is so, no node takes a job, though all are planned with. */
    void holdBack(boolean wanted) {
        if (heldBack != wanted) {
            heldBack = wanted;
            entries.keySet().forEach(agenda::add);
        }
    }

    Optional<Instant> nextAlarm() {
        return agenda.nextAlarm();
    }

    /** Since when most of the cluster has been responding; empty while it is not. */
    Optional<Instant> calmSince() {
        return Optional.ofNullable(calmSince);
    }

    void put(NodeConfig config, @Nullable Upkeep stored, Instant now) {
        Host host = site.put(config);
        review(entries.computeIfAbsent(
                config.name(), _ -> new NodeEntry(host, Objects.requireNonNullElse(stored, Upkeep.NONE), now)));
    }

    void remove(String name) {
        find(name).ifPresent(node -> {
            review(node);
            node.removed = true;
            entries.remove(name);
            site.removeHost(name);
            writes.abandon(name);
        });
    }

    void hear(String name, FromNode message, Instant now) {
        find(name).ifPresent(node -> {
            switch (message) {
                case FromNode.AllHoldings all -> {
                    node.bootId = all.bootId();
                    node.holdings.clear();
                    all.holdings().forEach(holding -> note(node, holding, now));
                    node.silentSince = null;
                    node.unreachable = false;
                    node.owedAllOrders = true;
                    review(node);
                }
                case FromNode.OneHolding one -> note(node, one.holding(), now);
            }
        });
    }

    private void note(NodeEntry node, Holding holding, Instant now) {
        node.holdings.put(holding.attempt(), holding);
        node.idleSince = null;
        jobAgenda.add(holding.attempt().job());
        agenda.add(node.name());
        End end = holding.end();
        String fault = end != null && end.cause() == End.Cause.NODE_FAULT
                ? "job " + holding.attempt().job() + " could not start: " + end.message()
                : holding.fault();
        if (fault != null && node.upkeep.outage() == null) {
            turn(node, new Turn.Marked(new Outage(false, fault, Upkeep.SYSTEM, now)), List.of(), now);
        }
    }

    void health(String name, @Nullable String problem, Instant now) {
        find(name).ifPresent(node -> {
            node.healthKnown = true;
            if (node.illness == null || !node.illness.reason().equals(problem)) {
                node.illness = problem == null ? null : new Outage(false, problem, Upkeep.SYSTEM, now);
            }
            agenda.add(name);
        });
    }

    void disconnect(String name, Instant now) {
        find(name).ifPresent(node -> {
            node.healthKnown = false;
            if (node.isConnected()) {
                node.silentSince = now;
                node.unreachable = true;
            }
            review(node);
        });
    }

    void command(long ticket, String name, Turn turn, Instant now) {
        NodeEntry node = entries.get(name);
        try {
            if (node == null) {
                outbox.add(new Effect.Answer(ticket, "there is no node " + name));
            } else if (turn instanceof Turn.Resumed && node.host.config().outage() != null) {
                throw new InvalidInputException(
                        "is drained in its spec or has the out-of-service taint; remove that to resume it");
            } else {
                turn(node, turn, List.of(ticket), now);
            }
        } catch (InvalidInputException e) {
            outbox.add(new Effect.Answer(ticket, "node " + name + " " + e.getMessage()));
        }
    }

    void turn(String name, Turn turn, Instant now) {
        find(name).ifPresent(node -> turn(node, turn, List.of(), now));
    }

    private void turn(NodeEntry node, Turn turn, List<Long> tickets, Instant now) {
        node.upkeep = node.upkeep.after(turn, now);
        writes.store(node, tickets);
        agenda.add(node.name());
    }

    void written(String name) {
        find(name).ifPresent(node -> {
            writes.written(node);
            review(node);
        });
    }

    void reviewAll() {
        entries.values().forEach(this::review);
    }

    private void review(NodeEntry node) {
        silenceChanged = true;
        agenda.add(node.name());
        node.host.tenants().forEach(jobAgenda::add);
    }

    /** Asks for a look at the node of a part that has changed without the node's doing. */
    void touch(Part part) {
        agenda.add(part.share.node());
    }

    /** Comes before the jobs advance, since what they do about a silent node depends on it. */
    void noteSilence(Instant now) {
        for (String name : agenda.due(now)) {
            NodeEntry node = entries.get(name);
            if (node != null && !node.isConnected() && !node.unreachable && !expectedBack(node, now)) {
                node.unreachable = true;
                review(node);
            }
        }
        if (!silenceChanged) {
            return;
        }
        List<NodeEntry> up = entries.values().stream()
                .filter(node -> node.downMark().isEmpty() && !node.isDormant())
                .toList();
        List<NodeEntry> silent = up.stream().filter(node -> !node.isConnected()).toList();
        // So many at once points to the network or the operator, and their jobs are most likely running well.
        if (silent.size() == up.size() || (silent.size() > 1 && silent.size() * 3 > up.size())) {
            calmSince = null;
        } else if (calmSince == null) {
            calmSince = now;
            silent.forEach(this::review);
        }
        silenceChanged = false;
    }

    private boolean expectedBack(NodeEntry node, Instant now) {
        if (node.silentSince == null) {
            return false;
        }
        Instant until = node.silentSince.plus(site.settings().reconnect());
        if (now.isBefore(until)) {
            agenda.addAt(until, node.name());
        }
        return now.isBefore(until);
    }

    /** Comes after the jobs have advanced: sends what no job's life cycle does, and opens or closes each node. */
    void settle(Function<JobId, Optional<Run>> runOf, Instant now) {
        for (String name : agenda.take(now)) {
            find(name).ifPresent(node -> {
                List<Part> parts = node.host.tenants().stream()
                        .flatMap(job -> runOf.apply(job).flatMap(run -> run.partOn(name)).stream())
                        .toList();
                boolean hasStrays = node.isConnected() && tidy(node, parts, runOf);
                if (node.upkeep.awaitsIdleness()
                        && node.isConnected()
                        && !node.isDormant()
                        && !hasStrays
                        && node.host.tenants().isEmpty()) {
                    node.upkeep = node.upkeep.after(new Turn.Emptied(Objects.requireNonNull(node.bootId)), now);
                    writes.store(node, List.of());
                }
                node.completing = hasStrays || parts.stream().anyMatch(Part::isStopping);
                site.setService(node.host, service(node, hasStrays, now), node.bootId);
                boolean idle = node.host.service() == Host.Service.OPEN
                        && node.host.tenants().isEmpty();
                node.idleSince = idle ? Objects.requireNonNullElse(node.idleSince, now) : null;
            });
        }
    }

    /** Returns whether the node still has processes of attempts that were given up. */
    private boolean tidy(NodeEntry node, List<Part> parts, Function<JobId, Optional<Run>> runOf) {
        if (node.owedAllOrders) {
            node.owedAllOrders = false;
            outbox.allOrders(
                    node.name(),
                    parts.stream().flatMap(part -> part.order().stream()).toList());
        }
        Set<Attempt> expected = parts.stream().map(part -> part.attempt).collect(Collectors.toSet());
        boolean hasStrays = false;
        for (Holding holding : List.copyOf(node.holdings.values())) {
            Attempt attempt = holding.attempt();
            if (holding.stage() != Holding.Stage.ENDED) {
                if (!expected.contains(attempt)) {
                    hasStrays = true;
                    outbox.order(node.name(), new Order(attempt, holding.share(), Order.Want.STOP));
                }
            } else if (runOf.apply(attempt.job())
                    .filter(run -> run.attempt.equals(attempt))
                    .isEmpty()) {
                node.holdings.remove(attempt);
                outbox.forget(node.name(), attempt);
            }
        }
        return hasStrays;
    }

    private Host.Service service(NodeEntry node, boolean hasStrays, Instant now) {
        boolean expectedBack = expectedBack(node, now);
        if (node.anyOutage().isPresent() || hasStrays || (!node.isConnected() && !expectedBack && !node.isDormant())) {
            return Host.Service.OUT;
        }
        return node.isConnected() && node.healthKnown && !heldBack && !node.isDormant()
                ? Host.Service.OPEN
                : Host.Service.SOON;
    }
}
