package io.karve.cli.nodes;

import io.karve.cli.table.Detail;
import io.karve.cli.table.MemoryUnit;
import io.karve.cli.table.TimeFormat;
import io.karve.cli.table.Tres;
import io.karve.core.job.Size;
import io.karve.core.site.PartitionConfig;
import io.karve.core.site.PartitionTerms;
import io.karve.core.site.Preemptible;
import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.Memory;
import io.karve.protocol.gateway.ClusterView;
import io.karve.protocol.gateway.NodeLoad;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Nodes and partitions as {@code scontrol show} prints them. */
public final class ClusterDetail {
    private final NodeCells cells;
    private final Map<String, ClusterView.Node> nodes = new HashMap<>();
    private final Map<String, List<String>> partitionsOfNode = new HashMap<>();

    public ClusterDetail(ClusterView cluster, TimeFormat times) {
        cells = new NodeCells(cluster.name(), times);
        for (ClusterView.Node node : cluster.nodes()) {
            nodes.put(node.name(), node);
        }
        for (PartitionConfig partition : cluster.partitions()) {
            for (String node : partition.nodes()) {
                partitionsOfNode.computeIfAbsent(node, _ -> new ArrayList<>()).add(partition.name());
            }
        }
    }

    public Optional<Detail> ofNode(String name, boolean withUse) {
        return Optional.ofNullable(nodes.get(name)).map(node -> of(node, withUse));
    }

    /** As in gpu:v100:2(IDX:0-1), and empty for none. */
    public String gpusOf(String name, IndexSet held) {
        ClusterView.Node node = nodes.get(name);
        return node == null
                ? ""
                : NodeCells.byModel(node, held, held).entrySet().stream()
                        .map(NodeCells::withIndices)
                        .collect(Collectors.joining(","));
    }

    private Detail of(ClusterView.Node node, boolean withUse) {
        var group = new NodeGroup(null, List.of(node));
        Function<NodeColumn, String> text = column -> cells.text(column, group);
        ClusterView.Amount used = node.allocated();
        ClusterView.Amount offered = node.offered();
        var detail = new Detail();
        detail.numbers(
                "CoresPerSocket",
                "CPUAlloc",
                "CPUEfctv",
                "CPUTot",
                "RealMemory",
                "AllocMem",
                "CPULoad",
                "FreeMem",
                "CurrentWatts",
                "AveWatts",
                "Boards",
                "TmpDisk",
                "Weight",
                "Sockets",
                "ThreadsPerCore");
        detail.line("NodeName", node.name(), "CoresPerSocket", text.apply(NodeColumn.CORES));
        detail.line(
                "CPUAlloc",
                Integer.toString(used.cores()),
                "CPUEfctv",
                text.apply(NodeColumn.CPUS),
                "CPUTot",
                Integer.toString(node.hardware().cores().size()),
                "CPULoad",
                text.apply(NodeColumn.LOAD));
        detail.line("AvailableFeatures", text.apply(NodeColumn.FEATURES));
        detail.line("ActiveFeatures", text.apply(NodeColumn.ACTIVE_FEATURES));
        detail.line("Gres", text.apply(NodeColumn.GPUS));
        if (withUse) {
            detail.line("GresDrain", "N/A");
            detail.line("GresUsed", text.apply(NodeColumn.USED_GPUS));
        }
        detail.line(
                "NodeAddr",
                text.apply(NodeColumn.ADDRESS),
                "NodeHostName",
                text.apply(NodeColumn.HOST),
                "Version",
                text.apply(NodeColumn.VERSION));
        detail.line(
                "RealMemory",
                text.apply(NodeColumn.MEMORY),
                "AllocMem",
                text.apply(NodeColumn.USED_MEMORY),
                "FreeMem",
                text.apply(NodeColumn.FREE_MEMORY),
                "Sockets",
                text.apply(NodeColumn.SOCKETS),
                "Boards",
                "1");
        detail.line(
                "State",
                NodeState.of(node).flags(),
                "ThreadsPerCore",
                text.apply(NodeColumn.THREADS),
                "TmpDisk",
                text.apply(NodeColumn.DISK),
                "Weight",
                text.apply(NodeColumn.WEIGHT),
                "Owner",
                "N/A",
                "MCS_label",
                "N/A");
        detail.line("Partitions", String.join(",", partitionsOfNode.getOrDefault(node.name(), List.of())));
        detail.line(
                "CfgTRES",
                tres(offered.cores(), offered.memory()) + ",billing=" + offered.cores() + gres(List.of(offered)));
        detail.line("AllocTRES", used.cores() == 0 ? "" : tres(used.cores(), used.memory()) + gres(List.of(used)));
        Optional.ofNullable(node.load())
                .map(NodeLoad::power)
                .ifPresent(power -> detail.line(
                        "CurrentWatts", Long.toString(power.now()), "AveWatts", Long.toString(power.mean())));
        if (node.outage() != null) {
            detail.line(
                    "Reason",
                    text.apply(NodeColumn.REASON) + " [" + text.apply(NodeColumn.REASON_USER) + "@"
                            + text.apply(NodeColumn.REASON_TIME) + "]");
        } else if (!node.responding() || node.hardware().faults().isPresent()) {
            detail.line("Reason", text.apply(NodeColumn.REASON));
        }
        return detail;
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
                tres(cpus, memory) + ",node=" + members.size() + ",billing="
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
                        + gres(members.stream().map(ClusterView.Node::offered).toList()));
        return detail;
    }

    private static String orAll(Set<String> names) {
        return names.isEmpty() ? "ALL" : String.join(",", new TreeSet<>(names));
    }

    public static Detail of(ClusterView.License license) {
        var detail = new Detail();
        detail.numbers("Total", "Used", "Free", "Reserved");
        detail.line("LicenseName", license.name());
        detail.line(
                "Total",
                Long.toString(license.total()),
                "Used",
                Long.toString(license.used()),
                "Free",
                Long.toString(Math.max(0, license.total() - license.used())),
                "Reserved",
                "0",
                "Remote",
                "no");
        return detail;
    }

    private static String megabytes(@Nullable Memory memory) {
        return memory == null ? "UNLIMITED" : Long.toString(memory.megabytes());
    }

    private static String tres(long cpus, Memory memory) {
        return "cpu=" + cpus + ",mem=" + MemoryUnit.FITTING.text(memory);
    }

    private static String gres(List<ClusterView.Amount> amounts) {
        var others = new TreeMap<String, Long>();
        amounts.forEach(
                amount -> amount.resources().counts().forEach((name, count) -> others.merge(name, count, Long::sum)));
        return Tres.gres(
                amounts.stream().mapToInt(amount -> amount.gpus().size()).sum(), others);
    }
}
