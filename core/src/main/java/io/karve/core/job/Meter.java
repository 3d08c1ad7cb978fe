package io.karve.core.job;

/** What nodes measure of a job or step. Times are in microseconds, sizes in bytes, and energy in millijoules. */
public enum Meter {
    USER_CPU,
    SYSTEM_CPU,
    /** The most that was in use at once, without the page cache. */
    PEAK_MEMORY,
    DISK_READ,
    DISK_WRITTEN,
    /** How busy each of its GPUs was on average, summed: 200 for two that never rested. */
    GPU_PERCENT,
    /** The most that was in use at once, on its GPUs together. */
    PEAK_GPU_MEMORY,
    /** Its cores' part of what the node's processors and memory used. */
    CPU_ENERGY,
    GPU_ENERGY,
    /** The node's, as are the next three. Only a job that has the node to itself has them, and no step. */
    NETWORK_RECEIVED,
    NETWORK_SENT,
    INFINIBAND_RECEIVED,
    INFINIBAND_SENT
}
