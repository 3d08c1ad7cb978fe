package io.karve.core.allocation;

import io.karve.jobspec.value.Resources;

/** So much of one node. Its GPUs are only counted, so a room that has as many may still have the wrong ones. */
public record Portion(int cores, long megabytes, int gpus, Resources resources) {
    static final Portion ENDLESS = new Portion(Integer.MAX_VALUE, Long.MAX_VALUE, Integer.MAX_VALUE, Resources.NONE);

    /** The resources are the other's, since a job asks the same of each node. */
    Portion meet(Portion other) {
        return new Portion(
                Math.min(cores, other.cores),
                Math.min(megabytes, other.megabytes),
                Math.min(gpus, other.gpus),
                other.resources);
    }

    public boolean fitsIn(long freeCores, long freeMegabytes, long freeGpus, Resources free) {
        return cores <= freeCores
                && megabytes <= freeMegabytes
                && gpus <= Long.bitCount(freeGpus)
                && free.covers(resources);
    }

    Portion roundedDown() {
        return new Portion(
                Integer.highestOneBit(cores),
                Long.highestOneBit(megabytes),
                Integer.highestOneBit(gpus),
                Resources.NONE);
    }
}
