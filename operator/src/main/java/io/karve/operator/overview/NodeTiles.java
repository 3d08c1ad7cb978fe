package io.karve.operator.overview;

import io.karve.protocol.gateway.ClusterView;
import io.karve.protocol.overview.NodeCondition;
import io.karve.protocol.overview.NodeTile;
import io.karve.protocol.overview.Stock;

/** A node in one word and a few numbers. */
final class NodeTiles {
    private NodeTiles() {}

    static NodeTile of(ClusterView.Node node) {
        ClusterView.Outage outage = node.outage();
        return new NodeTile(
                node.name(),
                conditionOf(node),
                stock(node.offered()),
                stock(node.allocated()),
                outage == null ? null : outage.reason());
    }

    private static Stock stock(ClusterView.Amount amount) {
        return new Stock(
                amount.cores(), amount.memory().megabytes(), amount.gpus().size());
    }

    private static NodeCondition conditionOf(ClusterView.Node node) {
        ClusterView.Outage outage = node.outage();
        int held = node.allocated().cores();
        if (outage != null && outage.down()) {
            return NodeCondition.DOWN;
        } else if (node.rebooting() == ClusterView.Rebooting.ISSUED) {
            return NodeCondition.REBOOTING;
        } else if (!node.responding()) {
            return NodeCondition.SILENT;
        } else if (outage != null) {
            return held > 0 ? NodeCondition.DRAINING : NodeCondition.DRAINED;
        } else if (node.powering() == ClusterView.Powering.COMING_UP) {
            return NodeCondition.WAKING;
        } else if (node.powering() == ClusterView.Powering.OFF || node.powering() == ClusterView.Powering.GOING_DOWN) {
            return NodeCondition.ASLEEP;
        } else if (held == 0) {
            return node.reserved() == ClusterView.Reserved.NO ? NodeCondition.IDLE : NodeCondition.RESERVED;
        }
        return held < node.offered().cores() ? NodeCondition.MIXED : NodeCondition.ALLOCATED;
    }
}
