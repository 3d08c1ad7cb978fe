package io.karve.protocol.overview;

import io.karve.core.site.PartitionConfig;
import io.karve.jobspec.value.TimeLimit;
import java.util.List;
import java.util.Map;

/** The troubled are the first few of the nodes that need attention. */
public record ClusterSummary(String name, NodeSums all, List<PartitionSums> partitions, List<NodeTile> troubled) {
    public record NodeSums(Map<NodeCondition, Integer> nodes, Stock offered, Stock allocated) {}

    public record PartitionSums(
            String name, boolean isDefault, PartitionConfig.State state, TimeLimit maxTime, NodeSums sums) {}
}
