package io.karve.operator.samples;

import io.karve.core.job.Attempt;
import io.karve.core.job.Start;
import io.karve.core.waste.Watch;
import io.karve.protocol.samples.Metric;
import java.time.Instant;
import java.util.Map;

/**
 * What a running attempt has used on all of its nodes together between two times. A figure is there only if each node
 * measured it.
 *
 * @param start as it was at the attempt's first sample
 * @param watch this sample and all before it that this operator has seen
 */
public record JobSample(
        Attempt attempt, Start start, Instant from, Instant until, Map<Metric, Double> figures, Watch watch) {}
