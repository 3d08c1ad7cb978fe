package io.karve.crds.job;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.karve.crds.StatusCondition;
import java.util.List;
import org.jspecify.annotations.Nullable;

@JsonClassDescription("What became of the job. Only the operator writes it.")
public record JobStatus(
        @Default("-1")
        @JsonPropertyDescription("The generation that this status is about; -1 until the operator has written one.")
        long observedGeneration,

        @JsonPropertyDescription("The id that squeue and sacct show.") @Nullable
        Long jobId,

        @JsonPropertyDescription(
                "Pending, Running, Completing, Completed, Failed, Cancelled, Timeout, OutOfMemory or NodeFail.")
        @Nullable
        String phase,

        @JsonPropertyDescription("Why the job waits or how it ended, in one word.") @Nullable
        String reason,

        @JsonPropertyDescription("The reason in a sentence.") @Nullable
        String message,

        @JsonPropertyDescription("The script's exit code, or 128 plus the signal that ended it.") @Nullable
        Integer exitCode,

        @JsonPropertyDescription("The Unix user that the job runs as.") @Nullable
        JobOwner owner,

        @JsonPropertyDescription("The partition that the job is in.") @Nullable
        String partition,

        @JsonPropertyDescription("The job's state as conditions, for kubectl wait and GitOps tools.") @Nullable
        List<StatusCondition> conditions) {}
