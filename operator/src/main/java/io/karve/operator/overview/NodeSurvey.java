package io.karve.operator.overview;

import io.karve.core.site.PartitionConfig;
import io.karve.jobspec.value.HostList;
import io.karve.protocol.gateway.ClusterView;
import io.karve.protocol.gateway.NodeDetail;
import io.karve.protocol.gateway.SwitchView;
import io.karve.protocol.link.CallException;
import io.karve.protocol.overview.ClusterSummary;
import io.karve.protocol.overview.NodeCondition;
import io.karve.protocol.overview.NodeMap;
import io.karve.protocol.overview.NodeTile;
import io.karve.protocol.overview.Stock;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The nodes at one moment, summed up and laid out by switch. */
final class NodeSurvey {
    private static final int MOST_TROUBLED = 6;

    private final ClusterView cluster;
    private final Map<String, NodeTile> tiles = new LinkedHashMap<>();
    private final Map<String, List<String>> paths = new HashMap<>();

    /** The switches come with the leaves first. */
    NodeSurvey(ClusterView cluster, List<SwitchView> switches) {
        this.cluster = cluster;
        cluster.nodes().forEach(node -> tiles.put(node.name(), NodeTiles.of(node)));
        for (SwitchView above : switches.reversed()) {
            above.nodes()
                    .forEach(node ->
                            paths.computeIfAbsent(node, _ -> new ArrayList<>()).add(above.name()));
        }
    }

    ClusterSummary summary() {
        return new ClusterSummary(
                cluster.name(),
                sums(tiles.values()),
                cluster.partitions().stream()
                        .map(partition -> new ClusterSummary.PartitionSums(
                                partition.name(),
                                partition.isDefault(),
                                partition.state(),
                                partition.maxTime(),
                                sums(tilesOf(partition))))
                        .toList(),
                tiles.values().stream()
                        .filter(tile -> tile.condition().needsAttention())
                        .sorted(Comparator.comparing(NodeTile::condition).reversed())
                        .limit(MOST_TROUBLED)
                        .toList());
    }

    private List<NodeTile> tilesOf(PartitionConfig partition) {
        return partition.nodes().stream()
                .flatMap(node -> Stream.ofNullable(tiles.get(node)))
                .toList();
    }

    private static ClusterSummary.NodeSums sums(Collection<NodeTile> some) {
        var counts = new EnumMap<NodeCondition, Integer>(NodeCondition.class);
        some.forEach(tile -> counts.merge(tile.condition(), 1, Integer::sum));
        return new ClusterSummary.NodeSums(
                counts,
                some.stream().map(NodeTile::offered).reduce(Stock.NONE, Stock::plus),
                some.stream().map(NodeTile::allocated).reduce(Stock.NONE, Stock::plus));
    }

    /** Nodes whose switches are not known come last. */
    NodeMap map(String partition) {
        Collection<NodeTile> shown = partition.isEmpty()
                ? tiles.values()
                : cluster.partitions().stream()
                        .filter(each -> each.name().equals(partition))
                        .flatMap(each -> tilesOf(each).stream())
                        .toList();
        return new NodeMap(
                cluster.partitions().stream().map(PartitionConfig::name).toList(),
                shown.stream().collect(Collectors.groupingBy(tile -> pathOf(tile.name()))).entrySet().stream()
                        .map(rack -> new NodeMap.Rack(rack.getKey(), rack.getValue()))
                        .sorted(Comparator.comparing(
                                        (NodeMap.Rack rack) -> rack.switches().isEmpty())
                                .thenComparing(rack -> String.join(" ", rack.switches()), HostList.NATURAL_ORDER))
                        .toList());
    }

    private List<String> pathOf(String node) {
        return paths.getOrDefault(node, List.of());
    }

    NodeDetail detail(String name) {
        ClusterView.Node node = cluster.nodes().stream()
                .filter(each -> each.name().equals(name))
                .findFirst()
                .orElseThrow(() ->
                        new CallException(CallException.Kind.NOT_FOUND, "There is no compute node " + name + "."));
        return new NodeDetail(
                node,
                NodeTiles.of(node),
                cluster.partitions().stream()
                        .filter(partition -> partition.nodes().contains(name))
                        .map(PartitionConfig::name)
                        .toList(),
                pathOf(name));
    }
}
