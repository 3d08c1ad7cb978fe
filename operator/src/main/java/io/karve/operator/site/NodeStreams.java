package io.karve.operator.site;

import io.karve.core.cluster.Event;
import io.karve.core.node.FromNode;
import io.karve.core.node.Holding;
import io.karve.operator.agents.Agents;
import io.karve.operator.loop.Loop;
import io.karve.protocol.agent.ToAgent;
import io.karve.protocol.agent.ToOperator;
import io.karve.protocol.link.CallException;
import io.karve.protocol.link.Link;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Each node's newest stream: what its agent says on it, and how that agent is configured. Older streams are not heard. */
public final class NodeStreams {
    private final Loop loop;
    private final Site site;
    private final Agents agents;
    private final Caretaker caretaker;
    private final Ward ward;
    private final Map<String, NodeEntry> entries;
    private final Consumer<NodeEntry> rediscovered;

    private Runnable agentJoined = () -> {};
    private BiConsumer<String, Holding> reported = (_, _) -> {};
    private BiConsumer<String, Holding> reportedFirst = (_, _) -> {};

    /** The listener gets each node whose agent has come with other hardware or another address. */
    NodeStreams(
            Loop loop,
            Site site,
            Agents agents,
            Caretaker caretaker,
            Ward ward,
            Map<String, NodeEntry> entries,
            Consumer<NodeEntry> rediscovered) {
        this.loop = loop;
        this.site = site;
        this.agents = agents;
        this.caretaker = caretaker;
        this.ward = ward;
        this.entries = entries;
        this.rediscovered = rediscovered;
    }

    /** The listener gets each holding that a node reports, with that node's name. */
    public void onHolding(BiConsumer<String, Holding> listener) {
        reported = reported.andThen(listener);
    }

    /** As {@link #onHolding}, but only for what a node holds as it connects, and before that listener. */
    public void onFirstHolding(BiConsumer<String, Holding> listener) {
        reportedFirst = listener;
    }

    /** The agents dial again, and both ends then give their whole state. */
    public void hangUpAll() {
        entries.values().forEach(this::hangUp);
    }

    public void onAgentJoined(Runnable listener) {
        agentJoined = listener;
    }

    /** On the loop. Completes once the hardware is stored, since a restarted operator needs it to restore the node's jobs. */
    public CompletableFuture<Boolean> connect(String name, Link link, ToOperator.Register agent) {
        NodeEntry node = entries.get(name);
        if (node == null) {
            throw new CallException(CallException.Kind.UNAVAILABLE, "the Node " + name + " has just been deleted");
        }
        hangUp(node);
        node.link = link;
        agents.put(name, link, node.login);
        node.limitsEnforced = agent.limitsEnforced();
        var stored = new CompletableFuture<Boolean>();
        if (agent.hardware().equals(node.hardware) && agent.address().equals(node.address)) {
            node.whenStored(() -> stored.complete(true));
        } else {
            node.hardware = agent.hardware();
            node.address = agent.address();
            rediscovered.accept(node);
            node.publish(() -> stored.complete(true));
        }
        return stored;
    }

    void hangUp(NodeEntry node) {
        if (node.link != null) {
            node.link.close();
            node.link = null;
            node.configuration = null;
            node.healthKnown = false;
            agents.remove(node.name);
            loop.tell(new Event.NodeDisconnected(node.name));
        }
    }

    public void said(String name, Link link, FromNode message) {
        fromStream(name, link, node -> {
            if (message instanceof FromNode.AllHoldings all) {
                caretaker.connected(node, all.bootId());
                sendConfiguration(node);
            }
            loop.tell(new Event.NodeSaid(name, message));
            switch (message) {
                case FromNode.OneHolding one -> reported.accept(name, one.holding());
                case FromNode.AllHoldings all -> {
                    all.holdings()
                            .forEach(holding -> reportedFirst.andThen(reported).accept(name, holding));

                    agentJoined.run();
                }
            }
        });
    }

    public void health(String name, Link link, ToOperator.Health health) {
        fromStream(name, link, node -> ward.hear(node, health));
    }

    public void disconnected(String name, Link link) {
        fromStream(name, link, node -> {
            hangUp(node);
            node.publishIfChanged();
        });
    }

    private void fromStream(String name, Link link, Consumer<NodeEntry> action) {
        loop.execute(() -> {
            NodeEntry node = entries.get(name);
            if (node != null && link.equals(node.link)) {
                action.accept(node);
            }
        });
    }

    /** An agent that has yet to report its holdings is configured when it does. */
    void reconfigure(NodeEntry node) {
        if (node.configuration != null) {
            sendConfiguration(node);
        }
    }

    private void sendConfiguration(NodeEntry node) {
        var configuration = new ToAgent.Configure(
                ward.checksOf(node),
                site.spec().admins().users(),
                node.config == null
                        ? List.of()
                        : node.config.countables().stream()
                                .flatMap(countable -> countable.devices().stream())
                                .toList(),
                node.upkeep.outage() != null || node.spec.drain() != null);
        if (!configuration.equals(node.configuration)) {
            node.configuration = configuration;
            agents.send(node.name, configuration);
        }
    }
}
