package io.karve.operator.jobs;

import io.karve.core.job.Exit;
import io.karve.core.job.Phase;
import io.karve.core.node.End;
import io.karve.jobspec.value.JobId;
import io.karve.protocol.gateway.JobRecord;
import io.karve.protocol.gateway.JobView;
import java.util.Optional;

/** A node's end of a job that the operator no longer knows. */
public record LateEnd(JobId job, String node, End end) {
    /** Nothing unless the record was closed blindly, and this node ran its script. */
    Optional<JobRecord> applyTo(JobRecord record) {
        JobView view = record.job();
        boolean blind = view.message().equals(Views.ABANDONED) && view.exit() == null;
        return blind && view.nodes().indexOf(node) == 0 && end.exit() != null
                ? Optional.of(Views.abandoned(view, phase(), end.at(), end.exit()))
                : Optional.empty();
    }

    public Phase phase() {
        return switch (end.cause()) {
            case EXITED -> Exit.SUCCESS.equals(end.exit()) ? Phase.COMPLETED : Phase.FAILED;
            case TIME_LIMIT -> Phase.TIMEOUT;
            case OUT_OF_MEMORY -> Phase.OUT_OF_MEMORY;
            case LAUNCH_FAILED, EXIT_LOST -> Phase.FAILED;
            case NODE_DOWN -> Phase.NODE_FAIL;
            case STOPPED, CHECKPOINTED, NODE_FAULT, REFUSED -> Phase.CANCELLED;
        };
    }
}
