package io.karve.protocol.samples;

import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * What a node and its jobs have used, over the time that ends now. It has no time of its own, so a wrong clock does no harm.
 *
 * @param shared those of its shared file systems that have answered since its last sample
 */
public record NodeSample(Duration over, Map<Metric, Double> figures, List<JobFigures> jobs, List<FileSystem> shared) {}
