package io.karve.bench;

import io.karve.lab.Lab;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** What a node's agent, keeper and warm JVM take from its jobs. */
record Footprint(long busyMegabytes, long idleMegabytes, double idlePercentOfCore) {
    static final Duration SETTLING = Duration.ofSeconds(20);
    private static final Duration WATCHED = Duration.ofSeconds(60);

    /** To be called just after the node has run many jobs. */
    static Footprint of(Lab lab, String node) throws IOException, InterruptedException {
        List<Long> pids = List.of(lab.pidOf("agent-" + node), lab.pidOf("keeper-" + node), lab.pidOf("warm-" + node));
        long busy = residentMegabytes(pids);
        Thread.sleep(SETTLING);
        double percent = percentOfCore(pids, WATCHED);
        return new Footprint(busy, residentMegabytes(pids), percent);
    }

    static double percentOfCore(List<Long> pids, Duration watched) throws InterruptedException {
        Duration before = cpu(pids);
        Thread.sleep(watched);
        return 100.0 * cpu(pids).minus(before).toMillis() / watched.toMillis();
    }

    /** Pages that they share count for each. */
    private static long residentMegabytes(List<Long> pids) throws IOException {
        long kilobytes = 0;
        for (long pid : pids) {
            kilobytes += Long.parseLong(
                    Files.readString(Path.of("/proc/" + pid + "/status")).replaceAll("(?s).*VmRSS:\\s*(\\d+).*", "$1"));
        }
        return kilobytes * 1024 / 1_000_000;
    }

    private static Duration cpu(List<Long> pids) {
        return pids.stream()
                .map(pid -> ProcessHandle.of(pid)
                        .flatMap(process -> process.info().totalCpuDuration())
                        .orElseThrow())
                .reduce(Duration.ZERO, Duration::plus);
    }

    @Override
    public String toString() {
        return String.format(
                Locale.ROOT,
                "A node's programs hold %d MB after that. Idle, they hold %d MB and use %.2f %% of a core.",
                busyMegabytes,
                idleMegabytes,
                idlePercentOfCore);
    }
}
