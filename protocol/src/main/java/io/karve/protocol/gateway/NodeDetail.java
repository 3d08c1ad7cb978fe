package io.karve.protocol.gateway;

import io.karve.protocol.overview.NodeTile;
import java.util.List;

public record NodeDetail(ClusterView.Node node, NodeTile tile, List<String> partitions, List<String> switches) {}
