package io.karve.core.simulation;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Which operator leads, and which has yet to notice that it no longer does. */
final class Leadership {
    private static final Duration LONGEST_OVERLAP = Duration.ofSeconds(40);
    private static final Duration LONG_OUTAGE = Duration.ofMinutes(12);

    private final World world;
    private final List<SimulatedOperator> running = new ArrayList<>();

    Leadership(World world) {
        this.world = world;
    }

    /** Starts the first operator, and an agent on each node of the store. */
    void begin() {
        world.store.nodes.forEach((name, config) -> {
            world.nodes.put(name, new SimulatedNode(world, config, this));
            world.store.boots.put(name, world.truth.bootOf(name));
        });
        elect();
        world.nodes.values().forEach(SimulatedNode::startAgent);
    }

    private void elect() {
        world.timeline.note("a new operator has term", ++world.store.term);
        var operator = new SimulatedOperator(world, this);
        running.add(operator);
        operator.load();
    }

    Optional<SimulatedOperator> leader() {
        return running.isEmpty() || !running.getLast().leads() ? Optional.empty() : Optional.of(running.getLast());
    }

    /** The one that an agent reaches, which may be a deposed one. */
    Optional<SimulatedOperator> answering() {
        return running.isEmpty() ? Optional.empty() : Optional.of(world.timeline.oneOf(running));
    }

    void crash(SimulatedOperator operator) {
        if (operator.leads()) {
            Timeline timeline = world.timeline;
            timeline.after(timeline.upTo(timeline.chance(0.03) ? LONG_OUTAGE : SimulatedNode.MOMENT), this::elect);
        }
        end(operator);
    }

    /** The old leader keeps its streams and goes on deciding and ordering. Its Lease only keeps it from new writes. */
    void depose(SimulatedOperator operator) {
        operator.depose();
        elect();
        world.timeline.after(world.timeline.upTo(LONGEST_OVERLAP), () -> end(operator));
    }

    private void end(SimulatedOperator operator) {
        operator.die();
        running.remove(operator);
        world.nodes
                .values()
                .forEach(node -> world.timeline.after(
                        world.timeline.lag(), () -> node.withAgent(agent -> agent.hangUpOn(operator))));
    }
}
