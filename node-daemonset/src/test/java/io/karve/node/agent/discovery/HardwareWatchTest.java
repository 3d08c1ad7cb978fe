package io.karve.node.agent.discovery;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.core.hardware.Share;
import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.Memory;
import io.karve.node.agent.host.HostAccess;
import io.karve.node.agent.host.HostJava;
import io.karve.node.agent.host.Release;
import io.karve.node.agent.nvml.NvmlProbe;
import io.karve.node.agent.nvml.ProbeProcess;
import io.karve.protocol.keeper.GpuLoad;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class HardwareWatchTest {
    private static final Duration PATIENT = Duration.ofSeconds(60);

    @TempDir
    Path root;

    private HostTree tree;
    private HardwareWatch watch;
    private final List<Process> probes = new CopyOnWriteArrayList<>();
    private final Semaphore changes = new Semaphore(0);

    @BeforeEach
    void makeHost() throws IOException {
        tree = HostTree.plain(root, 2);
    }

    @AfterEach
    void stop() throws InterruptedException {
        watch.close();
        for (Process probe : probes) {
            probe.waitFor();
        }
    }

    /** Three cards, with the bus, NVML and the minors each in an order of its own. The middle one has two instances. */
    private void installNvidia() throws Exception {
        tree.gpu("0000:3b:00.0", "", 2, 0).gpu("0000:86:00.0", "", 0, 1).gpu("0000:af:00.0", "", 1, 1);
        tree.write(
                "proc/driver/nvidia-caps/mig-minors",
                "config 1\ngpu0/gi7/access 66\ngpu0/gi7/ci0/access 67\ngpu0/gi8/access 75\ngpu0/gi8/ci0/access 76\ngpu1/gi7/access 201");
        for (String file :
                "0 1 2 -caps/nvidia-cap66 -caps/nvidia-cap67 -caps/nvidia-cap75 -caps/nvidia-cap76".split(" ", -1)) {
            tree.write("dev/nvidia" + file, "");
        }
        put("cards", "af 1 0 0\n3b 2 0 0\n86 0 0 2");
        Path source = root.resolve("nvml.c");
        Files.copy(getClass().getResourceAsStream("/stand-in-nvml.c"), source);
        var gcc = new ProcessBuilder(
                "gcc",
                "-shared",
                "-fPIC",
                "-DSTATE=\"" + root + "/cards\"",
                "-o",
                root + "/nvml.so",
                source.toString());
        assertThat(gcc.inheritIO().start().waitFor()).isZero();
    }

    private void put(String name, String text) throws IOException {
        Files.move(Files.writeString(root.resolve("fresh"), text), root.resolve(name), StandardCopyOption.ATOMIC_MOVE);
    }

    private void start(Duration patience) throws IOException {
        var java = new HostJava(HostAccess.DIRECT, new Release(root, null, Map.of()));
        var probe = new ProbeProcess(
                () -> {
                    probes.add(java.start(NvmlProbe.class, root + "/nvml.so"));
                    return probes.getLast();
                },
                patience);
        var survey = new GpuSurvey(root, Path.of("/dev"), root, probe);
        watch = new HardwareWatch(
                new Discovery(root), survey, root, new HardwareWatch.Timing(Duration.ofMillis(100), PATIENT));
        watch.onChange(changes::release);
        watch.start();
    }

    @Test
    void loadsComeByEachGpusNumberAndAnInstanceHasItsMemoryAndAPartOfThePower() throws Exception {
        installNvidia();
        start(PATIENT);
        var sampled = new CompletableFuture<Map<Integer, GpuLoad>>();
        watch.onLoads(sampled::complete);
        var instance = new GpuLoad(null, 1L << 30, 30_000L);
        Map<Integer, GpuLoad> loads = sampled.get(60, TimeUnit.SECONDS);
        Long counted = loads.get(0).milliwatts();
        assertThat(counted).isBetween(200_000L, 300_000L);
        assertThat(loads)
                .isEqualTo(Map.of(
                        0,
                        new GpuLoad(50L, 3L << 30, counted),
                        1,
                        instance,
                        2,
                        instance,
                        3,
                        new GpuLoad(40L, 2L << 30, 60_000L)));
    }

    private void awaitFaults(String expected) throws InterruptedException {
        while (!watch.get().faults().orElse("").equals(expected) || watch.isStale()) {
            assertThat(changes.tryAcquire(60, TimeUnit.SECONDS))
                    .as("faults are %s", watch.get().faults())
                    .isTrue();
        }
    }

    private List<String> described() {
        return watch.get().gpus().stream()
                .map(gpu -> "%s %s numa%d #%d %s"
                        .formatted(gpu.uuid(), gpu.model(), gpu.numa(), gpu.order(), String.join(" ", gpu.devices())))
                .toList();
    }

    private List<String> denied(String gpus) {
        var share = new Share("n1", HostTree.BOOT, IndexSet.of(0), 1, new Memory(1), IndexSet.parse(gpus), 1);
        return Confiner.of(watch).confine(share).deniedDevices();
    }

    @Test
    void cardsAndInstancesComeInBusOrderWithTheirOwnFiles() throws Exception {
        installNvidia();
        start(PATIENT);
        assertThat(described())
                .containsExactly(
                        "GPU-3b a100-sxm4-40gb numa0 #0 /dev/nvidia2",
                        "MIG-86-1 1g.5gb-a100-sxm4-40gb numa1 #1 /dev/nvidia0 /dev/nvidia-caps/nvidia-cap66 /dev/nvidia-caps/nvidia-cap67",
                        "MIG-86-2 1g.5gb-a100-sxm4-40gb numa1 #1 /dev/nvidia0 /dev/nvidia-caps/nvidia-cap75 /dev/nvidia-caps/nvidia-cap76",
                        "GPU-af a100-sxm4-40gb numa1 #2 /dev/nvidia1");
        assertThat(denied("2"))
                .containsExactly(
                        "/dev/nvidia2",
                        "/dev/nvidia-caps/nvidia-cap66",
                        "/dev/nvidia-caps/nvidia-cap67",
                        "/dev/nvidia1");
        assertThat(denied("0")).contains("/dev/nvidia0").doesNotContain("/dev/nvidia2");

        put("cards", "af 1 3 0\n3b -1 0 0\n86 0 0 2");
        awaitFaults("GPU 0: the driver has lost it; GPU 3: uncorrectable ECC errors");
        put("cards", "af 1 0 0\n3b 2 0 0\n86 0 0 2");
        awaitFaults("");
    }

    @Test
    void aFatalXidHoldsAcrossARestartUntilADrainEnds() throws Exception {
        installNvidia();
        put("cards.xid", "0 31 4294967295");
        start(PATIENT);
        while (Files.exists(root.resolve("cards.xid"))) {
            var _ = changes.tryAcquire(20, TimeUnit.MILLISECONDS);
        }
        put("cards.xid", "2 48 8");
        awaitFaults("GPU 2: Xid 48");
        watch.close();
        start(PATIENT);
        assertThat(watch.get().faults()).contains("GPU 2: Xid 48");

        watch.setDrained(true);
        probes.getLast().waitFor();
        assertThat(watch.isStale()).isTrue();
        watch.setDrained(false);
        awaitFaults("");
    }

    @Test
    void aLibraryThatCrashesOrHangsCostsOnlyTheGpus() throws Exception {
        installNvidia();
        start(PATIENT);
        List<String> before = described();
        put("cards", "crash");
        awaitFaults("GPU 0,1,2,3: the driver's library has crashed");
        watch.close();
        put("cards", "hang");
        start(Duration.ofMillis(500));
        assertThat(watch.get().faults()).contains("GPU 0,1,2,3: the driver does not answer");
        assertThat(described()).isEqualTo(before);
    }

    @Test
    void aHostWithoutTheLibrarySaysSo() throws Exception {
        tree.gpu("0000:3b:00.0", "", 0, 0);
        start(PATIENT);
        assertThat(watch.get().faults().orElseThrow()).contains("nvml.so cannot be loaded");
    }

    private void amd(int node, int location, int minor, String id) throws IOException {
        tree.write("dev/dri/renderD" + minor, "")
                .write(
                        "sys/devices/virtual/kfd/kfd/topology/nodes/" + node + "/properties",
                        "simd_count 416\ngfx_target_version 90010\nlocation_id %d\ndomain 0\ndrm_render_minor %d\nunique_id %s"
                                .formatted(location, minor, id));
    }

    @Test
    void amdLoadsComeFromTheCardsFilesAndPartitionsShareThem() throws Exception {
        String card = "sys/bus/pci/devices/0000:c1:00.0/";
        tree.write(card + "gpu_busy_percent", 70)
                .write(card + "mem_info_vram_used", 4096)
                .write(card + "hwmon/hwmon3/power1_input", 300_000_000);
        amd(2, 0xc100, 129, "7");
        amd(3, 0xc101, 130, "7");
        amd(4, 0x0300, 128, "0");
        start(PATIENT);
        var sampled = new CompletableFuture<Map<Integer, GpuLoad>>();
        watch.onLoads(sampled::complete);
        var half = new GpuLoad(70L, 2048L, 150_000L);
        assertThat(sampled.get(60, TimeUnit.SECONDS))
                .isEqualTo(Map.of(0, new GpuLoad(null, null, null), 1, half, 2, half));
    }

    @Test
    void amdGpusComeFromTheTopologyAndKeepTheirPositionsWhenOneGoes() throws Exception {
        tree.write("sys/devices/virtual/kfd/kfd/topology/nodes/0/properties", "simd_count 0\ndrm_render_minor 0")
                .write("sys/bus/pci/devices/0000:c1:00.0/product_name", "AMD Instinct MI210")
                .write("sys/bus/pci/devices/0000:c1:00.0/numa_node", 1);
        amd(2, 0xc100, 129, "18446744073709551614");
        amd(3, 0xc101, 130, "18446744073709551614");
        amd(10, 0x0300, 128, "0");
        start(PATIENT);
        assertThat(described())
                .containsExactly(
                        "GPU-0000:03:00.0 gfx90a numa0 #2 /dev/dri/renderD128",
                        "GPU-fffffffffffffffe mi210 numa1 #0 /dev/dri/renderD129",
                        "GPU-fffffffffffffffe-1 mi210 numa1 #1 /dev/dri/renderD130");

        Files.delete(root.resolve("sys/devices/virtual/kfd/kfd/topology/nodes/10/properties"));
        Files.delete(root.resolve("dev/dri/renderD128"));
        watch.close();
        start(PATIENT);
        assertThat(watch.get().faults()).contains("GPU 0: gone from the bus");
        assertThat(denied("1")).containsExactly("/dev/dri/renderD130");
        tree.write("sys/bus/pci/devices/0000:c1:00.0/ras/umc_err_count", "ue: 1\nce: 0");
        awaitFaults("GPU 0: gone from the bus; GPU 1,2: uncorrectable ECC errors");
        assertThat(probes).isEmpty();
    }
}
