package io.karve.node.agent.sampling;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.protocol.samples.Metric;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CountersTest {
    @TempDir
    Path root;

    private void write(String name, Object line) throws IOException {
        Files.createDirectories(root.resolve(name).getParent());
        Files.writeString(root.resolve(name), line + "\n");
    }

    private Counters at(long count) throws IOException {
        write("proc/stat", "cpu  %d 0 %1$d %d %1$d 0 0 0 %1$d 0\ncpu0 1 2 3".formatted(count, 5 * count));
        for (String disk : List.of("sda", "nvme0n1", "nvme0c0n1", "dm-0")) {
            write("sys/block/" + disk + "/stat", "   7   0  %d  9  7  0  %d  9 0 1 1".formatted(count, 2 * count));
            write("sys/block/" + disk + (disk.startsWith("dm") ? "/dm" : "/device"), "");
        }
        for (String card : List.of("eth0", "ib0", "bond0")) {
            write("sys/class/net/" + card + "/type", card.equals("ib0") ? 32 : 1);
            write("sys/class/net/" + card + "/statistics/rx_bytes", count);
            write("sys/class/net/" + card + (card.equals("bond0") ? "/bonding" : "/device"), "");
        }
        write("sys/class/infiniband/mlx5_0/ports/1/counters/port_rcv_data", count);
        write("sys/class/infiniband/mlx5_0/ports/1/counters/port_xmit_data", "N/A (no PMA)");
        return Counters.read(root);
    }

    @Test
    void eachByteCountsOnceAndWhatIsNotCountedOrWasResetIsMissing() throws IOException {
        Counters before = at(100);
        Counters after = at(110);
        assertThat(after.busySince(before)).hasValue(0.25);
        assertThat(after.bytesSince(before))
                .isEqualTo(Map.of(
                        Metric.DISK_READ,
                        2 * 10 * 512L,
                        Metric.DISK_WRITE,
                        2 * 20 * 512L,
                        Metric.NETWORK_IN,
                        10L,
                        Metric.INFINIBAND_IN,
                        40L));
        assertThat(at(5).bytesSince(after)).isEmpty();
    }
}
