package io.karve.operator.site;

import io.karve.core.hardware.Hardware;
import io.karve.core.health.Ailment;
import io.karve.core.maintenance.Equipment;
import io.karve.core.maintenance.Power;
import io.karve.core.maintenance.Turn;
import io.karve.core.maintenance.Upkeep;
import io.karve.core.site.Countable;
import io.karve.core.site.NodeConfig;
import io.karve.core.site.Outage;
import io.karve.crds.node.KarveNode;
import io.karve.crds.node.NodeChange;
import io.karve.crds.node.NodeSpec;
import io.karve.crds.node.NodeStatus;
import io.karve.jobspec.value.Controls;
import io.karve.jobspec.value.Memory;
import io.karve.operator.loop.Loop;
import io.karve.operator.store.Conditions;
import io.karve.operator.store.Flaws;
import io.karve.operator.store.StatusWriter;
import io.karve.protocol.agent.ToAgent;
import io.karve.protocol.agent.ToOperator;
import io.karve.protocol.link.Link;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One Node resource, and what its agent has said. */
final class NodeEntry {
    static final String SILENT = "NotResponding";

    final String name;
    private final StatusWriter.Slot slot;
    private @Nullable NodeStatus status;
    private long generation;
    NodeSpec spec = NodeSpec.DEFAULT;
    Optional<String> flaw = Optional.empty();
    Map<String, String> labels = Map.of();

    @Nullable
    Hardware hardware;

    @Nullable
    String address;

    @Nullable
    String bootId;

    @Nullable
    Boolean limitsEnforced;

    Upkeep upkeep = Upkeep.NONE;

    /** What it had on the boot in bootId. */
    @Nullable
    Equipment equipment;

    /** The boot of its newest stream, which bootId follows. */
    @Nullable
    String liveBoot;

    /** The stream on which its reboot or its boot check is being run. */
    @Nullable
    Link scriptOn;

    Instant nextCheck = Instant.EPOCH;

    /** The admins whose commands are being stored, in the order of their writes. */
    final Queue<String> actors = new ArrayDeque<>();
    /** The labels that partitions select it by; absent unless it runs jobs. */
    @Nullable
    Map<String, String> selectable;

    /** What the machine was last given. */
    @Nullable
    NodeConfig config;

    @Nullable
    Link link;
    /** What was last sent on this link; absent until the agent has reported its holdings. */
    ToAgent.@Nullable Configure configuration;

    boolean healthKnown;
    ToOperator.Health health = ToOperator.Health.GOOD;
    Ailment losses = Ailment.NONE;

    @Nullable
    Instant resumed;

    /** That of its health which keeps it from jobs. */
    @Nullable
    String problem;

    /** Stays as it was once the Kubernetes node and its labels are gone. */
    boolean compute = true;

    boolean login;

    /** Why it may not take jobs for want of its guard pod. On a node that sleeps, that is part of the wake. */
    @Nullable
    String unguarded;

    /** Why it may not be powered down, as the machine was last told. */
    @Nullable
    String keptOn;

    /** What is wrong with the spec. */
    private @Nullable String invalid;

    NodeEntry(KarveNode node, StatusWriter.Slot slot) {
        name = node.getMetadata().getName();
        this.slot = slot;
        status = node.getStatus();
        if (status != null) {
            hardware = status.hardware() == null ? null : NodeForms.restored(status.hardware());
            upkeep = UpkeepForms.restored(status);
            equipment = UpkeepForms.equipment(status);
            address = status.address();
            bootId = status.bootId();
            limitsEnforced = status.limitsEnforced();
            compute = !Boolean.FALSE.equals(status.compute());
        }
        // It was probably out of service, and only an admin can say that it may work again.
        node.flawAt("status.outage")
                .map(why -> new Turn.Marked(new Outage(false, why, Upkeep.SYSTEM, Loop.now())))
                .ifPresent(drain -> upkeep = upkeep.after(drain, Loop.now()));
    }

    void update(KarveNode node) {
        spec = Objects.requireNonNullElse(node.getSpec(), NodeSpec.DEFAULT);
        flaw = node.specFlaw();
        labels = node.getMetadata().getLabels();
        generation = node.getMetadata().getGeneration();
    }

    void takeRoles(@Nullable Host host) {
        compute = Objects.requireNonNullElse(spec.compute(), host == null ? compute : host.isLabelled(Host.COMPUTE));
        login = Objects.requireNonNullElse(spec.login(), host != null && host.isLabelled(Host.LOGIN));
    }

    List<NodeChange> history() {
        return status == null || status.history() == null ? List.of() : status.history();
    }

    boolean isPublished() {
        return status != null && status.observedGeneration() == generation;
    }

    NodeConfig configure(Hardware found, @Nullable Host host, Load pods) {
        // Pods come and go freely on a login node, and each new reserve costs a write and a new plan.
        Reserve reserve = Reserve.of(found, host == null ? Load.NONE : host.withheld(), compute ? pods : Load.NONE);
        invalid = flaw.orElse(null);
        List<Countable> countables = List.of();
        Memory tmpDisk = Memory.NONE;
        try {
            reserve = reserve.overriddenBy(spec.reserved());
            tmpDisk = Quantities.read("tmpDisk", spec.tmpDisk(), Memory::parse).orElse(tmpDisk);
            countables = NodeForms.countables(spec.gres());
        } catch (RuntimeException e) {
            invalid = Flaws.problemOf(e);
        }
        return new NodeConfig(
                name, found, spec.features(), reserve.cores(), reserve.memory(), outageFrom(host), countables, tmpDisk);
    }

    private @Nullable Outage outageFrom(@Nullable Host host) {
        if (host == null) {
            return mark(true, "its Kubernetes node does not exist");
        }
        if (host.outOfService()) {
            return mark(true, "its Kubernetes node has the out-of-service taint");
        }
        return Stream.of(
                        invalid,
                        spec.drain() == null ? null : spec.drain().reason(),
                        host.cordoned() ? "its Kubernetes node is cordoned" : null,
                        compute && !upkeep.isDormant() ? unguarded : null)
                .flatMap(Stream::ofNullable)
                .findFirst()
                .map(reason -> mark(false, reason))
                .orElse(null);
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

    NodeStatus present() {
        Outage outage = upkeep.outage();
        Outage configured = config == null ? null : config.outage();
        Optional<Outage> worst =
                Stream.concat(upkeep.outages(), Stream.ofNullable(configured)).max(Comparator.comparing(Outage::down));
        Power power = upkeep.power();
        String state = "Ready";
        String reason = null;
        if (worst.isPresent()) {
            boolean ill = configured == null && upkeep.onlyLacksHardware();
            state = worst.get().down() ? "Down" : ill ? "Unhealthy" : "Drain";
            reason = Controls.masked(worst.get().reason());
        } else if (power != null && power.isDormant()) {
            state = switch (power.stage()) {
                case POWERING_DOWN -> "PoweringDown";
                case POWERING_UP -> "PoweringUp";
                default -> "PoweredDown";
            };
        } else if (!healthKnown) {
            state = SILENT;
            reason = "its agent is not connected";
        } else if (problem != null) {
            state = "Unhealthy";
            reason = problem;
        }
        var conditions = new Conditions(status == null ? null : status.conditions());
        // A drain that Git asks for must not keep a GitOps tool waiting.
        var ready = conditions.of(
                "Ready", reason == null || spec.drain() != null, state, Objects.requireNonNullElse(reason, ""));
        List<NodeChange> history = new Logbook(history()).after(state, reason, upkeep, configured, actors.peek());
        return new NodeStatus(
                generation,
                state,
                reason == null && hardware != null ? hardware.faults().orElse(null) : reason,
                compute,
                login,
                config == null ? null : config.reservedCores(),
                config == null ? null : config.reservedMemory().megabytes(),
                address,
                bootId,
                limitsEnforced,
                hardware == null ? null : NodeForms.stored(hardware),
                outage == null ? null : NodeForms.stored(outage),
                UpkeepForms.stored(upkeep, equipment),
                history.isEmpty() ? null : history,
                invalid == null ? List.of(ready) : conditions.ready(invalid));
    }
}
