package io.karve.operator.samples;

import io.karve.core.array.Counts;
import io.karve.core.cluster.NodeReport;
import io.karve.operator.jobs.JobTable;
import io.karve.operator.loop.Loop;
import io.karve.operator.site.Nodes;
import io.karve.protocol.samples.Metric;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;

/** What the compute nodes offer, what jobs hold of it, and how many jobs there are. */
record Occupancy(List<String> computeNodes, Map<Metric, Double> figures) {
    /** On the loop. */
    static Occupancy of(Loop loop, Nodes nodes, JobTable table) {
        List<NodeReport> compute = loop.machine().nodes().stream()
                .filter(node -> nodes.isCompute(node.config().name()))
                .toList();
        var figures = new EnumMap<Metric, Double>(Metric.class);
        Map.<Metric, ToLongFunction<NodeReport>>of(
                        Metric.CORES_OFFERED, node -> node.offered().cores(),
                        Metric.CORES_ALLOCATED, node -> node.allocated().cores(),
                        Metric.MEMORY_OFFERED, node -> node.offered().memory().bytes(),
                        Metric.MEMORY_ALLOCATED,
                                node -> node.allocated().memory().bytes(),
                        Metric.GPUS_OFFERED, node -> node.offered().gpus().size(),
                        Metric.GPUS_ALLOCATED, node -> node.allocated().gpus().size(),
                        Metric.NODES, _ -> 1,
                        Metric.NODES_BUSY, node -> node.allocated().cores() > 0 ? 1 : 0,
                        Metric.NODES_OUT, node -> node.outage() != null || !node.responding() ? 1 : 0)
                .forEach((metric, part) -> figures.put(
                        metric, (double) compute.stream().mapToLong(part).sum()));
        Counts jobs = table.countTasks();
        figures.put(Metric.JOBS_RUNNING, (double) jobs.running());
        figures.put(Metric.JOBS_WAITING, (double) jobs.waiting());
        return new Occupancy(compute.stream().map(node -> node.config().name()).toList(), figures);
    }
}
