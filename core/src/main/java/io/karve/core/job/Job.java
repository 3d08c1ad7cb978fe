package io.karve.core.job;

import io.karve.jobspec.request.Checkpointing;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.ArrayTask;
import io.karve.jobspec.value.JobId;
import java.time.Instant;
import java.util.Map;

/**
 * What a job is, apart from how it is doing.
 *
 * @param applied whether it came as a resource and not from a command, so that people read its reason there
 */
public record Job(JobId id, Owner owner, JobRequest request, Instant submitted, boolean applied) {

    /** One task of this array. */
    public Job task(ArrayTask task) {
        return new Job(task.id(), owner, request.forTask(task), submitted, applied);
    }

    /** When its age counts from. One that takes checkpoints is given a begin time whenever its time limit requeues it. */
    public Instant agesFrom() {
        return Checkpointing.of(request).isEmpty()
                ? submitted
                : Timetable.of(this).begin().filter(submitted::isBefore).orElse(submitted);
    }

    public Job changed(Map<String, String> fields) {
        return fields.isEmpty() ? this : new Job(id, owner, request.changed(fields), submitted, applied);
    }
}
