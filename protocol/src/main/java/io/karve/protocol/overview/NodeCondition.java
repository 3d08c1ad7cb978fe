package io.karve.protocol.overview;

/** The one word that says most about a node. */
public enum NodeCondition {
    IDLE,
    /** Some of its cores are free. */
    MIXED,
    ALLOCATED,
    /** It has no job, and is in a reservation. */
    RESERVED,
    REBOOTING,
    /** It is off to save power, or going off. */
    ASLEEP,
    WAKING,
    /** It finishes its jobs, and takes no others. */
    DRAINING,
    DRAINED,
    SILENT,
    DOWN;

    public boolean needsAttention() {
        return this == DRAINING || this == DRAINED || this == SILENT || this == DOWN;
    }
}
