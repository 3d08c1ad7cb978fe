package io.karve.cli.cluster;

import io.karve.cli.nodes.NodeCells;
import io.karve.cli.nodes.NodeColumn;
import io.karve.cli.nodes.NodeGroup;
import io.karve.cli.table.SortKey;
import io.karve.core.site.PartitionConfig;
import io.karve.protocol.gateway.ClusterView;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Puts nodes on lines: those share one that are alike in every column that is printed. */
final class Grouping {
    private final ClusterView cluster;
    private final NodeCells cells;
    private final Map<String, Integer> places = new HashMap<>();

    Grouping(ClusterView cluster, NodeCells cells) {
        this.cluster = cluster;
        this.cells = cells;
        for (ClusterView.Node node : cluster.nodes()) {
            places.put(node.name(), places.size());
        }
    }

    /** A group for each of the named partitions, or of all, with its nodes that are shown. */
    List<NodeGroup> partitions(List<String> names, Predicate<ClusterView.Node> shown) {
        var groups = new ArrayList<NodeGroup>();
        for (PartitionConfig partition : cluster.partitions()) {
            if (names.isEmpty() || names.contains(partition.name())) {
                var members = new BitSet();
                for (String name : partition.nodes()) {
                    Integer place = places.get(name);
                    if (place != null && shown.test(cluster.nodes().get(place))) {
                        members.set(place);
                    }
                }
                groups.add(new NodeGroup(partition, nodesAt(members)));
            }
        }
        return groups;
    }

    static List<NodeGroup> eachNode(List<NodeGroup> partitions) {
        var lines = new ArrayList<NodeGroup>();
        for (NodeGroup group : partitions) {
            for (ClusterView.Node node : group.nodes()) {
                lines.add(new NodeGroup(group.partition(), List.of(node)));
            }
        }
        return lines;
    }

    /** A node that is in two partitions counts once on a line that has both. */
    List<NodeGroup> alike(List<NodeGroup> partitions, List<NodeColumn> columns, boolean exact, boolean keepEmpty) {
        record Line(@Nullable PartitionConfig partition, BitSet members) {}
        var lines = new LinkedHashMap<List<String>, Line>();
        for (NodeGroup single : eachNode(partitions)) {
            var key = new ArrayList<String>();
            for (NodeColumn column : columns) {
                boolean parts = switch (column.kind()) {
                    case OF_PARTITION, OF_NODE -> true;
                    case SIZE, GAUGE -> exact;
                    case TOTAL -> false;
                };
                if (parts) {
                    key.add(cells.text(column, single));
                }
            }
            lines.computeIfAbsent(key, _ -> new Line(single.partition(), new BitSet()))
                    .members()
                    .set(places.getOrDefault(single.nodes().getFirst().name(), 0));
        }
        var groups = new ArrayList<NodeGroup>();
        for (Line line : lines.values()) {
            groups.add(new NodeGroup(line.partition(), nodesAt(line.members())));
        }
        if (keepEmpty && (columns.contains(NodeColumn.PARTITION) || columns.contains(NodeColumn.PARTITION_NAME))) {
            partitions.stream().filter(group -> group.nodes().isEmpty()).forEach(groups::add);
        }
        return groups;
    }

    void sort(List<NodeGroup> lines, List<SortKey<NodeColumn>> keys) {
        SortKey.sort(lines, keys, column -> cells.order(column, places));
    }

    private List<ClusterView.Node> nodesAt(BitSet members) {
        return members.stream().mapToObj(cluster.nodes()::get).toList();
    }
}
