package io.karve.core.allocation;

import io.karve.core.hardware.Share;
import io.karve.jobspec.value.IndexSet;
import java.util.BitSet;
import java.util.stream.IntStream;

/** An amount of one node. Cores are only counted, being alike; GPUs are bits by position, since their models differ. */
public record Room(int cores, long megabytes, long gpus) {
    public static final Room NONE = new Room(0, 0, 0);

    static final Room ALL = new Room(Integer.MAX_VALUE, Long.MAX_VALUE, -1);

    static Room of(Share share) {
        return new Room(share.cores().size(), share.memory().megabytes(), bits(share.gpus().stream()));
    }

    static long bits(IntStream positions) {
        return positions
                .filter(position -> position < Long.SIZE)
                .mapToLong(position -> 1L << position)
                .sum();
    }

    static IntStream positions(long bits) {
        return BitSet.valueOf(new long[] {bits}).stream();
    }

    /** Never less than nothing: jobs may hold more than a node that has shrunk offers. */
    public Room minus(Room other) {
        return new Room(Math.max(0, cores - other.cores), Math.max(0, megabytes - other.megabytes), gpus & ~other.gpus);
    }

    /** What both have. */
    public Room meet(Room other) {
        return new Room(Math.min(cores, other.cores), Math.min(megabytes, other.megabytes), gpus & other.gpus);
    }

    public boolean covers(Room other) {
        return cores >= other.cores && megabytes >= other.megabytes && (other.gpus & ~gpus) == 0;
    }

    public IndexSet gpuSet() {
        return IndexSet.of(positions(gpus));
    }
}
