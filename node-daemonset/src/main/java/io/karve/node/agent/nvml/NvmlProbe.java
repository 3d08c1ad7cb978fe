package io.karve.node.agent.nvml;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.karve.protocol.keeper.GpuLoad;
import io.karve.protocol.link.Codec;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The program that prints an {@link NvmlReport} on a line, every few seconds and after each Xid, until its input ends. */
public final class NvmlProbe {
    public static final String LIBRARY = "libnvidia-ml.so.1";

    private static final Duration PERIOD = Duration.ofSeconds(5);

    /** Those that leave a card in need of a reset. Most others are the fault of a program. */
    private static final Set<Long> FATAL_XIDS = Set.of(46L, 48L, 62L, 64L, 74L, 79L, 95L, 119L, 120L, 140L, 143L);

    private final Nvml nvml;
    private final long events;
    private final Set<Long> watched = new HashSet<>();
    private final Set<Nvml.Xid> fatal = new LinkedHashSet<>();

    private final Map<String, GpuLoad> loads = new HashMap<>();

    private final Map<Long, Energy> energies = new HashMap<>();

    private record Energy(long nanos, long millijoules) {}

    private NvmlProbe(Nvml nvml) throws Nvml.Failure {
        this.nvml = nvml;
        events = nvml.handle("nvmlEventSetCreate");
    }

    /** The argument names the library. */
    public static void main(String[] args) throws InterruptedException {
        Thread.ofPlatform().daemon().start(NvmlProbe::endWithInput);
        try {
            var probe = new NvmlProbe(new Nvml(args[0]));
            while (!System.out.checkError()) {
                print(probe.report());
                probe.awaitChange();
            }
        } catch (Nvml.Failure e) {
            print(NvmlReport.failure("the driver does not work: " + e.getMessage()));
        } catch (IllegalArgumentException e) {
            print(NvmlReport.failure(args[0] + " cannot be loaded; install it on the host"));
        }
    }

    private static void endWithInput() {
        try {
            System.in.transferTo(OutputStream.nullOutputStream());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            Runtime.getRuntime().halt(0);
        }
    }

    private static void print(NvmlReport report) {
        System.out.println(new String(Codec.json().encode(report), UTF_8));
    }

    private NvmlReport report() throws Nvml.Failure {
        var devices = new ArrayList<NvmlReport.Device>();
        loads.clear();
        int count = nvml.number("nvmlDeviceGetCount_v2");
        for (int index = 0; index < count; index++) {
            try {
                long card = nvml.handle("nvmlDeviceGetHandleByIndex_v2", index);
                List<NvmlReport.Device> parts = devicesOf(card);
                Long power = milliwatts(card);
                parts.forEach(part -> loads.computeIfPresent(
                        part.uuid(),
                        (_, load) -> new GpuLoad(
                                load.percent(), load.memoryBytes(), power == null ? null : power / parts.size())));
                devices.addAll(parts);
            } catch (Nvml.Failure e) {
                System.getLogger(NvmlProbe.class.getName()).log(Level.DEBUG, "leaving out card " + index, e);
            }
        }
        return new NvmlReport(devices, loads, null);
    }

    /** The mean since the last report, where the card counts its energy. Otherwise what it draws now. */
    private @Nullable Long milliwatts(long card) {
        Long count = ifKnown(() -> nvml.millijoules(card));
        long now = System.nanoTime();
        Energy before = count == null ? energies.remove(card) : energies.put(card, new Energy(now, count));
        if (count != null && before != null && count > before.millijoules()) {
            return Math.round((count - before.millijoules()) * 1e9 / (now - before.nanos()));
        }
        return ifKnown(() -> (long) nvml.number("nvmlDeviceGetPowerUsage", card));
    }

    private List<NvmlReport.Device> devicesOf(long card) throws Nvml.Failure {
        if (!watched.contains(card)) {
            ifSupported(() -> {
                nvml.watchXids(card, events);
                return true;
            });
            watched.add(card);
        }
        long errors = ifSupported(() -> nvml.uncorrectedErrors(card)).orElse(0L);
        String fault = errors > 0 ? "uncorrectable ECC errors" : null;
        if (!ifSupported(() -> nvml.isPartitioned(card)).orElse(false)) {
            return List.of(describe(card, card, null, fault));
        }
        var instances = new ArrayList<NvmlReport.Device>();
        int most = nvml.number("nvmlDeviceGetMaxMigDeviceCount", card);
        for (int index = 0; index < most; index++) {
            int at = index;
            Optional<Long> handle = ifSupported(() -> nvml.handle("nvmlDeviceGetMigDeviceHandleByIndex", card, at));
            if (handle.isPresent()) {
                var instance = new NvmlReport.Instance(
                        nvml.number("nvmlDeviceGetGpuInstanceId", handle.get()),
                        nvml.number("nvmlDeviceGetComputeInstanceId", handle.get()));
                instances.add(describe(card, handle.get(), instance, fault));
            }
        }
        return instances.isEmpty() ? List.of(describe(card, card, null, "MIG is on, with no instance")) : instances;
    }

    private NvmlReport.Device describe(
            long card, long device, NvmlReport.@Nullable Instance instance, @Nullable String fault)
            throws Nvml.Failure {
        long xid = fatal.stream()
                .filter(event -> event.card() == card
                        && (instance == null
                                || event.gpuInstance() == Nvml.WHOLE_CARD
                                || event.gpuInstance() == instance.gpuInstance()))
                .mapToLong(Nvml.Xid::number)
                .findFirst()
                .orElse(0);
        String uuid = nvml.text("nvmlDeviceGetUUID", device);
        loads.put(
                uuid,
                new GpuLoad(
                        ifKnown(() -> (long) nvml.number("nvmlDeviceGetUtilizationRates", device)),
                        ifKnown(() -> nvml.usedMemory(device)),
                        null));
        return new NvmlReport.Device(
                nvml.text("nvmlDeviceGetName", device),
                uuid,
                nvml.bus(card),
                nvml.number("nvmlDeviceGetMinorNumber", card),
                instance,
                fault,
                xid);
    }

    private interface Question<T> {
        T ask() throws Nvml.Failure;
    }

    /** A load that cannot be read is no fault of the card's. */
    private static @Nullable Long ifKnown(Question<Long> question) {
        try {
            return question.ask();
        } catch (Nvml.Failure _) {
            return null;
        }
    }

    /** Empty where the card or driver has no such thing. */
    private static <T> Optional<T> ifSupported(Question<T> question) throws Nvml.Failure {
        try {
            return Optional.of(question.ask());
        } catch (Nvml.Failure e) {
            if (e.code == Nvml.NOT_SUPPORTED || e.code == Nvml.NOT_FOUND || e.code == Nvml.FUNCTION_NOT_FOUND) {
                return Optional.empty();
            }
            throw e;
        }
    }

    /** A faulty program can raise harmless Xids by the thousand, so those bring no report. */
    private void awaitChange() throws InterruptedException {
        long end = System.nanoTime() + PERIOD.toNanos();
        try {
            while (end - System.nanoTime() > 0) {
                Nvml.Xid xid = nvml.awaitXid(events, PERIOD);
                if (FATAL_XIDS.contains(xid.number()) && fatal.add(xid)) {
                    return;
                }
            }
        } catch (Nvml.Failure e) {
            if (e.code != Nvml.TIMEOUT) {
                Thread.sleep(PERIOD);
            }
        }
    }
}
