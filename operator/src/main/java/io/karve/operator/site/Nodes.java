package io.karve.operator.site;

import io.karve.core.cluster.Effect;
import io.karve.core.cluster.Event;
import io.karve.core.health.Ailment;
import io.karve.core.maintenance.Power;
import io.karve.core.maintenance.Turn;
import io.karve.core.site.NodeConfig;
import io.karve.core.site.Settings;
import io.karve.crds.cluster.PowerSettings;
import io.karve.crds.node.KarveNode;
import io.karve.crds.node.NodeChange;
import io.karve.crds.node.NodeStatus;
import io.karve.operator.agents.Agents;
import io.karve.operator.loop.Feed;
import io.karve.operator.loop.Loop;
import io.karve.operator.store.StatusWriter;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.LongFunction;

/** The Node resources, and what their hosts make of them. */
public final class Nodes {
    private static final int FEW_AGENTS = 50;

    private final Loop loop;
    private final StatusWriter writer;
    private final Site site;
    private final Agents agents;
    private final Feed<KarveNode> feed;
    private final Hosts hosts;
    private final Caretaker caretaker;
    private final Ward ward;
    private final NodeStreams streams;
    private final Map<String, NodeEntry> entries = new HashMap<>();

    private Runnable membershipChanged = () -> {};
    private Consumer<String> changed = _ -> {};
    private boolean agentsExpected = true;
    private long moves;

    public Nodes(Loop loop, StatusWriter writer, Site site, Hosts hosts, Agents agents) {
        this.loop = loop;
        this.writer = writer;
        this.site = site;
        this.agents = agents;
        feed = new Feed<>(loop, this::put, this::remove);
        this.hosts = hosts;
        caretaker = new Caretaker(loop, site);
        ward = new Ward(loop, site, caretaker, entries);
        streams = new NodeStreams(loop, site, agents, caretaker, ward, entries, this::rediscovered);
        hosts.onChange(this::hostChanged);
        site.onChange(() -> names().forEach(this::hostChanged));
        site.onChange(ward::settle);
    }

    public Feed<KarveNode> feed() {
        return feed;
    }

    public NodeStreams streams() {
        return streams;
    }

    /** The listener gets the name of each node or host that may have changed. */
    public void onChange(Consumer<String> listener) {
        changed = changed.andThen(listener);
    }

    /** Of both kinds of node. */
    public Set<String> names() {
        var names = new HashSet<>(hosts.names());
        names.addAll(entries.keySet());
        return names;
    }

    void onMembershipChange(Runnable listener) {
        membershipChanged = listener;
    }

    /** Stored states are left alone while agents find a restarted operator, which would cost two writes a node. */
    public void restored() {
        loop.execute(this::expectAgents);
    }

    /** Thousands take longer than one wait, so it is repeated for as long as many more come. */
    private void expectAgents() {
        long before = connected();
        var _ = loop.after(Settings.DEFAULT.reconnect(), () -> {
            if (connected() > before + FEW_AGENTS) {
                expectAgents();
            } else {
                agentsExpected = false;
                entries.values().forEach(NodeEntry::publishIfChanged);
            }
        });
    }

    private long connected() {
        return entries.values().stream().filter(node -> node.link != null).count();
    }

    private void put(KarveNode resource) {
        String name = resource.getMetadata().getName();
        boolean known = entries.containsKey(name);
        NodeEntry node = entries.computeIfAbsent(
                name, _ -> new NodeEntry(resource, writer.slot(resource, () -> feed.deleted(resource))));
        if (!known && resource.getStatus() != null) {
            ward.restore(name, resource.getStatus());
        }
        var before = List.of(node.spec, node.flaw, node.labels);
        node.update(resource);
        if (!known || !before.equals(List.of(node.spec, node.flaw, node.labels))) {
            review(node);
            changed.accept(name);
        }
        if (!node.isPublished()) {
            node.publishIfChanged();
        }
    }

    private void remove(String name) {
        NodeEntry node = entries.remove(name);
        if (node != null) {
            streams.hangUp(node);
            loop.tell(new Event.NodeRemoved(name));
            ward.remove(name);
            loop.tell(new Event.NodeKeptOn(name, null));
            membershipChanged.run();
            changed.accept(name);
        }
    }

    private void hostChanged(String name) {
        find(name).ifPresent(node -> {
            review(node);
            if (node.upkeep.isDormant()) {
                caretaker.review(node);
            }
            if (!agentsExpected || !NodeEntry.SILENT.equals(node.present().state())) {
                node.publishIfChanged();
            }
        });
        changed.accept(name);
    }

    private void rediscovered(NodeEntry node) {
        moves++;
        review(node);
    }

    private void review(NodeEntry node) {
        Host host = hosts.find(node.name).orElse(null);
        node.takeRoles(host);
        node.unguarded = site.spec().kubelet().guardPods() ? Guard.whyNotReady(hosts.guard(node.name)) : null;
        String keptOn = whyKeptOn(node.name).orElse(null);
        if (!Objects.equals(keptOn, node.keptOn)) {
            node.keptOn = keptOn;
            loop.tell(new Event.NodeKeptOn(node.name, keptOn));
        }
        if (node.hardware != null) {
            NodeConfig config = node.configure(node.hardware, host, hosts.podLoad(node.name));
            if (!config.equals(node.config)) {
                node.config = config;
                loop.tell(new Event.NodePut(config, node.upkeep));
            }
        }
        if (node.link != null) {
            agents.put(node.name, node.link, node.login);
        }
        streams.reconfigure(node);
        var merged = new HashMap<String, String>(host == null ? Map.of() : host.labels());
        merged.putAll(node.labels);
        Map<String, String> selectable = node.hardware != null && node.compute ? merged : null;
        if (!Objects.equals(selectable, node.selectable)) {
            node.selectable = selectable;
            ward.count(node);
            membershipChanged.run();
        }
    }

    /** How the admin's script fails on a node that stays in service, since too many are drained. */
    public Optional<String> sparedFailure(String name) {
        return find(name)
                .filter(node -> node.healthKnown && node.problem == null)
                .map(node -> node.health.scriptFailure());
    }

    public void write(Effect.WriteNode write) {
        find(write.node()).ifPresent(node -> {
            boolean switched =
                    !Objects.equals(node.upkeep.power(), write.upkeep().power());
            node.upkeep = write.upkeep();
            if (switched) {
                review(node);
            }
            streams.reconfigure(node);
            node.publish(() -> loop.post(new Event.NodeWritten(node.name)));
            caretaker.review(node);
            if (switched) {
                changed.accept(node.name);
            }
        });
    }

    /** The Karve Node's labels go on top of the Kubernetes Node's. A node that runs no jobs is in no partition. */
    Map<String, Map<String, String>> computeNodeLabels() {
        var labels = new HashMap<String, Map<String, String>>();
        for (NodeEntry node : entries.values()) {
            if (node.selectable != null) {
                labels.put(node.name, node.selectable);
            }
        }
        return labels;
    }

    /** Gives the machine an admin's command, whose changes go into the node's history under that name. */
    public CompletableFuture<Optional<String>> command(String name, String admin, LongFunction<Event> withTicket) {
        NodeEntry node = find(name).orElseThrow();
        node.actors.add(admin);
        return loop.command(ticket -> noting(node, withTicket.apply(ticket)))
                .whenComplete((_, _) -> node.actors.remove(admin));
    }

    /** A resume has the node checked at once, and ends a probation. */
    private Event noting(NodeEntry node, Event command) {
        if (command instanceof Event.ChangeNode change && change.turn() instanceof Turn.Resumed) {
            node.resumed = Loop.now();
            node.losses = Ailment.NONE;
            streams.reconfigure(node);
        }
        return command;
    }

    public List<NodeChange> history(String name) {
        return find(name).map(NodeEntry::history).orElse(List.of());
    }

    /** As it is stored, or soon will be. */
    public Optional<NodeStatus> status(String name) {
        return find(name).map(NodeEntry::present);
    }

    /** As it is stored, or soon will be. */
    public Optional<Power> power(String name) {
        return find(name).map(node -> node.upkeep.power());
    }

    public boolean isDormant(String name) {
        return power(name).filter(Power::isDormant).isPresent();
    }

    /** Runs the task, on any thread, once the node's status is stored. */
    public void whenStored(String name, Runnable task) {
        find(name).ifPresent(node -> node.whenStored(task));
    }

    /** Empty too where the Cluster has no power settings. */
    public Optional<String> whyKeptOn(String name) {
        PowerSettings settings = site.spec().power();
        return settings == null
                ? Optional.empty()
                : find(name).flatMap(node -> PowerForms.whyKeptOn(settings, node, hosts));
    }

    public Optional<String> bmc(String name) {
        PowerSettings settings = site.spec().power();
        return settings == null ? Optional.empty() : find(name).flatMap(node -> PowerForms.bmc(settings, node));
    }

    public boolean isLogin(String name) {
        return find(name).filter(node -> node.login).isPresent();
    }

    public boolean isConnected(String name) {
        return find(name).filter(node -> node.link != null).isPresent();
    }

    /** Whether it is to run jobs, although its agent may be yet to come. */
    public boolean isMeantForJobs(String name) {
        return find(name)
                .map(node -> node.compute)
                .or(() -> hosts.find(name).map(host -> host.isLabelled(Host.COMPUTE)))
                .orElse(false);
    }

    public boolean exists(String name) {
        return entries.containsKey(name);
    }

    public boolean isCompute(String name) {
        return find(name).filter(node -> node.selectable != null).isPresent();
    }

    public List<String> switchesAbove(String name) {
        return Topology.path(site, find(name).map(node -> node.selectable).orElse(Map.of()));
    }

    /** Grows whenever an address may have changed. */
    public long moves() {
        return moves;
    }

    public String address(String name) {
        return find(name).map(node -> node.address).orElse("");
    }

    private Optional<NodeEntry> find(String name) {
        return Optional.ofNullable(entries.get(name));
    }
}
