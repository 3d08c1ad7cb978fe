package io.karve.crds.job;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.kubernetes.api.model.IntOrString;
import org.jspecify.annotations.Nullable;

/** A later part of a heterogeneous job: the fields of a spec that each part has of its own. */
public record JobPart(
        @JsonPropertyDescription(CARRIED) @Nullable String name,
        @JsonPropertyDescription(OWN) @Nullable String partition,
        @JsonPropertyDescription(OWN) @Nullable IntOrString nodes,

        @Min(1) @Max(Integer.MAX_VALUE) @JsonPropertyDescription(OWN) @Nullable
        Integer tasks,

        @Min(1) @Max(Integer.MAX_VALUE) @JsonPropertyDescription(OWN) @Nullable
        Integer tasksPerNode,

        @Min(1) @Max(Integer.MAX_VALUE) @JsonPropertyDescription(OWN) @Nullable
        Integer cpusPerTask,

        @Min(1) @Max(Integer.MAX_VALUE) @JsonPropertyDescription(OWN) @Nullable
        Integer threadsPerCore,

        @Min(1) @Max(Integer.MAX_VALUE) @JsonPropertyDescription(OWN) @Nullable
        Integer tasksPerCore,

        @Min(1) @Max(Integer.MAX_VALUE) @JsonPropertyDescription(OWN) @Nullable
        Integer tasksPerSocket,

        @Min(1) @Max(Integer.MAX_VALUE) @JsonPropertyDescription(OWN) @Nullable
        Integer socketsPerNode,

        @Min(1) @Max(Integer.MAX_VALUE) @JsonPropertyDescription(OWN) @Nullable
        Integer coresPerSocket,

        @Min(1) @Max(Integer.MAX_VALUE) @JsonPropertyDescription(OWN) @Nullable
        Integer minCpus,

        @JsonPropertyDescription(OWN) @Nullable Boolean overcommit,
        @JsonPropertyDescription(OWN) @Nullable IntOrString tmpDisk,
        @JsonPropertyDescription(OWN) @Nullable String prefer,
        @JsonPropertyDescription(OWN) @Nullable String hint,
        @JsonPropertyDescription(CARRIED) @Nullable String distribution,
        @JsonPropertyDescription(CARRIED) @Nullable IntOrString memory,
        @JsonPropertyDescription(OWN) @Nullable IntOrString memoryPerCpu,
        @JsonPropertyDescription(OWN) @Nullable IntOrString gpusPerNode,
        @JsonPropertyDescription(OWN) @Nullable IntOrString gpus,
        @JsonPropertyDescription(OWN) @Nullable IntOrString gpusPerTask,

        @Min(1) @Max(Integer.MAX_VALUE) @JsonPropertyDescription(OWN) @Nullable
        Integer tasksPerGpu,

        @Min(1) @Max(Integer.MAX_VALUE) @JsonPropertyDescription(OWN) @Nullable
        Integer cpusPerGpu,

        @JsonPropertyDescription(OWN) @Nullable IntOrString memoryPerGpu,
        @JsonPropertyDescription(OWN) @Nullable String gpuBind,
        @JsonPropertyDescription(OWN) @Nullable String gres,
        @JsonPropertyDescription(OWN) @Nullable Boolean exclusive,
        @JsonPropertyDescription(OWN) @Nullable String constraint,
        @JsonPropertyDescription(OWN) @Nullable String nodeList,
        @JsonPropertyDescription(CARRIED) @Nullable String exclude) {
    private static final String OWN = "As in the spec, for this part.";
    private static final String CARRIED = OWN + " Default: that of the part before.";
}
