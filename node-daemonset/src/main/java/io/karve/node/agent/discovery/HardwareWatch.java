package io.karve.node.agent.discovery;

import io.karve.core.hardware.GpuRoster;
import io.karve.core.hardware.Hardware;
import io.karve.core.maintenance.Equipment;
import io.karve.jobspec.value.Memory;
import io.karve.node.agent.nvml.ProbeProcess;
import io.karve.node.agent.state.StateFile;
import io.karve.protocol.keeper.GpuLoad;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The node's hardware as it is now. Cores are read once; memory and GPUs are watched. */
public final class HardwareWatch implements Supplier<Hardware>, AutoCloseable {
    private static final System.Logger LOG = System.getLogger(HardwareWatch.class.getName());

    /** How often the GPUs are looked at, and how long a look may take. */
    public record Timing(Duration period, Duration patience) {}

    private final Discovery discovery;
    private final Hardware base;
    private final String bootId;
    private final GpuSurvey survey;
    private final StateFile<GpuRoster> file;
    private final Timing timing;
    private final Semaphore wakes = new Semaphore(0);
    private final ExecutorService looks = Executors.newSingleThreadExecutor(
            Thread.ofPlatform().daemon().name("gpu-look").factory());
    private final Thread watcher = Thread.ofVirtual().name("gpu-watch").unstarted(this::watch);
    private GpuRoster roster = GpuRoster.EMPTY;
    private @Nullable Future<GpuSurvey.Sighting> look;
    private volatile Hardware hardware;
    private volatile Runnable listener = () -> {};
    private volatile Consumer<Map<Integer, GpuLoad>> loadListener = _ -> {};
    private boolean drained;
    private boolean stale;

    public HardwareWatch(Discovery discovery, GpuSurvey survey, Path stateDir, Timing timing) throws IOException {
        this.discovery = discovery;
        this.survey = survey;
        this.timing = timing;
        base = discovery.hardware();
        bootId = discovery.bootId();
        file = new StateFile<>(stateDir.resolve("gpus.json"), GpuRoster.class);

        hardware = base;
    }

    /** Returns after the first look. */
    public void start() throws IOException {
        roster = file.read().orElse(roster);
        try {
            update(false);
        } catch (InterruptedException e) {
            throw new InterruptedIOException("while looking for GPUs");
        }
        watcher.start();
    }

    @Override
    public Hardware get() {
        return hardware;
    }

    /** The listener hears when the hardware or {@link #isStale} has changed. */
    public void onChange(Runnable changed) {
        listener = changed;
    }

    /** The listener gets each sample of the GPUs' loads, by their numbers on the node. */
    public void onLoads(Consumer<Map<Integer, GpuLoad>> sampled) {
        loadListener = sampled;
        Optional.ofNullable(survey.probe()).ifPresent(probe -> probe.onLoads(this::tell));
    }

    private void tell(Map<String, GpuLoad> byUuid) {
        List<Hardware.Gpu> gpus = hardware.gpus();
        var byNumber = new HashMap<Integer, GpuLoad>();
        for (int number = 0; number < gpus.size(); number++) {
            GpuLoad load = byUuid.get(gpus.get(number).uuid());
            if (load != null) {
                byNumber.put(number, load);
            }
        }
        if (!byNumber.isEmpty()) {
            loadListener.accept(byNumber);
        }
    }

    /**
     * A card cannot be reset or partitioned while NVML has it open, so a drained node lets go. When the drain ends, the
     * GPUs get a new chance.
     */
    public synchronized void setDrained(boolean now) {
        drained = now
                && survey.probe() != null
                && hardware.gpus().stream().anyMatch(gpu -> gpu.kind() != Hardware.Gpu.Kind.AMD);
        stale |= drained;
        if (stale) {
            wakes.release();
        }
    }

    /** Whether the GPUs have not been looked at since a drain. */
    public synchronized boolean isStale() {
        return stale;
    }

    private synchronized boolean isDrained() {
        return drained;
    }

    private void watch() {
        try {
            boolean released = false;
            while (!looks.isShutdown()) {
                var _ = wakes.tryAcquire(timing.period().toMillis(), TimeUnit.MILLISECONDS);
                wakes.drainPermits();
                if (isDrained() || (isStale() && !released)) {
                    release();
                    released = true;
                } else {
                    refresh(released);
                    released = false;
                }
            }
        } catch (InterruptedException | RejectedExecutionException e) {
            LOG.log(Level.DEBUG, "no longer watching the GPUs");
        }
    }

    private void refresh(boolean afterDrain) throws InterruptedException {
        try {
            update(afterDrain);
        } catch (IOException e) {
            LOG.log(Level.WARNING, "the list of GPUs cannot be stored, so it stays as it was: " + e);
        }
        if (afterDrain) {
            synchronized (this) {
                stale = drained;
            }
            listener.run();
        }
    }

    private void update(boolean clearMarks) throws IOException, InterruptedException {
        GpuRoster before = clearMarks ? roster.withoutMarks() : roster;
        GpuSurvey.Sighting sighting = sight();
        GpuRoster next = before.seeing(bootId, sighting.gpus(), sighting.marks());
        // Stored first, so that no job holds a position which the next agent would give to another GPU.
        if (!next.equals(roster) && !next.gpus().isEmpty()) {
            file.write(next);
        }
        roster = next;
        List<Hardware.Gpu> gpus =
                next.gpus().stream().map(survey::withFilesThatExist).toList();
        var found = new Hardware(base.cores(), memory(), gpus);
        if (!found.equals(hardware)) {
            hardware = found;
            hardware.faults().ifPresent(faults -> LOG.log(Level.WARNING, faults));
            listener.run();
        }
        tell(sighting.loads());
    }

    /** Only a real loss counts, and its end. More than there was at the start is not used until the agent restarts. */
    private Memory memory() {
        Memory known = hardware.memory();
        try {
            Memory now = discovery.memory();
            if (!Equipment.isLoss(base.memory().megabytes(), now.megabytes())) {
                return base.memory();
            }
            return Equipment.isLoss(known.megabytes(), now.megabytes()) ? now : known;
        } catch (IOException _) {
            return known;
        }
    }

    /** A driver's files can hang too, so another thread reads them, and no second look starts while one is stuck. */
    private GpuSurvey.Sighting sight() throws InterruptedException {
        if (look == null || look.isDone()) {
            look = looks.submit(() -> survey.look(wakes::release));
        }
        try {
            return look.get(timing.patience().toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException | TimeoutException e) {
            String fault = "the driver's files cannot be read"
                    + (e.getCause() == null ? "" : ": " + e.getCause().getMessage());
            return new GpuSurvey.Sighting(
                    roster.gpus().stream()
                            .map(gpu -> gpu.retired() ? gpu : gpu.failed(fault, gpu.devices()))
                            .toList(),
                    Map.of(),
                    Map.of());
        }
    }

    private void release() {
        Optional.ofNullable(survey.probe()).ifPresent(ProbeProcess::close);
    }

    @Override
    public void close() {
        watcher.interrupt();
        looks.shutdownNow();
        release();
    }
}
