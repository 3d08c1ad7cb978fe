package io.karve.core.simulation;

import io.karve.core.cluster.Event;
import io.karve.core.node.Holding;
import io.karve.core.node.NodeEffect;
import io.karve.core.node.NodeEvent;
import io.karve.core.node.NodeMachine;
import io.karve.core.node.ToNode;
import io.karve.core.site.NodeConfig;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A node: the real node machine as its agent, between a stream to the operator and a socket to its keeper. */
final class SimulatedNode {
    private final Timeline timeline;
    private final NodeConfig config;
    private final Supplier<SimulatedOperator> operator;
    final SimulatedKeeper keeper;
    private final List<ToNode> heard = new ArrayList<>();
    private @Nullable Agent agent;
    private int boot = 1;
    private long storedTerm;
    private Instant cutOffUntil;

    SimulatedNode(Timeline timeline, NodeConfig config, SimulatedKeeper keeper, Supplier<SimulatedOperator> operator) {
        this.timeline = timeline;
        this.config = config;
        this.keeper = keeper;
        this.operator = operator;
        cutOffUntil = timeline.now();
    }

    String name() {
        return config.name();
    }

    void startAgent() {
        if (agent == null) {
            agent = new Agent();
            agent.begin();
        }
    }

    void crashAgent(Duration downtime) {
        if (agent != null) {
            agent.die();
            agent = null;
        }
        timeline.after(downtime, this::startAgent);
    }

    void reboot(Duration downtime) {
        crashAgent(downtime);
        keeper.reboot();
        boot++;
    }

    /** Cuts the stream, and lets no new one through for a while. */
    void cutOff(Duration time) {
        cutOffUntil = Collections.max(List.of(cutOffUntil, timeline.now().plus(time)));
        if (agent != null) {
            agent.hangUp();
        }
    }

    /** Repeats something that an earlier operator said, as one would that woke from a pause. */
    void hearFromThePast() {
        List<ToNode> stale =
                heard.stream().filter(message -> message.term() < storedTerm).toList();
        if (agent != null && !stale.isEmpty()) {
            agent.on(new NodeEvent.OperatorSaid(timeline.oneOf(stale)));
        }
    }

    private record Connection(SimulatedOperator peer, Channel up, Channel down, Consumer<ToNode> stream) {}

    /** One life of the agent. */
    private final class Agent {
        private final NodeMachine machine =
                new NodeMachine("boot-" + boot, config.hardware().memory(), storedTerm);
        private final Channel toKeeper = new Channel(timeline);
        private final Channel fromKeeper = new Channel(timeline);
        private @Nullable Connection connection;
        private boolean alive = true;

        void begin() {
            List<Holding> inventory = keeper.inventory();
            fromKeeper.send(() -> on(new NodeEvent.KeeperInventory(inventory)));
            keeper.listener = holding -> fromKeeper.send(() -> on(new NodeEvent.KeeperProgress(holding)));
            dial();
        }

        void die() {
            alive = false;
            toKeeper.cut();
            fromKeeper.cut();
            hangUp();
        }

        private void dial() {
            SimulatedOperator peer = operator.get();
            if (!alive) {
                return;
            }
            if (!peer.isAlive() || timeline.now().isBefore(cutOffUntil)) {
                timeline.after(Duration.ofSeconds(2), this::dial);
                return;
            }
            var down = new Channel(timeline);
            connection = new Connection(
                    peer,
                    new Channel(timeline),
                    down,
                    message -> down.send(() -> {
                        heard.add(message);
                        on(new NodeEvent.OperatorSaid(message));
                    }));
            peer.accept(name(), connection.stream());
            on(new NodeEvent.OperatorConnected());
            say(new Event.NodeHealth(name(), null));
        }

        void hangUp() {
            Connection old = connection;
            if (old == null) {
                return;
            }
            connection = null;
            old.up().cut();
            old.down().cut();
            timeline.after(
                    timeline.lag(), () -> old.peer().hear(name(), old.stream(), new Event.NodeDisconnected(name())));
            on(new NodeEvent.OperatorLost());
            timeline.after(timeline.lag(), this::dial);
        }

        private void say(Event event) {
            Connection current = connection;
            if (current != null) {
                current.up().send(() -> current.peer().hear(name(), current.stream(), event));
            }
        }

        void on(NodeEvent event) {
            for (NodeEffect effect : machine.on(event, timeline.now())) {
                switch (effect) {
                    case NodeEffect.PersistTerm persist -> storedTerm = persist.term();
                    case NodeEffect.Hold hold -> toKeeper.send(() -> keeper.hold(hold.attempt(), hold.share()));
                    case NodeEffect.Run run -> toKeeper.send(() -> keeper.run(run.attempt()));
                    case NodeEffect.Retime retime ->
                        toKeeper.send(() -> keeper.retime(retime.attempt(), retime.timing()));
                    case NodeEffect.Stop stop -> toKeeper.send(() -> keeper.stop(stop.attempt()));
                    case NodeEffect.Drop drop -> toKeeper.send(() -> keeper.drop(drop.attempt()));
                    case NodeEffect.Report report ->
                        say(new Event.NodeSaid(name(), keeper.withStakes(report.message())));
                }
            }
        }
    }
}
