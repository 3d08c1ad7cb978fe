package io.karve.node.energy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RaplTest {
    @TempDir
    Path root;

    private void zone(String folder, String name, long microjoules) throws IOException {
        Path zone = Files.createDirectories(root.resolve("sys/class/powercap/" + folder));
        Files.writeString(zone.resolve("name"), name + "\n");
        Files.writeString(zone.resolve("max_energy_range_uj"), "1000\n");
        Files.writeString(zone.resolve("energy_uj"), microjoules + "\n");
    }

    private void allAt(long count) throws IOException {
        zone("intel-rapl:0", "package-0", count);
        zone("intel-rapl:0:0", "core", count);
        zone("intel-rapl:0:1", "uncore", count);
        zone("intel-rapl:0:2", "dram", count);
        zone("intel-rapl:1", "package-1", count);
        zone("intel-rapl:2", "psys", count);
        zone("intel-rapl-mmio:0", "package-0", count);
    }

    @Test
    void packagesAndMemoryCountOnceAndAcrossAWrap() throws IOException {
        allAt(900);
        Rapl rapl = Rapl.of(root);
        allAt(100);
        await().until(() -> rapl.microjoules() > 0);
        assertThat(rapl.microjoules()).isEqualTo(3 * 200);
    }
}
