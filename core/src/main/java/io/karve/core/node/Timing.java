package io.karve.core.node;

import io.karve.core.job.CheckpointCall;
import io.karve.core.job.Preemption;
import io.karve.jobspec.value.TimeLimit;
import org.jspecify.annotations.Nullable;

/** What can change for an attempt while it runs. */
public record Timing(
        TimeLimit limit,
        boolean suspended,
        Yield yields,
        @Nullable CheckpointCall checkpoint) {
    /** How it makes way for another job. */
    public enum Yield {
        NOT,
        /** It is suspended, and another job may have its cores. */
        CORES,
        /** It is to be signalled now, and is stopped when its grace is over. */
        AFTER_GRACE,
        AT_ONCE;

        public static Yield of(@Nullable Preemption preemption) {
            if (preemption == null) {
                return NOT;
            }
            return preemption.lends() ? CORES : preemption.due().isAfter(preemption.at()) ? AFTER_GRACE : AT_ONCE;
        }

        public boolean ends() {
            return this == AFTER_GRACE || this == AT_ONCE;
        }
    }

    public Timing(TimeLimit limit, boolean suspended, Yield yields) {
        this(limit, suspended, yields, null);
    }

    public Timing(TimeLimit limit, boolean suspended) {
        this(limit, suspended, Yield.NOT);
    }
}
