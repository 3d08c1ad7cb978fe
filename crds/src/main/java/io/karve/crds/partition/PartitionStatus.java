package io.karve.crds.partition;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.karve.crds.StatusCondition;
import java.util.List;
import org.jspecify.annotations.Nullable;

@JsonClassDescription("The partition as the operator sees it.")
public record PartitionStatus(
        @Default("-1")
        @JsonPropertyDescription("The generation that this status is about; -1 until the operator has written one.")
        long observedGeneration,

        @JsonPropertyDescription("The partition's nodes, as a host list.") @Nullable
        String nodes,

        @JsonPropertyDescription("How many nodes it has.") @Nullable
        Integer nodeCount,

        @JsonPropertyDescription("Whether the partition is in use, and if not, why.") @Nullable
        List<StatusCondition> conditions) {}
