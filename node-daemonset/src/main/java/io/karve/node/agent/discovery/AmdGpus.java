package io.karve.node.agent.discovery;

import io.karve.core.hardware.Hardware;
import io.karve.protocol.keeper.GpuLoad;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads the compute topology of AMD's driver. Each GPU in it is reached through a render node, and all through /dev/kfd. */
record AmdGpus(Path root, Path deviceDir) {
    /** In the topology's order, which is ROCm's. */
    List<Hardware.Gpu> gpus() throws IOException {
        var gpus = new ArrayList<Hardware.Gpu>();
        List<Path> nodes = KernelFiles.children(root.resolve("sys/devices/virtual/kfd/kfd/topology/nodes")).stream()
                .sorted(Comparator.comparingInt(node -> Integer.parseInt(String.valueOf(node.getFileName()))))
                .toList();
        for (Path node : nodes) {
            String properties = KernelFiles.readIfAny(node.resolve("properties"));
            if (number(properties, "simd_count") > 0 && number(properties, "drm_render_minor") > 0) {
                gpus.add(gpu(properties, gpus));
            }
        }
        return gpus;
    }

    private Hardware.Gpu gpu(String properties, List<Hardware.Gpu> earlier) throws IOException {
        String bus = bus(properties);
        Path card = Cards.folder(root, bus);
        String product = Cards.model(KernelFiles.readIfAny(card.resolve("product_name")));
        long target = number(properties, "gfx_target_version");
        long id = number(properties, "unique_id");
        // Cards for desktops have no id, and the partitions of one card may share theirs.
        String name = "GPU-" + (id == 0 ? bus : HexFormat.of().toHexDigits(id));
        long siblings =
                earlier.stream().filter(gpu -> gpu.uuid().startsWith(name)).count();
        long errors = number(KernelFiles.readIfAny(card.resolve("ras/umc_err_count")), "ue:");
        return new Hardware.Gpu(
                product.isEmpty() ? "gfx%d%x%x".formatted(target / 10_000, target / 100 % 100, target % 100) : product,
                Cards.numa(root, bus),
                Hardware.Gpu.Kind.AMD,
                siblings == 0 ? name : name + "-" + siblings,
                bus,
                earlier.size(),
                List.of(deviceDir
                        .resolve("dri/renderD" + number(properties, "drm_render_minor"))
                        .toString()),
                errors > 0 ? "uncorrectable ECC errors" : null,
                false);
    }

    /** By UUID. The partitions of a card are each as busy as it is, and have equal parts of its memory and power. */
    Map<String, GpuLoad> loads(List<Hardware.Gpu> gpus) throws IOException {
        var loads = new HashMap<String, GpuLoad>();
        for (Hardware.Gpu gpu : gpus) {
            Path card = Cards.folder(root, gpu.bus());
            long parts =
                    gpus.stream().filter(other -> other.bus().equals(gpu.bus())).count();
            // In microwatts. Newer cards have only the second file.
            Optional<Long> power = KernelFiles.children(card.resolve("hwmon")).stream()
                    .flatMap(sensors ->
                            Stream.of("power1_average", "power1_input").map(sensors::resolve))
                    .flatMap(file -> figure(file).stream())
                    .findFirst();
            loads.put(
                    gpu.uuid(),
                    new GpuLoad(
                            figure(card.resolve("gpu_busy_percent")).orElse(null),
                            figure(card.resolve("mem_info_vram_used"))
                                    .map(bytes -> bytes / parts)
                                    .orElse(null),
                            power.map(microwatts -> microwatts / 1000 / parts).orElse(null)));
        }
        return loads;
    }

    private static Optional<Long> figure(Path file) {
        return Optional.of(KernelFiles.readIfAny(file))
                .filter(text -> text.matches("\\d{1,18}"))
                .map(Long::valueOf);
    }

    /** A partition has its number where the PCI function would be. */
    private String bus(String properties) {
        long location = number(properties, "location_id");
        String device =
                "%04x:%02x:%02x.".formatted(number(properties, "domain"), location >> 8 & 0xff, location >> 3 & 0x1f);
        String exact = device + (location & 7);
        return Files.exists(Cards.folder(root, exact)) ? exact : device + 0;
    }

    private static long number(String text, String name) {
        return KernelFiles.labelled(text, name + " ")
                .map(Long::parseUnsignedLong)
                .orElse(0L);
    }
}
