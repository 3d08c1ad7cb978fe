package io.karve.node.agent.discovery;

import static io.karve.node.agent.discovery.KernelFiles.children;
import static io.karve.node.agent.discovery.KernelFiles.place;
import static io.karve.node.agent.discovery.KernelFiles.read;

import io.karve.core.hardware.Hardware;
import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.Memory;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads a host's hardware from the kernel's files. */
public final class Discovery {
    private final Path root;

    public Discovery(Path root) {
        this.root = root;
    }

    /** Without the GPUs, which a {@link HardwareWatch} adds. */
    public Hardware hardware() throws IOException {
        return new Hardware(cores(), memory(), List.of());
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

    Memory memory() throws IOException {
        Path file = root.resolve("proc/meminfo");
        long total = KernelFiles.bytes(read(file), "MemTotal")
                .orElseThrow(() -> new IOException(file + " has no line \"MemTotal\""));
        return new Memory(total >> 20);
    }
}
