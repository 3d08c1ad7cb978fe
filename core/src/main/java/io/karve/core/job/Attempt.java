package io.karve.core.job;

import io.karve.jobspec.value.JobId;

/** One placement of a job. The number grows each time the job is given nodes, so no two placements are confused. */
public record Attempt(JobId job, int number) {
    @Override
    public String toString() {
        return job + "-" + number;
    }
}
