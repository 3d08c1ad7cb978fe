package io.karve.node.agent.sampling;

import io.karve.core.job.Attempt;
import io.karve.core.job.Meter;
import io.karve.jobspec.value.IndexSet;
import io.karve.node.agent.discovery.KernelFiles;
import io.karve.node.agent.keeping.Keepers;
import io.karve.node.energy.Rapl;
import io.karve.protocol.keeper.JobUse;
import io.karve.protocol.keeper.ToKeeper;
import io.karve.protocol.samples.JobFigures;
import io.karve.protocol.samples.Metric;
import io.karve.protocol.samples.NodeSample;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One run of samples, each of which covers the time since the one before. */
final class Sampling {
    private static final Map<Metric, Meter> TRAFFIC = Map.of(
            Metric.NETWORK_IN, Meter.NETWORK_RECEIVED,
            Metric.NETWORK_OUT, Meter.NETWORK_SENT,
            Metric.INFINIBAND_IN, Meter.INFINIBAND_RECEIVED,
            Metric.INFINIBAND_OUT, Meter.INFINIBAND_SENT);

    private static final List<Metric> LOADS = List.of(Metric.LOAD, Metric.LOAD_5_MINUTES, Metric.LOAD_15_MINUTES);

    private final Sampler.Host host;
    private final Keepers keeper;
    private final Rapl rapl;
    private final JobRates rates;
    private Counters counters;
    private long microjoules;
    private List<Attempt> attempts = List.of();

    Sampling(Sampler.Host host, Keepers keeper) {
        this.host = host;
        this.keeper = keeper;
        rapl = Rapl.of(host.root());
        rates = new JobRates(host.period());
        counters = Counters.read(host.root());
    }

    NodeSample next(GpuLoads loads, Storage storage) {
        Counters before = counters;
        counters = Counters.read(host.root());
        Duration over = Duration.ofNanos(counters.nanos() - before.nanos());
        Map<Metric, Long> moved = counters.bytesSince(before);
        Map<Integer, Map<Metric, Double>> gpus = loads.over(over);
        Storage.Look space = storage.look(Instant.now());

        var figures = new EnumMap<Metric, Double>(Metric.class);
        figures.putAll(space.local());
        moved.forEach((metric, bytes) -> figures.put(metric, bytes * 1e9 / over.toNanos()));
        addCpus(figures, before, over);
        addMemory(figures);
        for (Map<Metric, Double> gpu : gpus.values()) {
            gpu.forEach((metric, value) -> figures.merge(metric, value, Double::sum));
            if (gpu.containsKey(Metric.GPU)) {
                figures.merge(Metric.GPU_SIZE, 1.0, Double::sum);
            }
        }
        return new NodeSample(over, figures, jobs(over, moved, gpus), space.shared());
    }

    private void addCpus(Map<Metric, Double> figures, Counters before, Duration over) {
        counters.busySince(before).ifPresent(busy -> {
            double threads = host.hardware().get().cores().stream()
                    .mapToInt(core -> core.threads().size())
                    .sum();
            figures.put(Metric.CPU, busy * threads);
            figures.put(Metric.CPU_SIZE, threads);
        });
        String[] load =
                KernelFiles.readIfAny(host.root().resolve("proc/loadavg")).split(" ", -1);
        for (int i = 0; i < LOADS.size() && load.length > LOADS.size(); i++) {
            figures.put(LOADS.get(i), Double.parseDouble(load[i]));
        }
        long earlier = microjoules;
        microjoules = rapl.microjoules();
        if (microjoules > earlier) {
            figures.put(Metric.POWER, (microjoules - earlier) * 1e3 / over.toNanos());
        }
    }

    private void addMemory(Map<Metric, Double> figures) {
        String text = KernelFiles.readIfAny(host.root().resolve("proc/meminfo"));
        KernelFiles.bytes(text, "MemTotal")
                .ifPresent(total -> KernelFiles.bytes(text, "MemAvailable").ifPresent(available -> {
                    figures.put(Metric.MEMORY, (double) (total - available));
                    figures.put(Metric.MEMORY_SIZE, (double) total);
                }));
    }

    private List<JobFigures> jobs(Duration over, Map<Metric, Long> moved, Map<Integer, Map<Metric, Double>> gpus) {
        List<JobUse> uses = keeper.readUse();
        List<Attempt> earlier = attempts;
        attempts = uses.stream().map(JobUse::attempt).toList();
        List<JobFigures> jobs = rates.next(uses);
        jobs.forEach(job -> host.jobs()
                .find(job.attempt())
                .ifPresent(held -> addGpus(job.figures(), held.share().gpus(), gpus)));
        if (attempts.size() == 1 && attempts.equals(earlier)) {
            var bytes = new EnumMap<Meter, Long>(Meter.class);
            TRAFFIC.forEach((metric, meter) -> Optional.ofNullable(moved.get(metric))
                    .ifPresent(count -> {
                        bytes.put(meter, count);
                        jobs.forEach(job -> job.figures().put(metric, count * 1e9 / over.toNanos()));
                    }));
            keeper.send(new ToKeeper.SampleTraffic(attempts.getFirst(), over, bytes));
        }
        return jobs;
    }

    /** A job has a figure of its GPUs only if each of them has. */
    private static void addGpus(Map<Metric, Double> figures, IndexSet own, Map<Integer, Map<Metric, Double>> gpus) {
        if (own.isEmpty()) {
            return;
        }
        List<Map<Metric, Double>> each =
                own.stream().mapToObj(gpu -> gpus.getOrDefault(gpu, Map.of())).toList();
        for (Metric metric : each.getFirst().keySet()) {
            if (each.stream().allMatch(gpu -> gpu.containsKey(metric))) {
                each.forEach(gpu -> figures.merge(metric, gpu.getOrDefault(metric, 0.0), Double::sum));
            }
        }
    }
}
