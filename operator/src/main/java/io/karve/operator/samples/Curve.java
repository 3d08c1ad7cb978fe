package io.karve.operator.samples;

import io.karve.jobspec.value.JobId;
import io.karve.protocol.samples.Metric;
import io.karve.protocol.samples.Series;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The past of one attempt, from its start. Whenever it outgrows its points, its steps are made twice as long. */
final class Curve extends Past {
    private static final Set<Metric> PEAKS = Set.of(Metric.MEMORY, Metric.GPU_MEMORY);
    private static final Duration SOONEST_SAVE = Duration.ofMinutes(5);
    private static final Duration LATEST_SAVE = Duration.ofHours(1);

    private final Instant start;
    private final int points;
    private Bins bins;

    Curve(String subject, Instant start, Duration firstStep, int points, Instant now, boolean incomplete) {
        super(subject, incomplete, now);
        this.start = start;
        this.points = points;
        bins = empty(Math.max(1, Math.round(firstStep.toMillis() / 1000.0)) * 1000);
    }

    static String subjectOf(JobId job, int restarts) {
        return "job/" + job.value() + "/" + restarts;
    }

    private Bins empty(long step) {
        return new Bins(start.toEpochMilli(), step, points, PEAKS);
    }

    synchronized Series all() {
        return bins.all();
    }

    /** So that a crash of the operator costs a long job no more than a twentieth of its curve. */
    @Override
    Duration betweenSaves(Instant now) {
        long seconds = Duration.between(start, now).toSeconds() / 20;
        return Duration.ofSeconds(Math.clamp(seconds, SOONEST_SAVE.toSeconds(), LATEST_SAVE.toSeconds()));
    }

    @Override
    void put(long from, long until, Map<Metric, Double> figures) {
        long step = bins.step;
        while (start.toEpochMilli() + step * points < until) {
            step *= 2;
        }
        if (step != bins.step) {
            Series fine = bins.all();
            bins = empty(step);
            bins.add(fine, Instant.EPOCH);
        }
        bins.add(Math.max(from, start.toEpochMilli()), until, figures);
    }

    @Override
    List<Series> series() {
        return List.of(bins.all());
    }

    @Override
    void refill(List<Series> earlier, List<Series> later) {
        Series before = earlier.isEmpty() ? Series.EMPTY : earlier.getFirst();
        bins = empty(Math.max(bins.step, before.step().toMillis()));
        bins.add(before, Instant.EPOCH);
        bins.add(later.getFirst(), before.end());
    }
}
