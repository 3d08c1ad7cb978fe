package io.karve.crds.job;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.karve.crds.StatusCondition;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

@JsonClassDescription(
        "What became of the job. Only the operator writes it, and finds here all that it needs after a restart.")
public record KarveJobStatus(
        @Default("-1")
        @JsonPropertyDescription("The generation that this status is about; -1 until the operator has written one.")
        long observedGeneration,

        @JsonPropertyDescription("The id that squeue and sacct show.") @Nullable
        Long jobId,

        @JsonPropertyDescription("The Unix user that the job runs as.") @Nullable
        JobOwner owner,

        @JsonPropertyDescription("The partition that the job is in.") @Nullable
        String partition,

        @JsonPropertyDescription(
                "Pending, Running, Suspended, Completing, Completed, Failed, Cancelled, Timeout, Deadline, OutOfMemory, NodeFail or Preempted.")
        @Nullable
        String phase,

        @JsonPropertyDescription("Why the job waits or how it ended, in one word.") @Nullable
        String reason,

        @JsonPropertyDescription("The reason in a sentence.") @Nullable
        String message,

        @JsonPropertyDescription(
                "Who keeps the job from starting: User or Admin. Only an admin releases an admin's hold.")
        @Nullable
        String hold,

        @JsonPropertyDescription("The number of its latest placement; 0 before the first.")
        int attempt,

        @JsonPropertyDescription("How often it went back to the queue after it had run or ended.")
        int restarts,

        @JsonPropertyDescription("When the job was accepted.") @Nullable
        Instant submitTime,

        @JsonPropertyDescription("What the latest attempt was given; absent while the job waits.") @Nullable
        JobStart start,

        @JsonPropertyDescription("While Completing: the phase that the job is being stopped for.") @Nullable
        String outcome,

        @JsonPropertyDescription("When the job ended.") @Nullable
        Instant endTime,

        @JsonPropertyDescription(
                "The script's exit code, or 128 plus the signal that ended it. Absent if the script never ran, or its status was lost.")
        @Nullable
        Integer exitCode,

        @JsonPropertyDescription("The signal that ended the script, if one did.") @Nullable
        Integer signal,

        @JsonPropertyDescription("The uid of whoever cancelled the job.") @Nullable
        Long cancelledBy,

        @JsonPropertyDescription(
                "The key of the last command that requeued or updated the job, so that a repeat of it counts once.")
        @Nullable
        String requeueKey,

        @JsonPropertyDescription(
                "What scontrol update has changed, by field of the spec. These win over the spec; an empty one is unset.")
        @Nullable
        Map<String, String> changes,

        @JsonPropertyDescription(
                "What the submit rules made of an applied Job, by field of the spec. These win over the spec, and changes over them.")
        @Nullable
        Map<String, String> ruled,

        @JsonPropertyDescription("The number of the last change to many jobs at once that this status includes.")
        @Nullable
        Long sweep,

        @JsonPropertyDescription("Where the tasks of an array stand; absent for any other job.") @Nullable
        JobTasks tasks,

        @JsonPropertyDescription(
                "Admitted, Complete and Failed, for kubectl wait; and for GitOps tools one of Reconciling, Suspended and Stalled, or none once it has completed.")
        @Nullable
        List<StatusCondition> conditions) {}
