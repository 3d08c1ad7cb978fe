package io.karve.operator.site;

import io.karve.core.hardware.Hardware;
import io.karve.core.site.Outage;
import io.karve.crds.node.NodeHardware;
import io.karve.crds.node.NodeStatus;
import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.Memory;

/** The core's node types as a Node's status has them, and back. */
final class NodeForms {
    private NodeForms() {}

    static NodeHardware stored(Hardware hardware) {
        return NodeHardware.of(
                hardware.cores().stream()
                        .map(core -> new NodeHardware.Core(
                                core.socket(), core.numa(), core.threads().toString()))
                        .toList(),
                hardware.cores().stream()
                        .mapToInt(core -> core.threads().size())
                        .sum(),
                hardware.memory().megabytes(),
                hardware.gpus().stream()
                        .map(gpu -> new NodeHardware.Gpu(gpu.model(), gpu.numa(), gpu.device()))
                        .toList());
    }

    static Hardware restored(NodeHardware hardware) {
        return new Hardware(
                hardware.cores().stream()
                        .map(core -> new Hardware.Core(core.socket(), core.numa(), IndexSet.parse(core.threads())))
                        .toList(),
                new Memory(hardware.memoryMegabytes()),
                hardware.gpus().stream()
                        .map(gpu -> new Hardware.Gpu(gpu.model(), gpu.numa(), gpu.device()))
                        .toList());
    }

    static NodeStatus.Outage stored(Outage outage) {
        return new NodeStatus.Outage(outage.down(), outage.reason(), outage.by(), outage.since());
    }

    static Outage restored(NodeStatus.Outage outage) {
        return new Outage(outage.down(), outage.reason(), outage.by(), outage.since());
    }
}
