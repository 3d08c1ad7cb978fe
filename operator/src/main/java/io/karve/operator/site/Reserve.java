package io.karve.operator.site;

import io.karve.core.hardware.Hardware;
import io.karve.crds.node.NodeSpec;
import io.karve.jobspec.value.Memory;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What of a node is not offered to jobs. */
record Reserve(int cores, Memory memory) {
    private static final long MEGABYTE = 1 << 20;

    /** The kernel, the kubelet and the keeper need memory, and by default a kubelet holds back only 100 MiB. */
    private static final int SYSTEM_SHARE = 20;

    private static final long LARGEST_SYSTEM_MEGABYTES = 4096;

    /** Jobs own whole cores, so a part of one counts as one. The last core is always offered. */
    static Reserve of(Hardware hardware, Load withheld, Load pods) {
        long megabytes = hardware.memory().megabytes();
        var system = new Load(0, Math.min(megabytes / SYSTEM_SHARE, LARGEST_SYSTEM_MEGABYTES) * MEGABYTE);
        Load held = withheld.atLeast(system).plus(pods);
        int cores = 0;
        for (long left = held.milliCpus(); left > 0 && cores < hardware.cores().size() - 1; cores++) {
            left -= 1000L * hardware.cores().get(cores).threads().size();
        }
        return new Reserve(cores, new Memory(Math.min(megabytes, Math.ceilDiv(held.bytes(), MEGABYTE))));
    }

    Reserve overriddenBy(NodeSpec.@Nullable Reserved given) {
        return given == null
                ? this
                : new Reserve(
                        Objects.requireNonNullElse(given.cores(), cores),
                        Quantities.read("reserved.memory", given.memory(), Memory::parse)
                                .orElse(memory));
    }
}
