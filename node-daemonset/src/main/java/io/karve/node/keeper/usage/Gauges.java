package io.karve.node.keeper.usage;

import io.karve.core.job.Attempt;
import io.karve.core.job.Meter;
import io.karve.core.job.Usage;
import io.karve.jobspec.value.IndexSet;
import io.karve.node.keeper.cgroup.Group;
import io.karve.node.keeper.linux.Child;
import io.karve.node.keeper.linux.Traffic;
import io.karve.protocol.keeper.GpuLoad;
import io.karve.protocol.keeper.JobUse;
import io.karve.protocol.keeper.ToKeeper;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/** The use of one attempt on this node, and of its parts. One that ends before the first sample is read only once. */
public final class Gauges {
    private static final long FIRST_PAUSE_MILLIS = 125;

    /** What an attempt has of the node. Its part of the cores is from 0 to 1. */
    public record Stake(int cpus, double ofNode, IndexSet gpus) {
        public static final Stake NONE = new Stake(0, 0, IndexSet.EMPTY);

        public static Stake of(ToKeeper.Hold order) {
            return new Stake(
                    order.share().cpus(),
                    order.confinement().ofNode(),
                    order.share().gpus());
        }
    }

    private final Group job;
    private final Sensors sensors;
    private final Stake stake;
    private final boolean inherited;
    private final Optional<Gauge> whole;
    private final Map<Integer, Gauge> parts = new ConcurrentHashMap<>();
    private final LoneTraffic network = new LoneTraffic();
    private final AtomicBoolean sampling = new AtomicBoolean();
    private final CountDownLatch ended = new CountDownLatch(1);
    private final long began = System.nanoTime();
    private volatile long sampled = began;
    private volatile boolean isOver;
    private Traffic ofEndedParts = Traffic.NONE;

    /** Of an attempt that ran under an earlier keeper, the samples are lost and only CPU time is known. */
    public Gauges(Group job, Sensors sensors, Stake stake, boolean inherited) {
        this.job = job;
        this.sensors = sensors;
        this.stake = stake;
        this.inherited = inherited;
        whole = job.counters()
                .map(counters -> new Gauge(counters, stake.gpus(), inherited ? null : energyOf(stake.cpus())));
    }

    private Energy energyOf(int cpus) {
        return new Energy(sensors.rapl, stake.ofNode() * Math.min(1, (double) cpus / Math.max(1, stake.cpus())));
    }

    /** For a step, before its first process. The script has all of the job's CPUs and GPUs. */
    public void begin(int part, int cpus, IndexSet gpus) {
        job.part(part)
                .counters()
                .ifPresent(counters -> parts.computeIfAbsent(part, _ -> {
                    sensors.parts.incrementAndGet();
                    return new Gauge(counters, gpus, energyOf(cpus));
                }));
    }

    public void follow(int part, Child child) {
        begin(part, stake.cpus(), stake.gpus());
        Optional.ofNullable(parts.get(part)).ifPresent(gauge -> {
            gauge.follow(child);
            if (!sampling.getAndSet(true)) {
                Thread.startVirtualThread(this::keepSampling);
            }
        });
    }

    private Stream<Gauge> all() {
        return Stream.concat(whole.stream(), parts.values().stream());
    }

    /** By each GPU's number on the node. */
    public void sampleGpus(Map<Integer, GpuLoad> loads) {
        all().forEach(gauge -> gauge.sampleGpus(loads));
    }

    public void sampleTraffic(Duration over, Map<Meter, Long> bytes) {
        network.add(over, bytes);
    }

    public void freeze(boolean frozen) {
        all().forEach(gauge -> gauge.freeze(frozen));
    }

    private void keepSampling() {
        try {
            long pause = FIRST_PAUSE_MILLIS;
            while (!ended.await(pause, TimeUnit.MILLISECONDS)) {
                // The agent may have had it sampled meanwhile.
                if (TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - sampled) >= pause * 3 / 4) {
                    sampleParts();
                    sampleMemory();
                }
                pause = Math.min(pause * 2, sensors.pauseMillis());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void sampleParts() {
        sampled = System.nanoTime();
        for (Gauge part : parts.values()) {
            try {
                var _ = part.sampleMemory();
                part.sampleProcesses();
            } catch (IOException e) {
                warnIfLive(part, e);
            }
        }
    }

    private void sampleMemory() {
        whole.ifPresent(gauge -> {
            try {
                var _ = gauge.sampleMemory();
            } catch (IOException e) {
                warnIfLive(gauge, e);
            }
        });
    }

    /** Empty once it has ended. It has no CPU time until it has begun, or the wait for a prolog would count as idle. */
    public Optional<JobUse> use(Attempt attempt, boolean begun) {
        if (ended.getCount() == 0) {
            return Optional.empty();
        }
        sampleParts();
        if (inherited) {
            sampleMemory();
        }
        Map<Meter, Long> used = ofJob();
        return Optional.of(new JobUse(
                attempt,
                age(),
                inherited,
                begun ? Usage.on("", used).cpuMicros().orElse(null) : null,
                whole.map(Gauge::inUse).orElse(null),
                used.get(Meter.DISK_READ),
                used.get(Meter.DISK_WRITTEN),
                used.get(Meter.CPU_ENERGY)));
    }

    private Duration age() {
        return Duration.ofNanos(System.nanoTime() - began);
    }

    /** What a part has used so far. */
    public Map<Meter, Long> of(int part) {
        Map<Meter, Long> readings = read(Optional.ofNullable(parts.get(part))
                .or(() -> job.part(part).counters().map(counters -> new Gauge(counters, IndexSet.EMPTY, null))));
        whole.ifPresent(gauge -> gauge.atLeast(Traffic.NONE, readings.getOrDefault(Meter.PEAK_MEMORY, 0L)));
        return readings;
    }

    /** Once it has no process left, and before its cgroup is removed. */
    public Map<Meter, Long> end(int part) {
        Map<Meter, Long> readings = of(part);
        synchronized (this) {
            Optional.ofNullable(parts.remove(part)).ifPresent(gauge -> {
                sensors.parts.decrementAndGet();
                ofEndedParts = ofEndedParts.plus(gauge.traffic());
            });
        }
        return readings;
    }

    public Map<Meter, Long> ofJob() {
        synchronized (this) {
            Traffic sum = parts.values().stream().map(Gauge::traffic).reduce(ofEndedParts, Traffic::plus);
            whole.ifPresent(gauge -> gauge.atLeast(sum, 0));
        }
        var readings = new EnumMap<Meter, Long>(Meter.class);
        readings.putAll(read(whole));
        readings.putAll(inherited ? Map.of() : network.after(age()));
        return readings;
    }

    /** After the end of every part. */
    public Map<Meter, Long> endJob() {
        ended.countDown();
        // A script that was made ready and never run.
        List.copyOf(parts.keySet()).forEach(this::end);
        Map<Meter, Long> readings = ofJob();
        isOver = true;
        return readings;
    }

    private Map<Meter, Long> read(Optional<Gauge> gauge) {
        try {
            return gauge.isEmpty() ? Map.of() : gauge.get().read();
        } catch (IOException e) {
            warnIfLive(gauge.orElseThrow(), e);
            return Map.of();
        }
    }

    /** A group may end and be removed while another thread reads it. */
    private void warnIfLive(Gauge gauge, IOException cause) {
        if (parts.containsValue(gauge) || (whole.equals(Optional.of(gauge)) && !isOver)) {
            System.getLogger(Gauges.class.getName()).log(Level.WARNING, "reading what a job has used: " + cause);
        }
    }
}
