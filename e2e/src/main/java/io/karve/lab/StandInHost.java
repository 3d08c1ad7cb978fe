package io.karve.lab;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The files in which a kernel would describe a node, for the agent's real discovery to read. */
record StandInHost(Path root, int cores, int gpus) {
    private static final int MEGABYTES_PER_CORE = 4000;

    /**
     * A device cgroup tells devices apart by number, and a stand-in should open. These two (full and tun) open for
     * anyone and are rarely missed. Further GPUs get numbers with no driver, where "no such device" means allowed.
     */
    private static final List<String> HARMLESS_DEVICES = List.of("1 7", "10 200");

    /** Where this library is named, the node has the machine's own NVIDIA GPUs. */
    static final String NVML = System.getenv().getOrDefault("KARVE_NVML", "");

    Path devices() {
        return NVML.isEmpty() ? root.resolve("dev") : Path.of("/dev");
    }

    void generate() throws IOException, InterruptedException {
        Ran.of("rm", "-rf", root.toString()).orFail();
        String all = "0-" + (cores - 1);
        write("sys/devices/system/cpu/online", all);
        write("sys/devices/system/node/node0/cpulist", all);
        for (int cpu = 0; cpu < cores; cpu++) {
            String topology = "sys/devices/system/cpu/cpu" + cpu + "/topology/";
            write(topology + "physical_package_id", "0");
            write(topology + "core_id", Integer.toString(cpu));
            write(topology + "thread_siblings_list", Integer.toString(cpu));
        }
        long kilobytes = 1024L * MEGABYTES_PER_CORE * cores;
        write("proc/meminfo", "MemTotal:       " + kilobytes + " kB\nMemAvailable:   " + kilobytes * 9 / 10 + " kB");
        addCounters();
        write(
                "proc/sys/kernel/random/boot_id",
                Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).strip());
        if (!NVML.isEmpty()) {
            Files.createSymbolicLink(root.resolve("proc/driver"), Path.of("/proc/driver"));
            return;
        }
        Files.createDirectories(devices());
        for (int gpu = 0; gpu < gpus; gpu++) {
            addGpu(gpu);
        }
    }

    /** Load, disks and network are the machine's. The energy counters are about to wrap, and stand still until they are written. */
    private void addCounters() throws IOException {
        for (String name : List.of("proc/stat", "proc/loadavg", "sys/block")) {
            Files.createSymbolicLink(root.resolve(name), Path.of("/" + name));
        }
        write("sys/class/net/eth0/device/vendor", "0x1af4");
        Files.createSymbolicLink(
                root.resolve("sys/class/net/eth0/statistics"), Path.of("/sys/class/net/lo/statistics"));
        write("proc/1/mountinfo", "21 1 8:1 / / rw - ext4 /dev/sda1 rw\n22 21 0:51 / /home rw - nfs4 files:/home rw");
        Files.createSymbolicLink(root.resolve("proc/1/root"), Path.of("/"));
        for (Map.Entry<String, String> zone :
                Map.of("0", "package-0", "0:0", "core", "0:1", "dram").entrySet()) {
            String folder = "sys/class/powercap/intel-rapl:" + zone.getKey() + "/";
            write(folder + "name", zone.getValue());
            write(folder + "max_energy_range_uj", "262143328850");
            write(folder + "energy_uj", "262143000000");
        }
    }

    private void addGpu(int minor) throws IOException, InterruptedException {
        String bus = "0000:%02x:00.0".formatted(minor + 1);
        write(
                "proc/driver/nvidia/gpus/" + bus + "/information",
                "Model: \t\t Tesla V100\nGPU UUID: \t GPU-" + minor + "\nBus Location: \t " + bus
                        + "\nDevice Minor: \t " + minor);
        write("sys/bus/pci/devices/" + bus + "/numa_node", "0");
        Path device = devices().resolve("nvidia" + minor);
        String numbers = minor < HARMLESS_DEVICES.size() ? HARMLESS_DEVICES.get(minor) : "60 " + minor;
        if (!Ran.of("sh", "-c", "mknod -m 666 " + device + " c " + numbers).succeeded()) {
            // Only root makes device nodes, and only root's keeper could deny them.
            Files.createFile(device);
        }
    }

    private void write(String name, String line) throws IOException {
        Path file = root.resolve(name);
        Files.createDirectories(file.getParent());
        Files.writeString(file, line + "\n");
    }
}
