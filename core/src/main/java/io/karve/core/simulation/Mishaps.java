package io.karve.core.simulation;

import io.karve.core.cluster.Event;
import io.karve.core.maintenance.Reboot;
import io.karve.core.maintenance.Turn;
import io.karve.core.node.AfterReboot;
import io.karve.core.site.Outage;
import io.karve.core.site.PartitionConfig;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;

/** The faults and the admins' acts that come at times of their own. */
record Mishaps(World world, Leadership leadership, Users users) {
    private static final Duration LONG = Duration.ofMinutes(8);

    /** Each is given a node, which not all of them need. */
    List<Consumer<SimulatedNode>> kinds() {
        Timeline timeline = world.timeline;
        return List.of(
                _ -> withLeader(operator -> strike(Fault.OPERATOR_CRASH, () -> leadership.crash(operator))),
                _ -> withLeader(operator -> strike(Fault.TWO_LEADERS, () -> leadership.depose(operator))),
                _ -> stepClock(Fault.OPERATOR_CLOCK_STEP, world.clock),
                node -> stepClock(Fault.NODE_CLOCK_STEP, node.clock),
                node -> node.withAgent(_ -> strike(Fault.AGENT_CRASH, node::crashAgent)),
                node -> node.withAgent(_ -> strike(Fault.KEEPER_CRASH, node::crashKeeper)),
                node -> node.withAgent(_ -> strike(Fault.REBOOT, node::reboot)),
                node -> strike(
                        Fault.CUT_OFF_NODE,
                        () -> node.cutOff(timeline.upTo(timeline.chance(0.3) ? LONG : SimulatedNode.MOMENT))),
                SimulatedNode::hearFromThePast,
                node -> withLeader(operator -> maintain(operator, node)),
                node -> withLeader(operator -> delete(operator, node)),
                _ -> closePartition());
    }

    private void withLeader(Consumer<SimulatedOperator> action) {
        leadership.leader().filter(SimulatedOperator::isReady).ifPresent(action);
    }

    private void strike(Fault fault, Runnable action) {
        world.weather.struck(fault);
        action.run();
    }

    private void stepClock(Fault fault, WallClock clock) {
        world.truth.clocksHaveStepped = true;
        strike(fault, clock::step);
    }

    void meddle() {
        List<Store.Row> rows =
                world.store.rows.stream().filter(row -> !row.deleted).toList();
        if (!rows.isEmpty()) {
            // The latest jobs are the likeliest to be waiting or running.
            List<Store.Row> among =
                    rows.subList(world.timeline.chance(0.7) ? Math.max(0, rows.size() - 4) : 0, rows.size());
            world.weather.disturb();
            withLeader(operator -> users.meddle(operator, world.timeline.oneOf(among)));
        }
    }

    private void maintain(SimulatedOperator operator, SimulatedNode node) {
        Timeline timeline = world.timeline;
        Instant now = world.clock.now();
        Turn turn = switch (timeline.between(0, 5)) {
            case 0, 1 -> {
                boolean down = timeline.chance(0.5);
                world.coverage.count(down ? Feature.DOWN_MARK : Feature.DRAIN);
                timeline.after(timeline.upTo(Duration.ofMinutes(2)), () -> resume(node));
                yield new Turn.Marked(new Outage(down, "repair", "admin", now));
            }
            case 2 ->
                new Turn.RebootAsked(new Reboot(timeline.chance(0.5), AfterReboot.RESUME, "", "admin", now, null));
            case 3 ->
                timeline.chance(0.5)
                        ? new Turn.PowerDownAsked(timeline.chance(0.5), "", "admin")
                        : new Turn.PowerUpAsked("admin");
            default -> new Turn.Resumed();
        };
        turn(operator, node, turn);
    }

    void resume(SimulatedNode node) {
        withLeader(operator -> turn(operator, node, new Turn.Resumed()));
    }

    private void turn(SimulatedOperator operator, SimulatedNode node, Turn turn) {
        long ticket = users.nextTicket();
        world.weather.disturb();
        operator.ask(ticket, new Event.ChangeNode(ticket, node.name(), turn), _ -> {});
    }

    /** Its agent registers it anew. */
    private void delete(SimulatedOperator operator, SimulatedNode node) {
        String name = node.name();
        if (world.store.nodes.remove(name) == null) {
            return;
        }
        world.coverage.count(Feature.NODE_DELETION);
        world.weather.disturb();
        world.store.upkeeps.remove(name);
        world.truth.suffers(name, Truth.Trouble.GIVEN_UP);
        node.deletions++;
        node.cutOff(Duration.ZERO);
        operator.tell(new Event.NodeRemoved(name));
        world.timeline.after(world.timeline.upTo(SimulatedNode.MOMENT), () -> {
            world.store.nodes.put(name, node.config);
            leadership.leader().ifPresent(leader -> leader.tell(new Event.NodePut(node.config, null)));
            node.switchOn();
        });
    }

    private void closePartition() {
        PartitionConfig partition = world.timeline.oneOf(List.copyOf(world.store.partitions.values()));
        world.coverage.count(Feature.PARTITION_DOWN);
        put(partition, PartitionConfig.State.DOWN);
        world.timeline.after(
                world.timeline.upTo(Duration.ofMinutes(1)), () -> put(partition, PartitionConfig.State.UP));
    }

    private void put(PartitionConfig old, PartitionConfig.State state) {
        PartitionConfig changed = SiteMaker.inState(old, state);
        world.store.partitions.put(changed.name(), changed);
        leadership
                .leader()
                .ifPresent(operator -> operator.watched(() -> {
                    world.weather.disturb();
                    operator.tell(new Event.PartitionPut(changed));
                }));
    }
}
