package io.karve.cli.nodes;

import io.karve.core.site.PartitionConfig;
import io.karve.jobspec.value.TimeLimit;
import io.karve.protocol.gateway.ClusterView;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Each column's value in an export, where that is not just its text. A line's nodes are alike in size. */
public record NodeValues(NodeCells cells) {
    private static final Set<String> ABSENT = Set.of("(null)", "n/a", "Unknown", "none");

    public @Nullable Object of(NodeColumn column, NodeGroup group) {
        PartitionConfig partition = group.partition();
        ClusterView.Outage outage =
                group.nodes().isEmpty() ? null : group.nodes().getFirst().outage();
        return switch (column) {
            case PARTITION, PARTITION_NAME -> partition == null ? null : partition.name();
            case MAX_TIME -> partition == null ? null : seconds(partition.maxTime());
            case DEFAULT_TIME -> partition == null ? null : seconds(partition.defaultTime());
            case REASON_TIME -> outage == null ? null : outage.since();
            default -> {
                String text = cells.text(column, group);
                yield ABSENT.contains(text) ? null : text;
            }
        };
    }

    private static @Nullable Long seconds(@Nullable TimeLimit limit) {
        return limit == null || limit.isUnlimited() ? null : limit.seconds();
    }
}
