package io.karve.cli.nodes;

import io.karve.cli.table.Detail;
import io.karve.cli.table.TimeFormat;
import io.karve.cli.table.Tres;
import io.karve.core.site.PartitionConfig;
import io.karve.jobspec.value.IndexSet;
import io.karve.protocol.gateway.ClusterView;
import io.karve.protocol.gateway.NodeLoad;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Nodes as {@code scontrol show} prints them. */
public final class NodeDetail {
    private final NodeCells cells;
    private final Map<String, ClusterView.Node> nodes = new HashMap<>();
    private final Map<String, List<String>> partitionsOfNode = new HashMap<>();

    public NodeDetail(ClusterView cluster, TimeFormat times) {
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
                Tres.of(offered.cores(), offered.memory()) + ",billing=" + offered.cores()
                        + Tres.gres(List.of(offered)));
        detail.line(
                "AllocTRES", used.cores() == 0 ? "" : Tres.of(used.cores(), used.memory()) + Tres.gres(List.of(used)));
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
}
