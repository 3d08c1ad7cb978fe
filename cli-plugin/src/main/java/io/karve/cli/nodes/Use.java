package io.karve.cli.nodes;

import io.karve.protocol.gateway.ClusterView;

/** Nodes or CPUs by use. Idle ones could take a job now; the rest are drained, down or silent. */
record Use(long busy, long idle, long total) {
    static Use ofNodes(NodeGroup group) {
        long busy = 0;
        long idle = 0;
        for (ClusterView.Node node : group.nodes()) {
            NodeState state = NodeState.of(node);
            busy += state.isBusy() ? 1 : 0;
            idle += !state.isBusy() && state.takesJobs() ? 1 : 0;
        }
        return new Use(busy, idle, group.nodes().size());
    }

    static Use ofCpus(NodeGroup group) {
        long busy = 0;
        long idle = 0;
        long total = 0;
        for (ClusterView.Node node : group.nodes()) {
            int used = node.allocated().cores() * group.cpusPerCore(node);
            busy += used;
            idle += NodeState.of(node).takesJobs() ? Math.max(0, group.cpus(node) - used) : 0;
            total += Math.max(used, group.cpus(node));
        }
        return new Use(busy, idle, total);
    }

    String busyAndIdle() {
        return busy + "/" + idle;
    }

    String all() {
        return busyAndIdle() + "/" + (total - busy - idle) + "/" + total;
    }
}
