package io.karve.node.agent.discovery;

import io.karve.core.hardware.Hardware;
import io.karve.node.agent.nvml.NvmlReport;
import io.karve.node.agent.nvml.ProbeProcess;
import io.karve.protocol.keeper.GpuLoad;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One look at a host's GPUs.
 *
 * @param hostFiles where the host's own root is seen, for its device files
 * @param probe absent where NVML is not to be asked
 */
public record GpuSurvey(
        Path root, Path deviceDir, Path hostFiles, @Nullable ProbeProcess probe) {
    /** The marks and loads are by UUID. NVIDIA's loads come from the probe instead. */
    record Sighting(List<Hardware.Gpu> gpus, Map<String, String> marks, Map<String, GpuLoad> loads) {}

    /** The listener hears when another look would show something new. */
    Sighting look(Runnable listener) throws IOException, InterruptedException {
        var nvidia = new NvidiaGpus(root, deviceDir);
        boolean hasDriver = !nvidia.buses().isEmpty() || exists(deviceDir + "/nvidiactl");
        NvmlReport report = probe == null || !hasDriver ? nvidia.withoutNvml() : probe.report(listener);
        var gpus = new ArrayList<>(nvidia.gpus(report));
        var amd = new AmdGpus(root, deviceDir);
        List<Hardware.Gpu> ofAmd = amd.gpus();
        gpus.addAll(ofAmd);
        return new Sighting(
                gpus,
                report.devices().stream()
                        .filter(device -> device.fatalXid() != 0)
                        .collect(Collectors.toMap(NvmlReport.Device::uuid, device -> "Xid " + device.fatalXid())),
                amd.loads(ofAmd));
    }

    /** A job can neither use a file that is missing, nor be kept from it. */
    Hardware.Gpu withFilesThatExist(Hardware.Gpu gpu) {
        var present = new ArrayList<>(gpu.devices());
        List<String> missing = present.stream().filter(file -> !exists(file)).toList();
        present.removeAll(missing);
        return missing.isEmpty()
                ? gpu
                : gpu.failed(
                        Objects.requireNonNullElse(gpu.fault(), missing.getFirst() + " is missing"),
                        List.copyOf(present));
    }

    private boolean exists(String file) {
        return Files.exists(Path.of(hostFiles + file));
    }
}
