package io.karve.core.simulation;

import io.karve.core.node.NodeEvent;
import io.karve.core.node.ToNode;
import io.karve.core.site.NodeConfig;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A machine, which outlives its agents: its power, its clock, its network and its disk. */
final class SimulatedNode {
    static final Duration MOMENT = Duration.ofSeconds(8);

    final NodeConfig config;
    final WallClock clock;
    final SimulatedKeeper keeper;

    /** All that any operator has said to it. */
    final List<ToNode> heard = new ArrayList<>();

    long storedTerm;

    /** Of its Node resource. */
    int deletions;

    private final World world;
    private final Leadership leadership;
    private @Nullable SimulatedAgent agent;
    private boolean off;
    private Instant cutOffUntil = Instant.MIN;

    SimulatedNode(World world, NodeConfig config, Leadership leadership) {
        this.world = world;
        this.config = config;
        this.leadership = leadership;
        clock = new WallClock(world.timeline);
        keeper = new SimulatedKeeper(world, clock);
    }

    String name() {
        return config.name();
    }

    boolean isOff() {
        return off;
    }

    boolean isReachable() {
        return !world.timeline.now().isBefore(cutOffUntil) && world.store.nodes.containsKey(name());
    }

    void startAgent() {
        if (agent == null && !off) {
            agent = new SimulatedAgent(world, this, leadership);
            agent.begin();
        }
    }

    void withAgent(Consumer<SimulatedAgent> action) {
        Optional.ofNullable(agent).ifPresent(action);
    }

    void crashAgent() {
        withAgent(SimulatedAgent::die);
        agent = null;
        world.timeline.after(world.timeline.upTo(MOMENT), this::startAgent);
    }

    void crashKeeper() {
        keeper.die();
        withAgent(SimulatedAgent::loseKeeper);
    }

    void reboot() {
        world.timeline.note(name(), "reboots");
        crashAgent();
        keeper.powerOff();
        world.truth.rebooted(name());
    }

    void switchOff() {
        reboot();
        off = true;
    }

    void switchOn() {
        off = false;
        world.timeline.after(world.timeline.upTo(MOMENT), this::startAgent);
    }

    /** Cuts the stream, and lets no new one through for a while. */
    void cutOff(Duration time) {
        cutOffUntil = Collections.max(List.of(cutOffUntil, world.timeline.now().plus(time)));
        withAgent(SimulatedAgent::hangUp);
    }

    /** Repeats something that an earlier operator said, as one would that woke from a pause. */
    void hearFromThePast() {
        List<ToNode> stale =
                heard.stream().filter(message -> message.term() < storedTerm).toList();
        if (agent != null && !stale.isEmpty()) {
            world.weather.struck(Fault.ORDER_OF_AN_OLD_TERM);
            agent.on(new NodeEvent.OperatorSaid(world.timeline.oneOf(stale)));
        }
    }
}
