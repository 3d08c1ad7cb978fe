package io.karve.e2e.soak;

import io.karve.e2e.Shell;
import io.karve.lab.Lab;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What could leak in a lab: each quantity, and the command that prints it. */
final class Gauges {
    private final Shell admin;
    private final Map<String, Series> byCommand = new LinkedHashMap<>();

    Gauges(Shell admin) throws IOException {
        this.admin = admin;
        Path dir = admin.lab().labDir();
        Lab lab = Lab.open(dir);
        for (String process : List.of("operator", "agent-n1", "keeper-n1", "warm-n1")) {
            long pid = lab.pidOf(process);
            add(process + ": resident kB", 8000, "awk '/^VmRSS/ {print $2}' /proc/%d/status".formatted(pid));
            add(process + ": threads", 4, "ls /proc/%d/task | wc -l".formatted(pid));
            add(process + ": descriptors", 4, "ls /proc/%d/fd | wc -l".formatted(pid));
        }
        // The keeper and the warm JVM let nothing attach to them.
        for (String process : List.of("operator", "agent-n1")) {
            add(
                    process + ": live heap kB",
                    500,
                    "%s/bin/jcmd %d GC.class_histogram | awk '/^Total/ {print int($3 / 1024)}'"
                            .formatted(System.getProperty("java.home"), lab.pidOf(process)));
        }
        add("etcd: kB", 2000, "du -k %s/private/etcd/member/snap/db | cut -f1".formatted(dir));
        add("etcd: Jobs", 100, "kubectl get kjobs --all-namespaces --no-headers | wc -l");
        add("n1: kB of state", 1000, "du -sk %s/nodes/n1/state | cut -f1".formatted(dir));
        add("n1: files", 10, "find %s/nodes/n1/{state,tmp} | wc -l".formatted(dir));
        add(
                "n1: cgroups",
                10,
                "find /sys/fs/cgroup -ignore_readdir_race -type d -path '*/karve-%08x-n1*' 2>/dev/null | wc -l"
                        .formatted(dir.toString().hashCode()));
    }

    private void add(String name, long noise, String command) {
        byCommand.put(command, new Series(name, noise));
    }

    List<Long> read() {
        var readings = new ArrayList<Long>();
        byCommand.forEach((command, series) -> {
            readings.add(Long.parseLong(admin.run(command).out().strip()));
            series.add(readings.getLast());
        });
        return readings;
    }

    Collection<Series> series() {
        return byCommand.values();
    }
}
