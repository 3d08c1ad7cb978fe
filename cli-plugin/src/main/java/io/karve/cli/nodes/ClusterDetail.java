package io.karve.cli.nodes;

import io.karve.cli.table.Detail;
import io.karve.cli.table.Tres;
import io.karve.core.site.PartitionConfig;
import io.karve.core.site.PartitionTerms;
import io.karve.core.site.Preemptible;
import io.karve.jobspec.value.Memory;
import io.karve.protocol.gateway.ClusterView;
import java.time.ZoneId;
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
import org.jspecify.annotations.Nullable;

/** Nodes and partitions as {@code scontrol show} prints them. */
public final class ClusterDetail {
    private final NodeCells cells;
    private final Map<String, ClusterView.Node> nodes = new HashMap<>();
    private final Map<String, List<String>> partitionsOfNode = new HashMap<>();

    public ClusterDetail(ClusterView cluster, ZoneId zone) {
        cells = new NodeCells(cluster.name(), zone);
        for (ClusterView.Node node : cluster.nodes()) {
            nodes.put(node.name(), node);
        }
        for (PartitionConfig partition : cluster.partitions()) {
            for (String node : partition.nodes()) {
                partitionsOfNode.computeIfAbsent(node, _ -> new ArrayList<>()).add(partition.name());
            }
        }
    }

    public Optional<Detail> ofNode(String name) {
        return Optional.ofNullable(nodes.get(name)).map(this::of);
    }

    private Detail of(ClusterView.Node node) {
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
                "Sockets",
                "ThreadsPerCore");
        detail.line("NodeName", node.name(), "CoresPerSocket", text.apply(NodeColumn.CORES));
        detail.line(
                "CPUAlloc",
                Integer.toString(used.cores()),
                "CPUEfctv",
                text.apply(NodeColumn.CPUS),
                "CPUTot",
                Integer.toString(node.hardware().cores().size()));
        detail.line("AvailableFeatures", text.apply(NodeColumn.FEATURES));
        detail.line("ActiveFeatures", text.apply(NodeColumn.ACTIVE_FEATURES));
        detail.line("Gres", text.apply(NodeColumn.GPUS));
        detail.line("NodeAddr", text.apply(NodeColumn.ADDRESS), "NodeHostName", text.apply(NodeColumn.HOST));
        detail.line(
                "RealMemory",
                text.apply(NodeColumn.MEMORY),
                "AllocMem",
                text.apply(NodeColumn.USED_MEMORY),
                "Sockets",
                text.apply(NodeColumn.SOCKETS));
        detail.line("State", NodeState.of(node).flags(), "ThreadsPerCore", text.apply(NodeColumn.THREADS));
        detail.line("Partitions", String.join(",", partitionsOfNode.getOrDefault(node.name(), List.of())));
        detail.line("CfgTRES", tres(offered.cores(), offered.memory()) + gres(List.of(offered)));
        detail.line("AllocTRES", used.cores() == 0 ? "" : tres(used.cores(), used.memory()) + gres(List.of(used)));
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
        detail.numbers("MaxNodes", "MinNodes", "MaxCPUsPerNode", "PriorityTier", "TotalCPUs", "TotalNodes");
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
        detail.line("DefaultTime", Objects.toString(partition.defaultTime(), "NONE"), "Hidden", "NO");
        detail.line(
                "MaxNodes",
                Objects.toString(partition.maxNodes(), "UNLIMITED"),
                "MaxTime",
                partition.maxTime().toString(),
                "MinNodes",
                Integer.toString(partition.minNodes()),
                "MaxCPUsPerNode",
                cells.text(NodeColumn.MAX_CPUS, group));
        detail.line("Nodes", members.isEmpty() ? "(null)" : cells.text(NodeColumn.NODE_LIST, group));
        detail.line(
                "PriorityTier",
                cells.text(NodeColumn.PRIORITY, group),
                "OverSubscribe",
                cells.text(NodeColumn.OVERSUBSCRIBE, group));
        Preemptible preemption = partition.preemption();
        if (preemption != null) {
            detail.numbers("GraceTime");
            detail.line(
                    "PreemptMode",
                    preemption.mode().name(),
                    "GraceTime",
                    Long.toString(preemption.grace().toSeconds()));
        }
        detail.line(
                "State",
                partition.state().name(),
                "TotalCPUs",
                Long.toString(cpus),
                "TotalNodes",
                cells.text(NodeColumn.NODES, group));
        detail.line(
                partition.defaultMemoryPerCpu() == null ? "DefMemPerNode" : "DefMemPerCPU",
                megabytes(partition.defaultMemoryPerCpu()),
                "MaxMemPerNode",
                megabytes(partition.maxMemoryPerNode()));
        detail.line(
                "TRES",
                tres(cpus, memory) + ",node=" + members.size()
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
        return "cpu=" + cpus + ",mem=" + memory;
    }

    private static String gres(List<ClusterView.Amount> amounts) {
        var others = new TreeMap<String, Long>();
        amounts.forEach(
                amount -> amount.resources().counts().forEach((name, count) -> others.merge(name, count, Long::sum)));
        return Tres.gres(
                amounts.stream().mapToInt(amount -> amount.gpus().size()).sum(), others);
    }
}
