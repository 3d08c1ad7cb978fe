package io.karve.protocol.launch;

import io.karve.core.job.Phase;
import java.util.Optional;

/** Why a job was ended, in the words of LSF that scripts search for. Its report and its listings use the same. */
public final class LsfEnds {
    private LsfEnds() {}

    /** Absent for a job that ended by itself, or has not ended. */
    public static Optional<String> reason(Phase phase) {
        return Optional.ofNullable(
                switch (phase) {
                    case TIMEOUT -> "TERM_RUNLIMIT: job killed after reaching LSF run time limit.";
                    case OUT_OF_MEMORY -> "TERM_MEMLIMIT: job killed after reaching LSF memory usage limit.";
                    case CANCELLED -> "TERM_OWNER: job killed by owner or administrator.";
                    case PREEMPTED -> "TERM_PREEMPT: job killed after preemption.";
                    case DEADLINE -> "TERM_DEADLINE: job killed after deadline expires.";
                    case NODE_FAIL -> "TERM_ZOMBIE: job lost with its host.";
                    case REQUEUED -> "TERM_REQUEUE_OWNER: job killed and requeued.";
                    case PENDING, RUNNING, SUSPENDED, COMPLETING, COMPLETED, FAILED -> null;
                });
    }
}
