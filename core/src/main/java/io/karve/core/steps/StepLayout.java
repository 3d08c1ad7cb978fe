package io.karve.core.steps;

import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.IndexSet;
import java.util.List;

/**
 * Where a step's tasks run.
 *
 * @param request the step's, with the job's CPUs per task if it named none
 * @param places in the allocation's order, each with the next block of ranks
 */
public record StepLayout(JobRequest request, List<Place> places) {
    /** The CPUs are the job's on that node, or those of the tasks if the step itself said how many each needs. */
    public record Place(String node, IndexSet ranks, int cpus) {}
}
