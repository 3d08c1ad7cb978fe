package io.karve.node.agent.sampling;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.karve.protocol.samples.FileSystem;
import io.karve.protocol.samples.Metric;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HungMountTest {
    @Test
    void aHungMountIsAskedOnceAndHoldsUpNothingAndAVolumeCountsOnce(@TempDir Path root) throws IOException {
        Files.writeString(Files.createDirectories(root.resolve("proc/1")).resolve("mountinfo"), """
                21 1 8:1 / / rw shared:1 - ext4 /dev/sda1 rw
                22 21 8:1 /x /var/lib/kubelet/pods/a rw - ext4 /dev/sda1 rw
                23 21 0:30 / /run rw - tmpfs tmpfs rw
                24 21 0:51 / /hung rw - nfs4 gone:/x rw
                25 21 0:52 / /my\\040home rw - nfs4 nas:/home rw
                26 21 0:52 /ada /export/of/ada rw - nfs4 nas:/home/ada rw
                """);
        var stuck = new AtomicInteger();
        var release = new CompletableFuture<Storage.Space>();
        var storage = new Storage(root, folder -> {
            if (folder.getName().equals("hung")) {
                stuck.incrementAndGet();
                return release.join();
            }
            return new Storage.Space(100, 40);
        });
        Instant now = Instant.now();
        var shared = new ArrayList<FileSystem>();
        await().untilAsserted(() -> {
            Storage.Look look = storage.look(now);
            shared.addAll(look.shared());
            assertThat(look.local()).isEqualTo(Map.of(Metric.DISK_SIZE, 100.0, Metric.DISK_USED, 40.0));
            assertThat(shared).containsExactly(new FileSystem("nas:/home", "nfs4", "/my home", 100, 40));
        });

        Instant later = now.plus(Duration.ofHours(1));
        await().until(() -> !storage.look(later).shared().isEmpty());
        assertThat(stuck).hasValue(1);
        release.complete(new Storage.Space(7, 1));
        await().until(() -> storage.look(later).shared().stream().anyMatch(system -> system.size() == 7));
    }
}
