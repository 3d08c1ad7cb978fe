package io.karve.core.allocation;

import io.karve.core.job.Reason;
import io.karve.core.job.Why;
import io.karve.core.site.PartitionConfig;
import io.karve.jobspec.value.NodeRange;
import java.util.Objects;

/** How many nodes a job may have, by its options and its partition's rules. */
final class NodeCounts {
    /** A job's status lists its shares, and must fit in one object of etcd. Kubernetes itself is made for no more nodes. */
    static final int MOST = 5000;

    private NodeCounts() {}

    /** For a job that lists so many nodes. A least count that is too high stays, so that {@link Admission} can name it. */
    static NodeRange of(Shape shape, Division division, PartitionConfig partition, int listed) {
        NodeRange range = shape.nodes().isPresent()
                ? shape.nodes().get()
                : impliedRange(shape, Math.max(listed, partition.minNodes()));
        int most = Math.min(range.max(), division.mostNodes());
        int named = listed <= most ? listed : 0;
        int least = Math.max(
                Math.min(range.min(), division.mostNodes()), Math.min(most, Math.max(named, partition.minNodes())));
        int allowed = Math.min(Math.min(most, MOST), Objects.requireNonNullElse(partition.maxNodes(), most));
        return new NodeRange(least, Math.max(least, allowed));
    }

    private static NodeRange impliedRange(Shape shape, int atLeast) {
        int least = Math.max(1, atLeast);
        if (shape.particulars().noKill() && shape.tasksPerNode().isEmpty()) {
            return new NodeRange(least, least);
        }
        int tasks = shape.tasks().orElse(Math.max(1, shape.gpus().total().count()));
        if (shape.tasksPerNode().isEmpty() || shape.tasks().isEmpty()) {
            return new NodeRange(least, Math.max(least, tasks));
        }
        int nodes = Math.max(least, Math.ceilDiv(tasks, shape.tasksPerNode().get()));
        return new NodeRange(nodes, nodes);
    }

    static Why tooMany(int nodes) {
        return new Why(
                Reason.PARTITION_NODE_LIMIT,
                Count.of(nodes, "node") + " is more than any job may have (most: " + MOST + ")");
    }
}
