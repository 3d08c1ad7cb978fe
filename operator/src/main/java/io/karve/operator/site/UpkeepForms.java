package io.karve.operator.site;

import io.karve.core.maintenance.BootCheck;
import io.karve.core.maintenance.Equipment;
import io.karve.core.maintenance.Power;
import io.karve.core.maintenance.Reboot;
import io.karve.core.maintenance.Upkeep;
import io.karve.core.node.AfterReboot;
import io.karve.crds.node.NodeStatus;
import io.karve.crds.node.NodeUpkeep;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A node's upkeep as its status has it, and back. */
final class UpkeepForms {
    private UpkeepForms() {}

    static @Nullable NodeUpkeep stored(Upkeep upkeep, @Nullable Equipment equipment) {
        Reboot reboot = upkeep.reboot();
        BootCheck check = upkeep.check();
        Power power = upkeep.power();
        return equipment == null && reboot == null && check == null && power == null
                ? null
                : new NodeUpkeep(
                        equipment == null ? null : stored(equipment),
                        reboot == null
                                ? null
                                : new NodeUpkeep.Reboot(
                                        reboot.asap(),
                                        reboot.next().name(),
                                        reboot.reason().isEmpty() ? null : reboot.reason(),
                                        reboot.by(),
                                        reboot.since(),
                                        reboot.issuedOn()),
                        check == null
                                ? null
                                : new NodeUpkeep.Check(
                                        check.planned(),
                                        check.lost(),
                                        stored(check.before()),
                                        check.since(),
                                        check.problem()),
                        power == null
                                ? null
                                : new NodeUpkeep.Power(
                                        power.stage().name(),
                                        power.by(),
                                        power.since(),
                                        power.called(),
                                        power.reason()));
    }

    private static NodeUpkeep.Equipment stored(Equipment equipment) {
        return new NodeUpkeep.Equipment(equipment.cores(), equipment.megabytes(), equipment.gpuCards());
    }

    static Upkeep restored(NodeStatus status) {
        Optional<NodeUpkeep> upkeep = Optional.ofNullable(status.upkeep());
        return new Upkeep(
                status.outage() == null ? null : NodeForms.restored(status.outage()),
                upkeep.map(NodeUpkeep::reboot)
                        .map(reboot -> new Reboot(
                                reboot.asap(),
                                AfterReboot.valueOf(reboot.nextState()),
                                Objects.requireNonNullElse(reboot.reason(), ""),
                                reboot.by(),
                                reboot.since(),
                                reboot.issuedOn()))
                        .orElse(null),
                upkeep.map(NodeUpkeep::check)
                        .map(check -> new BootCheck(
                                check.planned(),
                                check.lost(),
                                restored(check.before()),
                                check.since(),
                                check.problem()))
                        .orElse(null),
                upkeep.map(NodeUpkeep::power)
                        .map(power -> new Power(
                                Power.Stage.valueOf(power.stage()),
                                power.by(),
                                power.since(),
                                power.called(),
                                power.reason()))
                        .orElse(null));
    }

    static @Nullable Equipment equipment(NodeStatus status) {
        return Optional.ofNullable(status.upkeep())
                .map(NodeUpkeep::equipment)
                .map(UpkeepForms::restored)
                .orElse(null);
    }

    private static Equipment restored(NodeUpkeep.Equipment equipment) {
        return new Equipment(equipment.cores(), equipment.memoryMegabytes(), equipment.gpuCards());
    }
}
