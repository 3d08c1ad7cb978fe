package io.karve.protocol.overview;

import java.util.List;

/** The nodes of a partition, or all, by their leaf switches. */
public record NodeMap(List<String> partitions, List<Rack> racks) {
    /** The switches are from the top level down, and there are none where they are not known. */
    public record Rack(List<String> switches, List<NodeTile> nodes) {}
}
