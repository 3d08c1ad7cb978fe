package io.karve.core.maintenance;

import io.karve.core.hardware.Hardware;
import java.util.ArrayList;
import java.util.Optional;

/** How much hardware a node has. Cards are counted and not instances, since a boot may undo their partitioning. */
public record Equipment(int cores, long megabytes, int gpuCards) {
    /** Each kernel keeps a slightly different amount for itself. */
    private static final double LEAST_OF_MEMORY = 0.99;

    public static Equipment of(Hardware hardware) {
        long cards = hardware.gpus().stream()
                .filter(Hardware.Gpu::works)
                .map(Hardware.Gpu::bus)
                .distinct()
                .count();
        return new Equipment(hardware.cores().size(), hardware.memory().megabytes(), (int) cards);
    }

    public Equipment withoutGpus() {
        return new Equipment(cores, megabytes, 0);
    }

    public static boolean isLoss(long megabytesBefore, long megabytes) {
        return megabytes < megabytesBefore * LEAST_OF_MEMORY;
    }

    public Optional<String> shortOf(Equipment before) {
        var losses = new ArrayList<String>();
        if (cores < before.cores) {
            losses.add(cores + " of its " + before.cores + " cores");
        }
        if (isLoss(before.megabytes, megabytes)) {
            losses.add(megabytes + " of its " + before.megabytes + " MB");
        }
        if (gpuCards < before.gpuCards) {
            losses.add(gpuCards + " of its " + before.gpuCards + " GPUs");
        }
        return losses.isEmpty() ? Optional.empty() : Optional.of("it has only " + String.join(", ", losses));
    }
}
