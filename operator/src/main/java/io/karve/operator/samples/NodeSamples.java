package io.karve.operator.samples;

import io.karve.jobspec.value.Memory;
import io.karve.protocol.gateway.NodeLoad;
import io.karve.protocol.samples.Metric;
import io.karve.protocol.samples.NodeSample;
import java.time.Duration;
import java.time.Instant;
import java.util.DoubleSummaryStatistics;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Each node's latest figures and its past. */
final class NodeSamples {
    /** Of these only the latest figure is kept. */
    private static final Set<Metric> NO_PAST = Set.of(
            Metric.LOAD_5_MINUTES,
            Metric.LOAD_15_MINUTES,
            Metric.CPU_SIZE,
            Metric.MEMORY_SIZE,
            Metric.GPU_SIZE,
            Metric.DISK_SIZE);

    private static final Duration GIVEN_UP = Duration.ofHours(2);

    private record Latest(
            Instant stale,
            Map<Metric, Double> figures,
            Tiers past,
            DoubleSummaryStatistics watts,
            @Nullable NodeLoad load) {}

    private final Map<String, Latest> nodes = new ConcurrentHashMap<>();

    void hear(String node, NodeSample sample, Instant now) {
        Duration over = Sanity.span(sample.over());
        Map<Metric, Double> figures = Sanity.figures(sample.figures());
        Latest before = nodes.get(node);
        Tiers past = before == null ? Tiers.ofNode(node, now) : before.past();
        var watts = before == null ? new DoubleSummaryStatistics() : before.watts();
        Optional.ofNullable(figures.get(Metric.POWER)).ifPresent(watts::accept);
        nodes.put(node, new Latest(now.plus(Sanity.goodFor(over)), figures, past, watts, loadOf(figures, watts)));
        var changing = new EnumMap<>(figures);
        changing.keySet().removeAll(NO_PAST);
        past.add(now.minus(over), now, changing);
    }

    private static @Nullable NodeLoad loadOf(Map<Metric, Double> figures, DoubleSummaryStatistics watts) {
        if (!figures.containsKey(Metric.LOAD) || !figures.containsKey(Metric.MEMORY)) {
            return null;
        }
        ToDoubleFunction<Metric> figure = metric -> figures.getOrDefault(metric, 0.0);
        double free = figure.applyAsDouble(Metric.MEMORY_SIZE) - figure.applyAsDouble(Metric.MEMORY);
        Double power = figures.get(Metric.POWER);
        return new NodeLoad(
                Math.round(100 * figure.applyAsDouble(Metric.LOAD_5_MINUTES)),
                Math.round(100 * figure.applyAsDouble(Metric.LOAD)),
                Math.round(100 * figure.applyAsDouble(Metric.LOAD_15_MINUTES)),
                new Memory(Math.max(0, (long) free) >> 20),
                power == null ? null : new NodeLoad.Power(Math.round(power), Math.round(watts.getAverage())));
    }

    Optional<NodeLoad> load(String node) {
        return Optional.ofNullable(nodes.get(node)).map(Latest::load);
    }

    Optional<Tiers> past(String node) {
        return Optional.ofNullable(nodes.get(node)).map(Latest::past);
    }

    Stream<Tiers> pasts() {
        return nodes.values().stream().map(Latest::past);
    }

    /** Of the nodes that are sending. */
    Map<String, Map<Metric, Double>> latest(Instant now) {
        var fresh = HashMap.<String, Map<Metric, Double>>newHashMap(nodes.size());
        nodes.forEach((name, node) -> {
            if (node.stale().isAfter(now)) {
                fresh.put(name, node.figures());
            }
        });
        return fresh;
    }

    /** The past of a node that has long been silent stays in the database alone. */
    void tidy(Instant now) {
        nodes.values()
                .removeIf(node -> node.stale().plus(GIVEN_UP).isBefore(now)
                        && !node.past().isUnsaved());
    }
}
