package io.karve.core.job;

import io.karve.core.hardware.Allocation;
import io.karve.core.hardware.Share;
import io.karve.jobspec.value.Memory;
import java.util.List;

/** Totals over all of a job's nodes. */
public record Size(int nodes, int tasks, int cpus, Memory memory, int gpus) {
    public static Size of(Allocation allocation) {
        List<Share> shares = allocation.shares();
        return new Size(
                shares.size(),
                allocation.tasks(),
                allocation.cpus(),
                new Memory(shares.stream()
                        .mapToLong(share -> share.memory().megabytes())
                        .sum()),
                shares.stream().mapToInt(share -> share.gpus().size()).sum());
    }

    public Size plus(Size other) {
        return new Size(
                sum(nodes, other.nodes),
                sum(tasks, other.tasks),
                sum(cpus, other.cpus),
                new Memory(memory.megabytes() + other.memory.megabytes()),
                sum(gpus, other.gpus));
    }

    /** A job that can never run may ask for any number. */
    private static int sum(int one, int other) {
        return Math.clamp((long) one + other, 0, Integer.MAX_VALUE);
    }
}
