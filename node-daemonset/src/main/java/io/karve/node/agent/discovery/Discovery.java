package io.karve.node.agent.discovery;

import io.karve.core.hardware.Hardware;
import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.Memory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads a host's hardware from the kernel's files. */
public final class Discovery {
    private static final Set<String> VENDOR_WORDS = Set.of("nvidia", "tesla", "geforce", "quadro");

    private final Path root;
    private final Path deviceDir;

    public Discovery(Path root, Path deviceDir) {
        this.root = root;
        this.deviceDir = deviceDir;
    }

    public Hardware hardware() throws IOException {
        return new Hardware(cores(), memory(), gpus());
    }

    public String bootId() throws IOException {
        return read(root.resolve("proc/sys/kernel/random/boot_id"));
    }

    /** By socket and NUMA node, so that neighbours in the list are neighbours in the machine. */
    private List<Hardware.Core> cores() throws IOException {
        Path cpus = root.resolve("sys/devices/system/cpu");
        IndexSet online = IndexSet.parse(read(cpus.resolve("online")));
        Map<Integer, Integer> numaOfCpu = numaOfCpus();
        var cores = new ArrayList<Hardware.Core>();
        var taken = new BitSet();
        for (int cpu : online.stream().toArray()) {
            if (taken.get(cpu)) {
                continue;
            }
            // A core is its set of siblings: core_id repeats between the dies of one socket.
            Path topology = cpus.resolve("cpu" + cpu + "/topology");
            IndexSet siblings = IndexSet.parse(read(topology.resolve("thread_siblings_list")));
            IndexSet threads = IndexSet.of(siblings.stream().filter(online::contains));
            taken.or(threads.toBitSet());
            int socket = place(topology.resolve("physical_package_id"));
            cores.add(new Hardware.Core(socket, numaOfCpu.getOrDefault(cpu, 0), threads));
        }
        cores.sort(Comparator.comparingInt(Hardware.Core::socket).thenComparingInt(Hardware.Core::numa));
        return List.copyOf(cores);
    }

    private Map<Integer, Integer> numaOfCpus() throws IOException {
        var numaOfCpu = new HashMap<Integer, Integer>();
        for (Path node : children(root.resolve("sys/devices/system/node"))) {
            String name = node.getFileName().toString();
            if (name.matches("node\\d+")) {
                int numa = Integer.parseInt(name.substring("node".length()));
                IndexSet.parse(read(node.resolve("cpulist"))).stream().forEach(cpu -> numaOfCpu.put(cpu, numa));
            }
        }
        return numaOfCpu;
    }

    private Memory memory() throws IOException {
        String total = field(root.resolve("proc/meminfo"), "MemTotal");
        return new Memory(Long.parseLong(total.replace("kB", "").strip()) >> 10);
    }

    /** In PCI bus order, which is nvidia-smi's and need not be that of the device minors. */
    private List<Hardware.Gpu> gpus() throws IOException {
        var gpus = new ArrayList<Hardware.Gpu>();
        for (Path gpu : children(root.resolve("proc/driver/nvidia/gpus"))) {
            Path information = gpu.resolve("information");
            Path numa = root.resolve("sys/bus/pci/devices")
                    .resolve(gpu.getFileName())
                    .resolve("numa_node");
            gpus.add(new Hardware.Gpu(
                    model(field(information, "Model")),
                    Files.exists(numa) ? place(numa) : 0,
                    deviceDir
                            .resolve("nvidia" + field(information, "Device Minor"))
                            .toString()));
        }
        return List.copyOf(gpus);
    }

    private static String model(String product) {
        return Stream.of(product.toLowerCase(Locale.ROOT).split("[^a-z0-9]+"))
                .filter(word -> !word.isEmpty() && !VENDOR_WORDS.contains(word))
                .collect(Collectors.joining("-"));
    }

    /** The kernel writes -1 for a socket or NUMA node that the firmware did not name. */
    private static int place(Path file) throws IOException {
        return Math.max(0, Integer.parseInt(read(file)));
    }

    private static String field(Path file, String name) throws IOException {
        return read(file)
                .lines()
                .filter(line -> line.startsWith(name + ":"))
                .map(line -> line.substring(name.length() + 1).strip())
                .findFirst()
                .orElseThrow(() -> new IOException(file + " has no line \"" + name + "\""));
    }

    /** A kernel without NUMA, like a host without the GPU driver, has no such folder. */
    private static List<Path> children(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            return List.of();
        }
        try (Stream<Path> children = Files.list(folder)) {
            return children.sorted().toList();
        }
    }

    private static String read(Path file) throws IOException {
        return Files.readString(file).strip();
    }
}
