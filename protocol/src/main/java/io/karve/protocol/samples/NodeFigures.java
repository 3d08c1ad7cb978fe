package io.karve.protocol.samples;

import java.util.List;
import java.util.Map;

/**
 * The latest figures of the nodes that are sending samples, in no order. Each column has one for each of them.
 *
 * @param shared each shared file system once, by mount point
 */
public record NodeFigures(List<String> nodes, Map<Metric, Column> columns, List<FileSystem> shared) {}
