package io.karve.protocol.samples;

/** What a sample can tell. Sizes are in bytes, and traffic in bytes a second. One that was not measured has no figure. */
public enum Metric {
    /** Seconds of CPU time a second, so 2 for two hardware threads that never rest. */
    CPU,
    /** Without the page cache. */
    MEMORY,
    /** 2 for two GPUs that never rest. */
    GPU,
    GPU_MEMORY,
    DISK_READ,
    DISK_WRITE,
    NETWORK_IN,
    NETWORK_OUT,
    INFINIBAND_IN,
    INFINIBAND_OUT,
    /** Watts, of processors, memory and GPUs. */
    POWER,

    /** Of nodes and the cluster, as is all down to {@link #GPU_SIZE}: the kernel's load average over a minute. */
    LOAD,
    /** Only among a node's latest figures, as is the next. */
    LOAD_5_MINUTES,
    LOAD_15_MINUTES,
    /** Of the local file systems. */
    DISK_USED,
    DISK_SIZE,
    /** The hardware threads that {@link #CPU} is of. */
    CPU_SIZE,
    MEMORY_SIZE,
    /** The GPUs that {@link #GPU} is of. */
    GPU_SIZE,

    /** Of the cluster alone, as is all that follows. Each shared file system counts once. */
    SHARED_USED,
    SHARED_SIZE,
    CORES_OFFERED,
    CORES_ALLOCATED,
    MEMORY_OFFERED,
    MEMORY_ALLOCATED,
    GPUS_OFFERED,
    GPUS_ALLOCATED,
    NODES,
    /** Those with a job. */
    NODES_BUSY,
    /** Those that are down, drained or silent. */
    NODES_OUT,
    /** Each task of an array counts. */
    JOBS_RUNNING,
    JOBS_WAITING
}
