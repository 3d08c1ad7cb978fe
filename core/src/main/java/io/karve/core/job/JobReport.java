package io.karve.core.job;

import io.karve.jobspec.value.TimeLimit;
import java.util.List;

/**
 * A job as it stands now.
 *
 * @param status with the present phase and reason, which the stored one may lack
 * @param partition with the default filled in, as is the time limit; empty if there is no default
 * @param dependency what is not yet met of it, as squeue shows that
 * @param size what it holds or held, and before that the least it could start with
 * @param parts none unless the job is heterogeneous
 */
public record JobReport(
        Job job,
        JobStatus status,
        String partition,
        Association association,
        TimeLimit timeLimit,
        long priority,
        Size size,
        Price price,
        String dependency,
        List<HetPart> parts) {
    /** Those it holds or held. */
    public List<String> nodes() {
        Start start = status.start();
        return start == null ? List.of() : start.allocation().nodes();
    }
}
