package io.karve.fleet;

import io.karve.core.hardware.Hardware;
import io.karve.core.hardware.Share;
import io.karve.core.job.Attempt;
import io.karve.core.job.Meter;
import io.karve.core.node.End;
import io.karve.protocol.samples.FileSystem;
import io.karve.protocol.samples.JobFigures;
import io.karve.protocol.samples.Metric;
import io.karve.protocol.samples.NodeSample;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** Made-up samples and totals of a simulated node. Jobs of one name behave alike, and one name in eight hardly computes. */
final class SimulatedUse {
    static final Duration PERIOD = Duration.ofSeconds(15);

    private static final double IDLE_WATTS = 120;
    private static final double WATTS_PER_CORE = 6;
    private static final double WATTS_PER_GPU = 300;
    private static final List<FileSystem> SHARED = List.of(
            new FileSystem("nas:/projects", "nfs4", "/projects", 200L << 40, 131L << 40),
            new FileSystem("mds@o2ib:/work", "lustre", "/work", 4000L << 40, 2870L << 40));
    private static final Map<Metric, Meter> TOTALS = Map.of(
            Metric.DISK_READ, Meter.DISK_READ,
            Metric.DISK_WRITE, Meter.DISK_WRITTEN,
            Metric.INFINIBAND_IN, Meter.INFINIBAND_RECEIVED,
            Metric.INFINIBAND_OUT, Meter.INFINIBAND_SENT);

    private record Held(Share share, Instant since) {}

    private final Hardware hardware;
    private final Map<Attempt, String> names = new HashMap<>();
    private final Map<Attempt, Held> held = new HashMap<>();

    SimulatedUse(Hardware hardware) {
        this.hardware = hardware;
    }

    void name(Attempt attempt, String name) {
        names.put(attempt, name);
    }

    void begin(Attempt attempt, Share share) {
        held.put(attempt, new Held(share, Instant.now()));
    }

    End.Used end(Attempt attempt) {
        Held job = held.remove(attempt);
        var used = new EnumMap<Meter, Long>(Meter.class);
        if (job != null) {
            double seconds = Duration.between(job.since(), Instant.now()).toMillis() / 1000.0;
            figuresOf(attempt, job.share(), 1).forEach((metric, value) -> {
                switch (metric) {
                    case CPU ->
                        used.putAll(Map.of(
                                Meter.USER_CPU, (long) (value * seconds * 0.97e6),
                                Meter.SYSTEM_CPU, (long) (value * seconds * 0.03e6)));
                    case MEMORY -> used.put(Meter.PEAK_MEMORY, value.longValue());
                    case GPU -> used.put(Meter.GPU_PERCENT, (long) (100 * value));
                    case GPU_MEMORY -> used.put(Meter.PEAK_GPU_MEMORY, value.longValue());
                    case POWER -> used.put(Meter.CPU_ENERGY, (long) (value * seconds * 1000));
                    default -> used.put(Objects.requireNonNull(TOTALS.get(metric)), (long) (value * seconds));
                }
            });
        }
        names.remove(attempt);
        return new End.Used(used, Map.of());
    }

    NodeSample sample() {
        double cores = hardware.cores().size();
        var figures = new EnumMap<Metric, Double>(Map.of(
                Metric.CPU,
                0.05,
                Metric.CPU_SIZE,
                cores,
                Metric.MEMORY,
                2e9,
                Metric.MEMORY_SIZE,
                (double) hardware.memory().bytes(),
                Metric.DISK_USED,
                9e10,
                Metric.DISK_SIZE,
                9.6e11,
                Metric.NETWORK_IN,
                4e4 + 3e5 * held.size(),
                Metric.NETWORK_OUT,
                3e4 + 2e5 * held.size(),
                Metric.POWER,
                IDLE_WATTS));
        TOTALS.keySet().forEach(metric -> figures.put(metric, 0.0));
        if (!hardware.gpus().isEmpty()) {
            figures.putAll(
                    Map.of(Metric.GPU_SIZE, (double) hardware.gpus().size(), Metric.GPU, 0.0, Metric.GPU_MEMORY, 0.0));
        }
        var jobs = new ArrayList<JobFigures>();
        held.forEach((attempt, job) -> {
            double wave = 0.95
                    + 0.05
                            * Math.sin(System.currentTimeMillis() / 40_000.0
                                    + attempt.job().value());
            Map<Metric, Double> own = figuresOf(attempt, job.share(), wave);
            own.forEach((metric, value) -> figures.merge(metric, value, Double::sum));
            jobs.add(new JobFigures(attempt, PERIOD, own));
        });
        Stream.of(Metric.LOAD, Metric.LOAD_5_MINUTES, Metric.LOAD_15_MINUTES)
                .forEach(load -> figures.put(load, figures.getOrDefault(Metric.CPU, 0.0)));
        return new NodeSample(PERIOD, figures, jobs, SHARED);
    }

    private Map<Metric, Double> figuresOf(Attempt attempt, Share share, double wave) {
        var kind = new SplittableRandom(names.getOrDefault(attempt, "").hashCode());
        double busy = wave * (kind.nextInt(8) == 0 ? 0.1 : kind.nextDouble(0.6, 1));
        int gpus = share.gpus().size();
        var figures = new EnumMap<Metric, Double>(Map.of(
                Metric.CPU, busy * share.cpus(),
                Metric.MEMORY, wave * kind.nextDouble(0.1, 0.9) * share.memory().bytes(),
                Metric.DISK_READ, wave * Math.pow(10, kind.nextDouble(3, 6.5)) * share.cpus(),
                Metric.DISK_WRITE, wave * Math.pow(10, kind.nextDouble(3, 6.5)) * share.cpus(),
                Metric.POWER, busy * (WATTS_PER_CORE * share.cores().size() + WATTS_PER_GPU * gpus)));
        if (gpus > 0) {
            figures.putAll(Map.of(Metric.GPU, busy * gpus, Metric.GPU_MEMORY, 3e10 * gpus));
        }
        if (share.cores().size() == hardware.cores().size()) {
            double traffic = wave * Math.pow(10, kind.nextDouble(6, 9.5));
            figures.putAll(Map.of(Metric.INFINIBAND_IN, traffic, Metric.INFINIBAND_OUT, traffic));
        }
        return figures;
    }
}
