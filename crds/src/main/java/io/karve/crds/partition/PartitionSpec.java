package io.karve.crds.partition;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.karve.crds.Forms;
import io.karve.crds.account.LimitsSpec;
import io.karve.crds.account.PreemptionSpec;
import java.util.Map;
import org.jspecify.annotations.Nullable;

@JsonClassDescription(
        "The partition's nodes and limits. With neither nodes nor nodeSelector it has all nodes; a limit that is left out is no limit.")
@ValidationRule(
        value = "!(has(self.nodes) && has(self.nodeSelector))",
        message = "give nodes or nodeSelector, not both")
@ValidationRule(
        value =
                "has(self.slurmName) ? has(oldSelf.slurmName) && self.slurmName == oldSelf.slurmName : !has(oldSelf.slurmName)",
        fieldPath = ".slurmName",
        message = "cannot be changed, since jobs refer to it; make a new Partition")
@ValidationRule(
        value = "!has(self.maxNodes) || self.minNodes <= self.maxNodes",
        fieldPath = ".maxNodes",
        message = "must be at least minNodes")
@ValidationRule(
        value = "!has(self.defaultTime) || string(self.defaultTime).matches('" + Forms.TIME + "')",
        fieldPath = ".defaultTime",
        message = "must be " + Forms.TIME_HINT)
@ValidationRule(
        value = "!has(self.maxTime) || string(self.maxTime).matches('" + Forms.TIME + "')",
        fieldPath = ".maxTime",
        message = "must be " + Forms.TIME_HINT)
@ValidationRule(
        value = "!has(self.defaultMemoryPerCpu) || string(self.defaultMemoryPerCpu).matches('" + Forms.MEMORY + "')",
        fieldPath = ".defaultMemoryPerCpu",
        message = "must be " + Forms.MEMORY_HINT)
@ValidationRule(
        value = "!has(self.maxMemoryPerNode) || string(self.maxMemoryPerNode).matches('" + Forms.MEMORY + "')",
        fieldPath = ".maxMemoryPerNode",
        message = "must be " + Forms.MEMORY_HINT)
public record PartitionSpec(
        @Size(max = 253)
        @Pattern("^[A-Za-z0-9_][A-Za-z0-9_.+-]*$")
        @JsonPropertyDescription(
                "The name that jobs and commands use, which may have capitals and underscores, such as CPU-Large. Default: the resource's name.")
        @Nullable
        String slurmName,

        @Size(min = 1) @JsonPropertyDescription("The nodes, as a host list such as n[1-4],gpu1.") @Nullable
        String nodes,

        @JsonPropertyDescription(
                "The nodes, as the labels that each must have, on its Kubernetes node or on its Karve Node.")
        @Nullable
        Map<String, String> nodeSelector,

        @JsonProperty("default")
        @Default("false")
        @JsonPropertyDescription("Whether jobs that name no partition come here.")
        boolean isDefault,

        @JsonPropertyDescription(
                "The time limit of a job that asks for none: " + Forms.TIME_HINT + ". Default: maxTime.")
        @Nullable
        IntOrString defaultTime,

        @JsonPropertyDescription("The longest time limit that a job may have: " + Forms.TIME_HINT + ".") @Nullable
        IntOrString maxTime,

        @JsonPropertyDescription("Memory for each CPU of a job that asks for none: " + Forms.MEMORY_HINT
                + ". Default: the node's memory divided by its CPUs.")
        @Nullable
        IntOrString defaultMemoryPerCpu,

        @Default("1") @Min(1) @Max(Integer.MAX_VALUE) @JsonPropertyDescription("The fewest nodes that a job may have.")
        Integer minNodes,

        @Min(1) @Max(Integer.MAX_VALUE) @JsonPropertyDescription("The most nodes that a job may have.") @Nullable
        Integer maxNodes,

        @Min(1)
        @Max(Integer.MAX_VALUE)
        @JsonPropertyDescription("The most CPUs that a job may have on one node.")
        @Nullable
        Integer maxCpusPerNode,

        @JsonPropertyDescription("The most memory that a job may have on one node: " + Forms.MEMORY_HINT + ".")
        @Nullable
        IntOrString maxMemoryPerNode,

        @Default("1")
        @Min(0)
        @Max(65533)
        @JsonPropertyDescription(
                "Jobs of a partition with a higher priority go first: by default each point is worth two weeks of waiting.")
        Integer priority,

        @Default("Up")
        @JsonPropertyDescription(
                "Up takes and starts jobs; Down takes jobs and starts none; Drain takes no new jobs and starts those that wait.")
        State state,

        @Default("false")
        @JsonPropertyDescription(
                "Whether a CPU is a hardware thread rather than a physical core. Jobs never share a core either way.")
        boolean countThreads,

        @JsonPropertyDescription(
                "What a job costs, in a unit of your choice. A change holds for the jobs that start after it. Default: 1 for an hour of one CPU.")
        @Nullable
        BillingWeights billing,

        @JsonPropertyDescription("Who may use it. A job must be on each list that is given. Default: all may.")
        @Nullable
        PartitionAccess allow,

        @JsonPropertyDescription("When jobs that waste what they hold are flagged, and idle ones ended.") @Nullable
        IdleSpec idle,

        @JsonPropertyDescription("Limits for its jobs, beside those of their accounts and QOS.") @Nullable
        LimitsSpec limits,

        @JsonPropertyDescription(
                "Lets the jobs of partitions with a higher priority preempt this one's. Default: they cannot.")
        @Nullable
        PreemptionSpec preemption) {

    public enum State {
        @JsonProperty("Up")
        UP,
        @JsonProperty("Down")
        DOWN,
        @JsonProperty("Drain")
        DRAIN
    }

    public PartitionSpec {
        minNodes = requireNonNullElse(minNodes, 1);
        priority = requireNonNullElse(priority, 1);
        state = requireNonNullElse(state, State.UP);
    }
}
