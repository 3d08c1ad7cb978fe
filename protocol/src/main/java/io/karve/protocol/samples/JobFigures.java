package io.karve.protocol.samples;

import io.karve.core.job.Attempt;
import java.time.Duration;
import java.util.Map;

/** What an attempt has used on one node, over the time that ends now. */
public record JobFigures(Attempt attempt, Duration over, Map<Metric, Double> figures) {}
