package io.karve.node.agent.sampling;

import io.karve.protocol.keeper.GpuLoad;
import io.karve.protocol.samples.Metric;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The GPUs' recent loads, by their numbers on the node. They come at their own pace, and from any thread. */
final class GpuLoads {
    /** A little more than the time between two of them. */
    private static final Duration SHORTEST_WINDOW = Duration.ofSeconds(7);

    private static final int MOST = 256;

    private record Seen(long nanos, Map<Integer, GpuLoad> loads) {}

    private final Deque<Seen> recent = new ArrayDeque<>();

    synchronized void hear(Map<Integer, GpuLoad> loads) {
        recent.add(new Seen(System.nanoTime(), loads));
        if (recent.size() > MOST) {
            recent.remove();
        }
    }

    /** Each GPU's means of GPU, GPU_MEMORY and POWER, where it has them. */
    synchronized Map<Integer, Map<Metric, Double>> over(Duration period) {
        long oldest = System.nanoTime() - Math.max(period.toNanos(), SHORTEST_WINDOW.toNanos());
        recent.removeIf(seen -> seen.nanos() - oldest < 0);
        var byGpu = new HashMap<Integer, List<GpuLoad>>();
        recent.forEach(seen -> seen.loads()
                .forEach((gpu, load) ->
                        byGpu.computeIfAbsent(gpu, _ -> new ArrayList<>()).add(load)));
        var means = new HashMap<Integer, Map<Metric, Double>>();
        byGpu.forEach((gpu, loads) -> {
            var figures = new EnumMap<Metric, Double>(Metric.class);
            mean(loads, GpuLoad::percent).ifPresent(percent -> figures.put(Metric.GPU, percent / 100));
            mean(loads, GpuLoad::memoryBytes).ifPresent(bytes -> figures.put(Metric.GPU_MEMORY, bytes));
            mean(loads, GpuLoad::milliwatts).ifPresent(milliwatts -> figures.put(Metric.POWER, milliwatts / 1000));
            means.put(gpu, figures);
        });
        return means;
    }

    private static OptionalDouble mean(List<GpuLoad> loads, Function<GpuLoad, @Nullable Long> figure) {
        return loads.stream()
                .flatMap(load -> Stream.ofNullable(figure.apply(load)))
                .mapToLong(Long::longValue)
                .average();
    }
}
