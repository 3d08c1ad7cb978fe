package io.karve.node.keeper.cgroup;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** The host's process ids, which are shared out with its cores, so that no job can take the last. */
final class ProcessIds {
    private static final double FOR_JOBS = 0.75;

    /** The kernel has more for each CPU by default, so only a node that claims CPUs it lacks comes below this. */
    private static final int FEWEST = 512;

    private static final Duration REMEMBERED = Duration.ofSeconds(10);

    private final List<Folder> bases;
    private long all = Integer.MAX_VALUE;
    private long due = System.nanoTime();

    ProcessIds(List<Folder> bases) {
        this.bases = bases;
    }

    /** For a job that has this part of the node's cores, from 0 to 1. */
    synchronized int share(double ofNode) {
        if (System.nanoTime() - due >= 0) {
            try {
                all = count();
            } catch (IOException e) {
                System.getLogger(ProcessIds.class.getName())
                        .log(System.Logger.Level.WARNING, "reading the host's limit on processes: " + e);
            }
            due = System.nanoTime() + REMEMBERED.toNanos();
        }
        return Math.max(FEWEST, (int) (all * FOR_JOBS * ofNode));
    }

    private long count() throws IOException {
        long most = Math.min(ofKernel("pid_max"), ofKernel("threads-max"));
        for (Folder base : bases) {
            for (Folder above = base; above.has("pids.max"); above = above.parent()) {
                String limit = above.read("pids.max");
                most = limit.matches("\\d+") ? Math.min(most, Long.parseLong(limit)) : most;
            }
        }
        return most;
    }

    /** By lines, since such a file gives nothing to a second read, and reading it whole starts with one byte. */
    private static long ofKernel(String setting) throws IOException {
        return Long.parseLong(
                Files.readAllLines(Path.of("/proc/sys/kernel", setting)).getFirst());
    }
}
