package io.karve.cli.nodes;

import io.karve.cli.table.Detail;
import io.karve.cli.table.TimeFormat;
import io.karve.cli.table.Tres;
import io.karve.core.job.Size;
import io.karve.core.site.PartitionConfig;
import io.karve.core.site.PartitionTerms;
import io.karve.core.site.Preemptible;
import io.karve.jobspec.value.Memory;
import io.karve.protocol.gateway.ClusterView;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Partitions as {@code scontrol show} prints them. */
public final class PartitionDetail {
    private final NodeCells cells;
    private final Map<String, ClusterView.Node> nodes;

    public PartitionDetail(ClusterView cluster, TimeFormat times) {
        cells = new NodeCells(cluster.name(), times);
        nodes = cluster.nodes().stream().collect(Collectors.toMap(ClusterView.Node::name, node -> node));
    }

    public Detail of(PartitionConfig partition) {
        List<ClusterView.Node> members = partition.nodes().stream()
                .filter(nodes::containsKey)
                .map(nodes::get)
                .toList();
        var group = new NodeGroup(partition, members);
        long cpus = Use.ofCpus(group).total();
        var memory = new Memory(members.stream()
                .mapToLong(node -> node.offered().memory().megabytes())
                .sum());

        var detail = new Detail();
        detail.numbers(
                "MaxNodes",
                "MinNodes",
                "MaxCPUsPerNode",
                "PriorityJobFactor",
                "PriorityTier",
                "TotalCPUs",
                "TotalNodes",
                "GraceTime");
        detail.numbers("DefMemPerNode", "DefMemPerCPU", "MaxMemPerNode");
        detail.line("PartitionName", partition.name());
        PartitionTerms allowed = partition.terms();
        detail.line(
                "AllowGroups",
                orAll(allowed.groups()),
                "AllowAccounts",
                orAll(allowed.accounts()),
                "AllowQos",
                orAll(allowed.qos()));
        detail.line("AllocNodes", "ALL", "Default", partition.isDefault() ? "YES" : "NO", "QoS", "N/A");
        Preemptible preemption = partition.preemption();
        detail.line(
                "DefaultTime",
                Objects.toString(partition.defaultTime(), "NONE"),
                "DisableRootJobs",
                "NO",
                "ExclusiveUser",
                "NO",
                "GraceTime",
                Long.toString(preemption == null ? 0 : preemption.grace().toSeconds()),
                "Hidden",
                "NO");
        detail.line(
                "MaxNodes",
                Objects.toString(partition.maxNodes(), "UNLIMITED"),
                "MaxTime",
                partition.maxTime().toString(),
                "MinNodes",
                // Slurm's way to say that there is no least number.
                Integer.toString(partition.minNodes() == 1 ? 0 : partition.minNodes()),
                "LLN",
                "NO",
                "MaxCPUsPerNode",
                cells.text(NodeColumn.MAX_CPUS, group));
        detail.line("Nodes", members.isEmpty() ? "(null)" : cells.text(NodeColumn.NODE_LIST, group));
        detail.line(
                "PriorityJobFactor",
                cells.text(NodeColumn.PRIORITY_FACTOR, group),
                "PriorityTier",
                cells.text(NodeColumn.PRIORITY, group),
                "RootOnly",
                "NO",
                "ReqResv",
                "NO",
                "OverSubscribe",
                cells.text(NodeColumn.OVERSUBSCRIBE, group));
        detail.line("OverTimeLimit", "NONE", "PreemptMode", cells.text(NodeColumn.PREEMPT_MODE, group));
        detail.line(
                "State",
                partition.state().name(),
                "TotalCPUs",
                Long.toString(cpus),
                "TotalNodes",
                cells.text(NodeColumn.NODES, group),
                "SelectTypeParameters",
                "NONE");
        detail.line("JobDefaults", "(null)");
        detail.line(
                partition.defaultMemoryPerCpu() == null ? "DefMemPerNode" : "DefMemPerCPU",
                megabytes(partition.defaultMemoryPerCpu()),
                "MaxMemPerNode",
                megabytes(partition.maxMemoryPerNode()));
        detail.line(
                "TRES",
                Tres.of(cpus, memory) + ",node=" + members.size() + ",billing="
                        + partition
                                .billing()
                                .priceOf(new Size(
                                        members.size(),
                                        0,
                                        (int) cpus,
                                        memory,
                                        members.stream()
                                                .mapToInt(node ->
                                                        node.offered().gpus().size())
                                                .sum()))
                        + Tres.gres(
                                members.stream().map(ClusterView.Node::offered).toList()));
        return detail;
    }

    private static String orAll(Set<String> names) {
        return names.isEmpty() ? "ALL" : String.join(",", new TreeSet<>(names));
    }

    private static String megabytes(@Nullable Memory memory) {
        return memory == null ? "UNLIMITED" : Long.toString(memory.megabytes());
    }
}
