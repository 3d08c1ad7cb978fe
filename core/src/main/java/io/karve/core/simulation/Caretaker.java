package io.karve.core.simulation;

import io.karve.core.cluster.Event;
import io.karve.core.maintenance.Equipment;
import io.karve.core.maintenance.Power;
import io.karve.core.maintenance.Turn;
import io.karve.core.maintenance.Upkeep;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** The part of an operator that notices boots, and reboots, checks and switches a node as its stored upkeep says. */
final class Caretaker {
    private final World world;
    private final SimulatedOperator operator;
    private final Map<String, String> boots;

    Caretaker(World world, SimulatedOperator operator) {
        this.world = world;
        this.operator = operator;
        boots = new HashMap<>(world.store.boots);
    }

    void registered(String node) {
        String boot = world.truth.bootOf(node);
        if (!boot.equals(boots.put(node, boot))) {
            operator.tell(new Event.NodeTurned(
                    node, new Turn.Booted(Equipment.of(world.node(node).config.hardware()))));
        }
    }

    /** What is to be done once the node's upkeep, as it is now, has been stored. */
    Runnable storing(String node) {
        String boot = Objects.requireNonNull(boots.get(node));
        return () -> {
            world.store.boots.put(node, boot);
            follow(node);
        };
    }

    void follow(String name) {
        world.timeline.after(world.timeline.lag(), () -> {
            Upkeep upkeep = world.store.upkeeps.get(name);
            if (operator.leads() && upkeep != null) {
                follow(world.node(name), upkeep);
            }
        });
    }

    private void follow(SimulatedNode node, Upkeep upkeep) {
        if (upkeep.check() != null) {
            operator.tell(new Event.NodeTurned(node.name(), new Turn.Checked(null)));
        }
        if (upkeep.reboot() != null
                && world.truth.bootOf(node.name()).equals(upkeep.reboot().issuedOn())) {
            world.room.emptied(node.name());
            world.coverage.count(Feature.REBOOT_ON_REQUEST);
            node.reboot();
        }
        Power power = upkeep.power();
        if (power == null
                || !power.isSwitching()
                || node.isOff() == (power.stage() == Power.Stage.POWERING_DOWN)
                || world.weather.strikes(Fault.FAILED_POWER_SWITCH)) {
            return;
        }
        if (node.isOff()) {
            world.coverage.count(Feature.POWER_UP);
            node.switchOn();
        } else {
            world.room.emptied(node.name());
            world.coverage.count(Feature.POWER_DOWN);
            node.switchOff();
        }
    }
}
