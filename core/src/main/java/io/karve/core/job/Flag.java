package io.karve.core.job;

/** One way in which a job wastes what it holds. The words give the figures, and what to do. */
public record Flag(WasteKind kind, String words) {
    public enum WasteKind {
        /** It does nothing at all. */
        IDLE,
        /** It works, but not on its GPUs. */
        IDLE_GPUS,
        SPARE_CPUS,
        SPARE_GPUS,
        SPARE_MEMORY,
        /** Only of a job that has completed. */
        SPARE_TIME
    }
}
