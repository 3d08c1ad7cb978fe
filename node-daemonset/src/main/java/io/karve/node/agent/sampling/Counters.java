package io.karve.node.agent.sampling;

import static io.karve.node.agent.discovery.KernelFiles.readIfAny;

import io.karve.node.agent.discovery.KernelFiles;
import io.karve.protocol.samples.Metric;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * The host's running counts at one moment. Each is kept by its device, so that one which comes, goes or is reset makes no spike.
 *
 * @param ticks of all CPUs, busy or not
 */
record Counters(long nanos, long busyTicks, long ticks, Map<Metric, Map<String, Long>> bytes) {
    private static final int SECTOR = 512;
    /** InfiniBand counts words. */
    private static final int WORD = 4;
    /** An interface for IP over InfiniBand, whose traffic its port has counted. */
    private static final String IP_OVER_INFINIBAND = "32";
    /** One path to an NVMe namespace, which has a disk of its own. */
    private static final Pattern NVME_PATH = Pattern.compile("nvme\\d+c\\d+n\\d+");

    static Counters read(Path root) {
        var bytes = new EnumMap<Metric, Map<String, Long>>(Metric.class);
        for (Path disk : hardware(root.resolve("sys/block"))) {
            List<String> stat = words(disk.resolve("stat"));
            if (stat.size() > 6
                    && !NVME_PATH.matcher(String.valueOf(disk.getFileName())).matches()) {
                note(bytes, Metric.DISK_READ, disk, stat.get(2), SECTOR);
                note(bytes, Metric.DISK_WRITE, disk, stat.get(6), SECTOR);
            }
        }
        for (Path card : hardware(root.resolve("sys/class/net"))) {
            if (!readIfAny(card.resolve("type")).equals(IP_OVER_INFINIBAND)) {
                note(bytes, Metric.NETWORK_IN, card, readIfAny(card.resolve("statistics/rx_bytes")), 1);
                note(bytes, Metric.NETWORK_OUT, card, readIfAny(card.resolve("statistics/tx_bytes")), 1);
            }
        }
        for (Path adapter : list(root.resolve("sys/class/infiniband"))) {
            for (Path port : list(adapter.resolve("ports"))) {
                note(bytes, Metric.INFINIBAND_IN, port, readIfAny(port.resolve("counters/port_rcv_data")), WORD);
                note(bytes, Metric.INFINIBAND_OUT, port, readIfAny(port.resolve("counters/port_xmit_data")), WORD);
            }
        }
        // user, nice, system, idle, iowait, irq, softirq, steal. Guests are in user already.
        long[] cpu = KernelFiles.labelled(readIfAny(root.resolve("proc/stat")), "cpu ").stream()
                .flatMap(line -> Stream.of(line.split(" ", -1)))
                .limit(8)
                .mapToLong(Long::parseLong)
                .toArray();
        long all = LongStream.of(cpu).sum();
        return new Counters(System.nanoTime(), cpu.length < 8 ? 0 : all - cpu[3] - cpu[4] - cpu[7], all, bytes);
    }

    /** A bond, a bridge, a pod's interface, a logical volume or a loop has no device, and would count bytes twice. */
    private static List<Path> hardware(Path folder) {
        return list(folder).stream()
                .filter(entry -> entry.resolve("device").toFile().exists())
                .toList();
    }

    private static List<Path> list(Path folder) {
        String[] names = folder.toFile().list();
        return names == null ? List.of() : Stream.of(names).map(folder::resolve).toList();
    }

    private static List<String> words(Path file) {
        return List.of(readIfAny(file).split(" +", -1));
    }

    /** A counter that the driver lacks is empty, or says so in words. */
    private static void note(Map<Metric, Map<String, Long>> bytes, Metric metric, Path device, String count, int unit) {
        if (!count.isEmpty() && count.chars().allMatch(Character::isDigit)) {
            bytes.computeIfAbsent(metric, _ -> new HashMap<>())
                    .put(device.toString(), Long.parseUnsignedLong(count) * unit);
        }
    }

    /** Of each metric that some device has counted all the while. */
    Map<Metric, Long> bytesSince(Counters before) {
        var moved = new EnumMap<Metric, Long>(Metric.class);
        bytes.forEach((metric, devices) -> devices.forEach((device, count) -> {
            Long earlier = before.bytes.getOrDefault(metric, Map.of()).get(device);
            if (earlier != null && count - earlier >= 0) {
                moved.merge(metric, count - earlier, Long::sum);
            }
        }));
        return moved;
    }

    /** From 0 to 1. */
    Optional<Double> busySince(Counters before) {
        return ticks > before.ticks
                ? Optional.of(Math.clamp((double) (busyTicks - before.busyTicks) / (ticks - before.ticks), 0.0, 1.0))
                : Optional.empty();
    }
}
