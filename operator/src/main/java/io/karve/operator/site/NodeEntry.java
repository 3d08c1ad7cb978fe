package io.karve.operator.site;

import io.karve.core.hardware.Hardware;
import io.karve.core.site.NodeConfig;
import io.karve.core.site.Outage;
import io.karve.crds.node.KarveNode;
import io.karve.crds.node.NodeSpec;
import io.karve.crds.node.NodeStatus;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.Memory;
import io.karve.operator.loop.Loop;
import io.karve.operator.store.Conditions;
import io.karve.operator.store.StatusWriter;
import io.karve.protocol.agent.ToAgent;
import io.karve.protocol.link.Link;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One Node resource, and what its agent has said. */
final class NodeEntry {
    final String name;
    private final StatusWriter.Slot slot;
    private @Nullable NodeStatus status;
    private long generation;
    NodeSpec spec = NodeSpec.DEFAULT;
    Map<String, String> labels = Map.of();

    @Nullable
    Hardware hardware;

    @Nullable
    String address;

    @Nullable
    String bootId;

    @Nullable
    Boolean limitsEnforced;
    /** From a command or a failed launch. */
    @Nullable
    Outage outage;
    /** What the machine was last given. */
    @Nullable
    NodeConfig config;

    @Nullable
    Link link;
    /** What was last sent on this link; absent until the agent has reported its holdings. */
    ToAgent.@Nullable Configure configuration;

    boolean healthKnown;

    @Nullable
    String problem;

    NodeEntry(KarveNode node, StatusWriter.Slot slot) {
        name = node.getMetadata().getName();
        this.slot = slot;
        status = node.getStatus();
        if (status != null) {
            hardware = status.hardware() == null ? null : NodeForms.restored(status.hardware());
            outage = status.outage() == null ? null : NodeForms.restored(status.outage());
            address = status.address();
            bootId = status.bootId();
            limitsEnforced = status.limitsEnforced();
        }
    }

    void update(KarveNode node) {
        spec = Objects.requireNonNullElse(node.getSpec(), NodeSpec.DEFAULT);
        labels = node.getMetadata().getLabels();
        generation = node.getMetadata().getGeneration();
    }

    boolean isPublished() {
        return status != null && status.observedGeneration() == generation;
    }

    NodeConfig configure(Hardware found, @Nullable Host host) {
        var reserved = Objects.requireNonNullElse(spec.reserved(), new NodeSpec.Reserved(0, null));
        Outage mark = spec.drain() == null ? null : mark(false, spec.drain().reason());
        Memory memory = Memory.NONE;
        try {
            memory = Quantities.read("reserved.memory", reserved.memory(), Memory::parse)
                    .orElse(Memory.NONE);
        } catch (InvalidInputException e) {
            mark = mark(false, String.valueOf(e.getMessage()));
        }
        if (host == null || host.outOfService()) {
            mark = mark(
                    true,
                    host == null
                            ? "its Kubernetes node does not exist"
                            : "its Kubernetes node has the out-of-service taint");
        }
        return new NodeConfig(name, found, spec.features(), reserved.cores(), memory, mark);
    }

    private Outage mark(boolean down, String reason) {
        Outage before = config == null ? null : config.outage();
        return before != null && before.reason().equals(reason)
                ? before
                : new Outage(down, reason, "kubernetes", Loop.now());
    }

    void publishIfChanged() {
        if (!present().equals(status)) {
            publish(() -> {});
        }
    }

    /** Runs once all that was published is stored. */
    void whenStored(Runnable stored) {
        slot.whenStored(stored);
    }

    void publish(Runnable stored) {
        status = present();
        slot.write(status, stored);
    }

    private NodeStatus present() {
        Optional<Outage> worst = Stream.of(
                        Optional.ofNullable(outage), Optional.ofNullable(config).map(NodeConfig::outage))
                .flatMap(Optional::stream)
                .max(Comparator.comparing(Outage::down));
        String state = "Ready";
        String reason = null;
        if (worst.isPresent()) {
            state = worst.get().down() ? "Down" : "Drain";
            reason = worst.get().reason();
        } else if (!healthKnown) {
            state = "NotResponding";
            reason = "its agent is not connected";
        } else if (problem != null) {
            state = "Unhealthy";
            reason = problem;
        }
        var ready = new Conditions(status == null ? null : status.conditions())
                .of("Ready", reason == null, state, Objects.requireNonNullElse(reason, ""));
        return new NodeStatus(
                generation,
                state,
                reason,
                address,
                bootId,
                limitsEnforced,
                hardware == null ? null : NodeForms.stored(hardware),
                outage == null ? null : NodeForms.stored(outage),
                List.of(ready));
    }
}
