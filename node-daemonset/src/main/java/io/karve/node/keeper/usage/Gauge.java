package io.karve.node.keeper.usage;

import io.karve.core.job.Meter;
import io.karve.jobspec.value.IndexSet;
import io.karve.node.keeper.cgroup.Counters;
import io.karve.node.keeper.linux.Child;
import io.karve.node.keeper.linux.Traffic;
import io.karve.node.keeper.waiting.Waits;
import io.karve.protocol.keeper.GpuLoad;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The use of one group: a whole job's or one part's. */
final class Gauge {
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(1);

    /** By then the ids in a list may be other processes'. */
    private static final Duration STALE = Duration.ofSeconds(10);

    private final Counters counters;
    private final IndexSet gpus;
    /** Absent where it was not watched from its start. */
    private final @Nullable Energy energy;

    private final List<Child> children = new CopyOnWriteArrayList<>();
    private volatile CompletableFuture<?> sample = CompletableFuture.completedFuture(true);
    private Traffic traffic = Traffic.NONE;
    private @Nullable Long inUse;
    private long mostInUse;
    private long mostCached;
    private long gpuPercents;
    private int gpuSamples;
    private @Nullable Long mostGpuMemory;

    Gauge(Counters counters, IndexSet gpus, @Nullable Energy energy) {
        this.counters = counters;
        this.gpus = gpus;
        this.energy = energy;
    }

    void follow(Child child) {
        children.add(child);
    }

    /**
     * A process that ends with no parent to wait for it takes its counts along, so they are read as it runs. That read
     * waits while the process starts another program, which closes files, and so may hang with their file system.
     */
    void sampleProcesses() throws IOException {
        if (sample.isDone()) {
            Set<Long> processes = counters.processes();
            sample = Waits.onOwnThread(() -> count(processes));
            Waits.forAny(Instant.now().plus(LONGEST_WAIT), sample);
        }
    }

    private boolean count(Set<Long> processes) {
        Instant stale = Instant.now().plus(STALE);
        Traffic sum = reaped();
        // Parents first, so that a child that is waited for meanwhile is missed this once, and not counted twice.
        for (long pid : new TreeSet<>(processes)) {
            if (Instant.now().isAfter(stale)) {
                return false;
            }
            sum = sum.plus(Traffic.of(pid));
        }
        atLeast(sum, 0);
        return true;
    }

    private Traffic reaped() {
        return children.stream().map(Child::traffic).reduce(Traffic.NONE, Traffic::plus);
    }

    Optional<Counters.MemoryUse> sampleMemory() throws IOException {
        Optional<Counters.MemoryUse> now = counters.memory();
        synchronized (this) {
            now.ifPresent(use -> {
                inUse = use.inUse();
                mostInUse = Math.max(mostInUse, use.inUse());
                mostCached = Math.max(mostCached, use.cache());
            });
        }
        return now;
    }

    synchronized void sampleGpus(Map<Integer, GpuLoad> loads) {
        total(loads, GpuLoad::percent).ifPresent(percent -> {
            gpuPercents += percent;
            gpuSamples++;
        });
        total(loads, GpuLoad::memoryBytes)
                .ifPresent(bytes -> mostGpuMemory = Math.max(bytes, Objects.requireNonNullElse(mostGpuMemory, 0L)));
        if (energy != null) {
            total(loads, GpuLoad::milliwatts).ifPresent(energy::gpusDrew);
        }
    }

    void freeze(boolean frozen) {
        if (energy != null) {
            energy.freeze(frozen);
        }
    }

    /** At the latest look. */
    synchronized @Nullable Long inUse() {
        return inUse;
    }

    /** Empty unless each of its GPUs has the figure. */
    private Optional<Long> total(Map<Integer, GpuLoad> loads, Function<GpuLoad, @Nullable Long> figure) {
        List<Long> known = gpus.stream()
                .mapToObj(gpu -> Optional.ofNullable(loads.get(gpu)).map(figure))
                .flatMap(Optional::stream)
                .toList();
        return known.size() == gpus.size() ? known.stream().reduce(Long::sum) : Optional.empty();
    }

    synchronized void atLeast(Traffic seen, long peak) {
        traffic = traffic.atLeast(seen);
        mostInUse = Math.max(mostInUse, peak);
    }

    synchronized Traffic traffic() {
        return traffic;
    }

    Map<Meter, Long> read() throws IOException {
        var readings = new EnumMap<Meter, Long>(Meter.class);
        Optional<Counters.CpuTime> cpu = counters.cpu();
        cpu.ifPresent(time -> readings.putAll(Map.of(Meter.USER_CPU, time.user(), Meter.SYSTEM_CPU, time.system())));
        if (cpu.isEmpty() || energy == null) {
            return readings;
        }
        energy.addTo(readings);
        Optional<Counters.MemoryUse> memory = sampleMemory();
        Optional<Traffic> disks = counters.disks();
        synchronized (this) {
            atLeast(reaped().atLeast(disks.orElse(Traffic.NONE)), 0);
            if (Traffic.IS_COUNTED || disks.isPresent()) {
                readings.putAll(Map.of(Meter.DISK_READ, traffic.read(), Meter.DISK_WRITTEN, traffic.written()));
            }
            memory.ifPresent(use -> readings.put(Meter.PEAK_MEMORY, peak(use)));
            if (gpuSamples > 0) {
                readings.put(Meter.GPU_PERCENT, Math.round((double) gpuPercents / gpuSamples));
            }
            Optional.ofNullable(mostGpuMemory).ifPresent(bytes -> readings.put(Meter.PEAK_GPU_MEMORY, bytes));
        }
        return readings;
    }

    /**
     * Samples miss a brief peak, and the kernel's mark has the page cache in it. No more can have been cached than was
     * seen, or than was read and written, so what the mark has beyond that was in use.
     */
    private long peak(Counters.MemoryUse use) {
        return Math.max(mostInUse, use.highest() - Math.max(mostCached, traffic.read() + traffic.written()));
    }
}
