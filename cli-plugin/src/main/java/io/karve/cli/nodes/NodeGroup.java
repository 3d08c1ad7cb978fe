package io.karve.cli.nodes;

import io.karve.core.hardware.Hardware;
import io.karve.core.site.PartitionConfig;
import io.karve.protocol.gateway.ClusterView;
import java.util.HashSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The nodes of one line, in host list order, as the partition sees them. Without a partition a CPU is a core. */
public record NodeGroup(@Nullable PartitionConfig partition, List<ClusterView.Node> nodes) {
    public int cpusPerCore(ClusterView.Node node) {
        return partition != null && partition.countsThreads() ? node.hardware().threadsPerCore() : 1;
    }

    public int cpus(ClusterView.Node node) {
        return node.offered().cores() * cpusPerCore(node);
    }

    static int sockets(ClusterView.Node node) {
        var sockets = new HashSet<Integer>();
        for (Hardware.Core core : node.hardware().cores()) {
            sockets.add(core.socket());
        }
        return Math.max(1, sockets.size());
    }
}
