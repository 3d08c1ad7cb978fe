package io.karve.operator.monitoring;

import io.karve.core.cluster.NodeReport;
import io.karve.core.job.Flag;
import io.karve.core.job.Phase;
import io.karve.core.job.Start;
import io.karve.core.site.PartitionConfig;
import io.karve.crds.node.NodeStatus;
import io.karve.jobspec.request.JobRequest;
import io.karve.operator.jobs.Admission;
import io.karve.operator.jobs.JobTable;
import io.karve.operator.jobs.Ledger;
import io.karve.operator.loop.Loop;
import io.karve.operator.site.Nodes;
import io.karve.operator.site.Site;
import io.karve.operator.waste.WasteWatch;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/** Counts jobs, nodes and what is allocated when asked, so that starts and ends pay nothing for it. */
public record Census(
        Loop loop, Site site, Nodes nodes, JobTable jobs, Admission admission, Ledger ledger, WasteWatch waste) {
    private static final List<String> NODE_STATES = List.of(
            "Ready", "Drain", "Down", "NotResponding", "Unhealthy", "PoweringDown", "PoweredDown", "PoweringUp");

    /** On the loop. */
    List<GaugeSnapshot> take() {
        var gauges = new ArrayList<GaugeSnapshot>();
        countJobs(gauges);
        countNodes(gauges);
        gauges.add(gauge(
                "karve_jobs_unadmitted",
                "Applied Jobs that wait for a tenant, a user or an agent, and have no id yet.",
                admission.waiting()));
        gauges.add(
                gauge("karve_accounting_up", "1 while job records can be stored, else 0.", ledger.isFailing() ? 0 : 1));
        gauges.add(gauge(
                "karve_scheduling_paused",
                "1 while no job starts because etcd was restored from a backup, else 0.",
                site.pause().isPresent() ? 1 : 0));
        return gauges;
    }

    /** A job that waits for a partition that does not exist counts under the empty name. */
    private void countJobs(List<GaugeSnapshot> gauges) {
        var counts = new HashMap<List<String>, Long>();
        var oldest = new HashMap<String, Long>();
        for (PartitionConfig partition : loop.machine().partitions()) {
            Phase.LIVE.forEach(phase -> counts.put(List.of(partition.name(), phase.resourceName()), 0L));
            oldest.put(partition.name(), 0L);
        }
        String standard = loop.machine().partitionOf(JobRequest.fromMap(Map.of()));
        Instant now = Loop.now();
        jobs.live().forEach(live -> {
            Start start = live.status().start();
            String named = start != null
                    ? start.partition()
                    : live.job().request().partitions().stream().findFirst().orElse(standard);
            String partition = oldest.containsKey(named) ? named : "";
            counts.merge(List.of(partition, live.status().phase().resourceName()), 1L, Long::sum);
            if (start == null && live.eligible()) {
                oldest.merge(
                        partition, Duration.between(live.job().submitted(), now).toSeconds(), Math::max);
            }
        });
        gauges.add(gauge(
                "karve_jobs",
                "Jobs that are Pending, Running, Suspended or Completing.",
                counts,
                key -> Labels.of(List.of("partition", "phase"), key)));
        gauges.add(gauge(
                "karve_oldest_pending_job_seconds",
                "The age of the oldest waiting job that is not held or suspended.",
                oldest,
                name -> Labels.of("partition", name)));
    }

    /** Off the loop. */
    List<GaugeSnapshot> countWaste() {
        var flagged = new HashMap<List<String>, Long>();
        var cpus = new HashMap<String, Long>();
        var gpus = new HashMap<String, Long>();
        for (PartitionConfig partition : loop.ask(() -> loop.machine().partitions())) {
            flagged.put(List.of(partition.name(), "idle"), 0L);
            cpus.put(partition.name(), 0L);
            gpus.put(partition.name(), 0L);
        }
        for (WasteWatch.Flagged found : waste.running()) {
            String partition = found.job().partition();
            for (Flag flag : found.flags()) {
                flagged.merge(List.of(partition, flag.kind().name().toLowerCase(Locale.ROOT)), 1L, Long::sum);
                if (flag.kind() == Flag.WasteKind.IDLE) {
                    cpus.merge(partition, (long) found.job().size().cpus(), Long::sum);
                }
                if (flag.kind() == Flag.WasteKind.IDLE || flag.kind() == Flag.WasteKind.IDLE_GPUS) {
                    gpus.merge(partition, (long) found.job().size().gpus(), Long::sum);
                }
            }
        }
        Function<String, Labels> byPartition = name -> Labels.of("partition", name);
        return List.of(
                gauge(
                        "karve_jobs_flagged",
                        "Running jobs that waste what they hold.",
                        flagged,
                        key -> Labels.of(List.of("partition", "flag"), key)),
                gauge("karve_cpus_wasted", "The CPUs that idle jobs hold.", cpus, byPartition),
                gauge("karve_gpus_wasted", "The GPUs that jobs hold and leave idle.", gpus, byPartition));
    }

    private void countNodes(List<GaugeSnapshot> gauges) {
        List<NodeReport> compute = loop.machine().nodes().stream()
                .filter(node -> nodes.isCompute(node.config().name()))
                .toList();
        var states = new HashMap<String, Long>();
        NODE_STATES.forEach(state -> states.put(state, 0L));
        compute.forEach(node -> nodes.status(node.config().name())
                .map(NodeStatus::state)
                .ifPresent(state -> states.merge(state, 1L, Long::sum)));
        gauges.add(gauge(
                "karve_nodes",
                "Compute nodes in each state: " + String.join(", ", NODE_STATES) + ".",
                states,
                state -> Labels.of("state", state)));
        countUse(gauges, compute, "cores", "", NodeReport.Amount::cores);
        countUse(gauges, compute, "memory", "_bytes", amount -> amount.memory().megabytes() << 20);
        countUse(gauges, compute, "gpus", "", amount -> amount.gpus().size());
    }

    private static void countUse(
            List<GaugeSnapshot> gauges,
            List<NodeReport> compute,
            String what,
            String unit,
            ToLongFunction<NodeReport.Amount> part) {
        gauges.add(gauge(
                "karve_" + what + "_offered" + unit,
                "The " + what + " of the compute nodes, less their reserves.",
                compute.stream().map(NodeReport::offered).mapToLong(part).sum()));
        gauges.add(gauge(
                "karve_" + what + "_allocated" + unit,
                "The " + what + " that jobs hold.",
                compute.stream().map(NodeReport::allocated).mapToLong(part).sum()));
    }

    static GaugeSnapshot gauge(String name, String help, long value) {
        return gauge(name, help, Map.of(Labels.EMPTY, value), labels -> labels);
    }

    private static <K> GaugeSnapshot gauge(String name, String help, Map<K, Long> values, Function<K, Labels> labels) {
        var gauge = GaugeSnapshot.builder().name(name).help(help);
        values.forEach((key, value) -> gauge.dataPoint(GaugeSnapshot.GaugeDataPointSnapshot.builder()
                .labels(labels.apply(key))
                .value(value.doubleValue())
                .build()));
        return gauge.build();
    }
}
