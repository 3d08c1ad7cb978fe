package io.karve.crds.node;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Required;
import io.karve.crds.StatusCondition;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

@JsonClassDescription("The node's hardware and state. Only the operator writes it.")
public record NodeStatus(
        @Default("-1")
        @JsonPropertyDescription("The generation that this status is about; -1 until the operator has written one.")
        long observedGeneration,

        @JsonPropertyDescription(
                "Ready, Drain, Down, NotResponding, Unhealthy, PoweringDown, PoweredDown or PoweringUp. What jobs hold of it changes too often to be stored: see sinfo.")
        @Nullable
        String state,

        @JsonPropertyDescription("Why the node takes no jobs, or else which of its GPUs have failed.") @Nullable
        String reason,

        @JsonPropertyDescription("Whether it runs jobs, by its spec or its label.") @Nullable
        Boolean compute,

        @JsonPropertyDescription("Whether it is a login node, by its spec or its label.") @Nullable
        Boolean login,

        @JsonPropertyDescription("The physical cores that are kept from jobs.") @Nullable
        Integer reservedCores,

        @JsonPropertyDescription("The memory that is kept from jobs, in megabytes of 2^20 bytes.") @Nullable
        Long reservedMemoryMegabytes,

        @JsonPropertyDescription("Where other agents reach this node's agent, as host:port.") @Nullable
        String address,

        @JsonPropertyDescription("The boot of the host that its agent last reported.") @Nullable
        String bootId,

        @JsonPropertyDescription("False where the keeper has no cgroups, so that a job can use more than its share.")
        @Nullable
        Boolean limitsEnforced,

        @JsonPropertyDescription("What the agent discovered.") @Nullable
        NodeHardware hardware,

        @JsonPropertyDescription(
                "A drain or down set by scontrol, or by the operator after a fault. scontrol resume lifts it.")
        @Nullable
        Outage outage,

        @JsonPropertyDescription("Its reboots and its power, and the checks after a boot.") @Nullable
        NodeUpkeep upkeep,

        @JsonPropertyDescription("Its latest changes of state, oldest first.") @Nullable
        List<NodeChange> history,

        @JsonPropertyDescription(
                "Ready, which is true while the node takes jobs, sleeps or is drained by its spec, and Stalled if the spec cannot be used.")
        @Nullable
        List<StatusCondition> conditions) {
    public record Outage(
            @JsonPropertyDescription("Whether the node is down and has lost its jobs, rather than draining.")
            boolean down,

            @Required @JsonPropertyDescription("Why.") String reason,

            @Required @JsonPropertyDescription("Who set it.")
            String by,

            @Required @JsonPropertyDescription("When it was set.")
            Instant since) {}
}
