package io.karve.core.simulation;

import io.karve.core.cluster.Event;
import io.karve.core.node.FromNode;
import io.karve.core.node.Holding;
import io.karve.core.node.NodeEffect;
import io.karve.core.node.NodeEvent;
import io.karve.core.node.NodeMachine;
import io.karve.core.node.ToNode;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One life of an agent: the real node machine, between a stream to an operator and a socket to its keeper. */
final class SimulatedAgent {
    private static final Duration REDIAL = Duration.ofSeconds(2);
    private static final Duration LONGEST_STALL = Duration.ofSeconds(40);

    private record Connection(SimulatedOperator peer, Channel up, Channel down, Consumer<ToNode> stream) {}

    private final World world;
    private final Timeline timeline;
    private final SimulatedNode node;
    private final Leadership leadership;
    private final NodeMachine machine;
    private Channel toKeeper;
    private Channel fromKeeper;
    private @Nullable Connection connection;
    private boolean alive = true;

    SimulatedAgent(World world, SimulatedNode node, Leadership leadership) {
        this.world = world;
        this.node = node;
        this.leadership = leadership;
        timeline = world.timeline;
        machine = new NodeMachine(
                world.truth.bootOf(node.name()), node.config.hardware().memory(), node.storedTerm);
        toKeeper = new Channel(timeline);
        fromKeeper = new Channel(timeline);
    }

    void begin() {
        findKeeper();
        dial();
    }

    void die() {
        alive = false;
        toKeeper.cut();
        fromKeeper.cut();
        hangUp();
    }

    void loseKeeper() {
        toKeeper.cut();
        fromKeeper.cut();
        fromKeeper = new Channel(timeline);
        findKeeper();
    }

    private void findKeeper() {
        List<Holding> inventory = node.keeper.inventory();
        fromKeeper.send(() -> {
            toKeeper = new Channel(timeline);
            on(new NodeEvent.KeeperInventory(inventory));
        });
        node.keeper.listener = holding -> {
            fromKeeper.send(() -> on(new NodeEvent.KeeperProgress(holding)));
            mayCrash();
        };
    }

    private void mayCrash() {
        if (alive && world.weather.strikes(Fault.CRASH_AT_A_NODES_WRITE)) {
            node.crashAgent();
        }
    }

    private void dial() {
        if (!alive) {
            return;
        }
        SimulatedOperator peer =
                leadership.answering().filter(_ -> node.isReachable()).orElse(null);
        if (peer == null) {
            timeline.after(REDIAL, this::dial);
            return;
        }
        var down = new Channel(timeline);
        connection = new Connection(
                peer,
                new Channel(timeline),
                down,
                message -> transmit(down, () -> {
                    node.heard.add(message);
                    on(new NodeEvent.OperatorSaid(message));
                }));
        peer.accept(node.name(), connection.stream());
        on(new NodeEvent.OperatorConnected());
        say(new Event.NodeHealth(node.name(), null));
    }

    /** A stream loses a message only by breaking. */
    private void transmit(Channel channel, Runnable delivery) {
        Duration delay = world.weather.strikes(Fault.LATE_MESSAGE) ? timeline.upTo(LONGEST_STALL) : timeline.lag();
        channel.send(delay, () -> {
            if (world.weather.strikes(Fault.LOST_MESSAGE)) {
                hangUp();
            } else {
                delivery.run();
            }
        });
        if (world.weather.strikes(Fault.REPEATED_MESSAGE)) {
            channel.send(delivery);
        }
    }

    void hangUpOn(SimulatedOperator gone) {
        if (connection != null && connection.peer().equals(gone)) {
            hangUp();
        }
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
                timeline.lag(),
                () -> old.peer().hear(node.name(), old.stream(), new Event.NodeDisconnected(node.name())));
        on(new NodeEvent.OperatorLost());
        timeline.after(timeline.lag(), this::dial);
    }

    private void say(Event event) {
        Connection current = connection;
        if (current != null) {
            transmit(current.up(), () -> current.peer().hear(node.name(), current.stream(), event));
        }
    }

    void on(NodeEvent event) {
        SimulatedKeeper keeper = node.keeper;
        for (NodeEffect effect : machine.on(event, node.clock.now())) {
            switch (effect) {
                case NodeEffect.PersistTerm persist -> {
                    node.storedTerm = persist.term();
                    mayCrash();
                }
                case NodeEffect.Hold hold -> toKeeper.send(() -> keeper.hold(hold.attempt(), hold.share()));
                case NodeEffect.Run run -> toKeeper.send(() -> keeper.tell(run.attempt(), SimulatedShare::run));
                case NodeEffect.Retime retime ->
                    toKeeper.send(() -> keeper.tell(retime.attempt(), share -> share.retime(retime.timing())));
                case NodeEffect.Stop stop -> toKeeper.send(() -> keeper.tell(stop.attempt(), SimulatedShare::stop));
                case NodeEffect.Drop drop -> toKeeper.send(() -> keeper.drop(drop.attempt()));
                case NodeEffect.Report report -> say(new Event.NodeSaid(node.name(), withStakes(report.message())));
            }
        }
    }

    private FromNode withStakes(FromNode message) {
        return message instanceof FromNode.AllHoldings all
                ? all.with(all.holdings().stream()
                        .filter(holding -> holding.stage() != Holding.Stage.ENDED)
                        .map(holding -> world.truth.of(holding.attempt()).stake())
                        .toList())
                : message;
    }
}
