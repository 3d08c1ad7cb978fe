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
}
