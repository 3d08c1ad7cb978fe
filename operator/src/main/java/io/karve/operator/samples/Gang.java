package io.karve.operator.samples;

import io.karve.core.job.Attempt;
import io.karve.core.job.Size;
import io.karve.core.job.Start;
import io.karve.core.waste.Reading;
import io.karve.core.waste.Watch;
import io.karve.protocol.samples.JobFigures;
import io.karve.protocol.samples.Metric;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Adds up what one attempt's nodes tell of it, each at its own time, into samples of the whole. */
final class Gang {
    private record Heard(Instant stale, Map<Metric, Double> figures) {}

    final Attempt attempt;
    final Curve curve;
    volatile Instant lastHeard;

    private final Start start;
    private final Set<String> nodes;
    private final Map<String, Heard> round = new HashMap<>();
    private final boolean holdsGpus;
    private Instant summedUntil;
    private @Nullable JobSample latest;

    Gang(Attempt attempt, Start start, Curve curve, Instant now) {
        this.attempt = attempt;
        this.start = start;
        this.curve = curve;
        nodes = Set.copyOf(start.allocation().nodes());
        holdsGpus = Size.of(start.allocation()).gpus() > 0;
        summedUntil = start.at();
        lastHeard = now;
    }

    /** Present when this node was the last to be heard. One that is not the attempt's has no say. */
    synchronized Optional<JobSample> hear(String node, JobFigures told, Instant now) {
        if (!nodes.contains(node)) {
            return Optional.empty();
        }
        lastHeard = now;
        Duration over = Sanity.span(told.over());
        round.put(node, new Heard(now.plus(Sanity.goodFor(over)), Sanity.figures(told.figures())));
        if (round.size() < nodes.size()
                || round.values().removeIf(heard -> heard.stale().isBefore(now))) {
            return Optional.empty();
        }
        Instant from = summedUntil.plus(Sanity.goodFor(over)).isAfter(now) ? summedUntil : now.minus(over);
        Map<Metric, Double> sum = sum();
        Watch before = latest == null ? Watch.NONE : latest.watch();
        var sample = new JobSample(attempt, start, from, now, sum, before.after(reading(from, now, sum), holdsGpus));
        latest = sample;
        round.clear();
        summedUntil = now;
        curve.add(from, now, sample.figures());
        return Optional.of(sample);
    }

    /** Empty once it no longer stands for the present. */
    synchronized Optional<JobSample> latest(Instant now) {
        return Optional.ofNullable(latest)
                .filter(sample -> sample.until()
                        .plus(Sanity.goodFor(Duration.between(sample.from(), sample.until())))
                        .isAfter(now));
    }

    private static Reading reading(Instant from, Instant until, Map<Metric, Double> figures) {
        Double read = figures.get(Metric.DISK_READ);
        Double written = figures.get(Metric.DISK_WRITE);
        return new Reading(
                from,
                until,
                figures.get(Metric.CPU),
                figures.get(Metric.GPU),
                read == null || written == null ? null : read + written,
                figures.get(Metric.MEMORY));
    }

    private Map<Metric, Double> sum() {
        var sum = new EnumMap<Metric, Double>(Metric.class);
        round.values()
                .forEach(heard -> heard.figures().forEach((metric, value) -> sum.merge(metric, value, Double::sum)));
        round.values().forEach(heard -> sum.keySet().retainAll(heard.figures().keySet()));
        return sum;
    }
}
