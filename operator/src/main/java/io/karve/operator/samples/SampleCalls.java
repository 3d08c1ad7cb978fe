package io.karve.operator.samples;

import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.JobId;
import io.karve.operator.loop.Loop;
import io.karve.operator.site.Nodes;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobView;
import io.karve.protocol.link.CallException;
import io.karve.protocol.samples.Column;
import io.karve.protocol.samples.Metric;
import io.karve.protocol.samples.NodeFigures;
import io.karve.protocol.samples.Series;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** What anyone may ask about samples, as anyone may see what a job has used. */
public record SampleCalls(Loop loop, Nodes known, Samples samples, Function<JobId, JobView> jobs) {
    public Object answer(GatewayCall.AboutSamples<?> call) {
        return switch (call) {
            case GatewayCall.ReadNodeFigures read -> latest(read.metrics());
            case GatewayCall.ReadNodeSeries read -> last(read.span(), pastOf(read.node()));
            case GatewayCall.ReadClusterSeries read -> last(read.span(), samples.cluster);
            case GatewayCall.ReadJobSeries read -> curveOf(jobs.apply(read.id()));
        };
    }

    private NodeFigures latest(List<Metric> wanted) {
        Instant now = Loop.now();
        Map<String, Map<Metric, Double>> latest = samples.nodes.latest(now);
        var names = new ArrayList<String>();
        var values = new EnumMap<Metric, float[]>(Metric.class);
        latest.forEach((node, figures) -> {
            figures.forEach((metric, value) -> {
                if (wanted.isEmpty() || wanted.contains(metric)) {
                    values.computeIfAbsent(metric, _ -> Bins.missing(latest.size()))[names.size()] = value.floatValue();
                }
            });
            names.add(node);
        });
        var columns = new EnumMap<Metric, Column>(Metric.class);
        values.forEach((metric, all) -> columns.put(metric, new Column(all)));
        return new NodeFigures(names, columns, samples.storage.all(now));
    }

    private Tiers pastOf(String node) {
        return samples.nodes.past(node).orElseGet(() -> {
            if (!loop.ask(() -> known.exists(node))) {
                throw new CallException(CallException.Kind.NOT_FOUND, "there is no node " + node);
            }
            return Tiers.ofNode(node, Loop.now());
        });
    }

    private Series last(Duration span, Tiers past) {
        if (!span.isPositive()) {
            throw new InvalidInputException("a series needs a span of more than 0 ms");
        }
        completeIfPossible(past);
        return past.last(span, Loop.now());
    }

    private void completeIfPossible(Past past) {
        try {
            samples.archivist.complete(Stream.of(past));
        } catch (CallException _) {
            // While the database is down, what this operator has seen is better than nothing.
        }
    }

    private GatewayCall.JobSeries curveOf(JobView job) {
        String subject = Curve.subjectOf(job.id(), job.restarts());
        Optional<Curve> here = samples.jobs.find(job.id(), subject);
        here.ifPresent(this::completeIfPossible);
        Series series = here.map(Curve::all)
                .or(() -> job.nodes().isEmpty()
                        ? Optional.empty()
                        : samples.archivist.read(subject).stream().findFirst())
                .orElse(Series.EMPTY);
        var request = new EnumMap<Metric, Double>(Metric.class);
        request.put(Metric.CPU, (double) job.size().cpus());
        request.put(Metric.MEMORY, (double) job.size().memory().bytes());
        request.put(Metric.GPU, (double) job.size().gpus());
        return new GatewayCall.JobSeries(job, request, series);
    }
}
