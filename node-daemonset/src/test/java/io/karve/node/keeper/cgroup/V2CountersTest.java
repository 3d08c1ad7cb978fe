package io.karve.node.keeper.cgroup;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.node.keeper.linux.Traffic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class V2CountersTest {
    @TempDir
    Path cgroup;

    @Test
    void theFilesAreReadAsTheKernelWritesThem() throws IOException {
        Files.writeString(cgroup.resolve("cpu.stat"), "usage_usec 12\nuser_usec 7\nsystem_usec 5\nnice_usec 0\n");
        Files.writeString(cgroup.resolve("memory.peak"), "9000\n");
        Files.writeString(
                cgroup.resolve("memory.stat"),
                "anon 1000\nfile 5200\nkernel 30\nkernel_stack 8\nshmem 200\nanon_thp 9\n");
        Files.writeString(
                cgroup.resolve("io.stat"),
                "999:0 rbytes=1 wbytes=20 rios=1 wios=2\n999:16 rbytes=2 wbytes=30 rios=1 wios=2\n");
        var counters = new V2Counters(new Folder(cgroup));
        assertThat(counters.cpu()).contains(new Counters.CpuTime(7, 5));
        assertThat(counters.memory()).contains(new Counters.MemoryUse(1200, 5000, 8970));
        assertThat(counters.disks()).contains(new Traffic(3, 50));
    }

    @Test
    void aCgroupThatIsMadeWhileItIsReadIsNoFault() throws IOException {
        Path peak = cgroup.resolve("memory.peak");
        var counters = new V2Counters(new Folder(cgroup));
        var making = new FutureTask<>(() -> {
            for (int i = 0; i < 5000; i++) {
                Files.delete(Files.createFile(peak));
            }
            return true;
        });
        new Thread(making).start();
        while (!making.isDone()) {
            assertThat(counters.memory()).isEmpty();
        }
        assertThat(making.resultNow()).isTrue();
    }

    @Test
    void aFileThatIsMissingGivesNoFigure() throws IOException {
        var counters = new V2Counters(new Folder(cgroup));
        assertThat(List.of(counters.cpu(), counters.memory(), counters.disks())).allMatch(Optional::isEmpty);
    }
}
