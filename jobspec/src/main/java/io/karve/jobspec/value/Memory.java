package io.karve.jobspec.value;

/** An amount of memory in Slurm's megabytes, which are 2^20 bytes. */
public record Memory(long megabytes) implements Comparable<Memory> {
    public static final Memory NONE = new Memory(0);

    public long bytes() {
        return megabytes << 20;
    }

    @Override
    public int compareTo(Memory other) {
        return Long.compare(megabytes, other.megabytes);
    }
}
