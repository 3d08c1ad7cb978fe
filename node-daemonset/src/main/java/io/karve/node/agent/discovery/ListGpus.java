package io.karve.node.agent.discovery;

import io.karve.core.hardware.Hardware;
import io.karve.node.agent.host.HostAccess;
import io.karve.node.agent.host.HostJava;
import io.karve.node.agent.host.Release;
import io.karve.node.agent.nvml.NvmlProbe;
import io.karve.node.agent.nvml.ProbeProcess;
import io.karve.protocol.keeper.GpuLoad;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** Prints the GPUs that an agent would find on this host and their loads, one on a line, with tabs between the columns. */
public final class ListGpus {
    private ListGpus() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        Path root = Path.of("/");
        var java = new HostJava(HostAccess.DIRECT, new Release(root, null, Map.of()));
        try (var probe =
                new ProbeProcess(() -> java.start(NvmlProbe.class, NvmlProbe.LIBRARY), ProbeProcess.PATIENCE)) {
            var survey = new GpuSurvey(root, Path.of("/dev"), root, probe);
            GpuSurvey.Sighting sighting = survey.look(() -> {});
            var loads = new HashMap<>(sighting.loads());
            loads.putAll(probe.report(() -> {}).loads());
            for (Hardware.Gpu found : sighting.gpus()) {
                GpuLoad load = loads.getOrDefault(found.uuid(), new GpuLoad(null, null, null));
                Hardware.Gpu gpu = survey.withFilesThatExist(found);
                System.out.println(String.join(
                        "\t",
                        gpu.uuid(),
                        gpu.bus(),
                        Integer.toString(gpu.order()),
                        gpu.model(),
                        String.join(",", gpu.devices()),
                        Objects.toString(load.percent(), "-"),
                        Objects.toString(load.memoryBytes(), "-"),
                        Objects.toString(load.milliwatts(), "-"),
                        Objects.requireNonNullElse(gpu.fault(), "works")));
            }
        }
    }
}
