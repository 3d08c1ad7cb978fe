package io.karve.crds.cron;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.karve.crds.StatusCondition;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

@JsonClassDescription("How far the schedule has come.")
public record CronJobStatus(
        @Default("-1")
        @JsonPropertyDescription("The generation that this status is about; -1 until the operator has written one.")
        long observedGeneration,

        @JsonPropertyDescription("How many of its Jobs wait or run.")
        int active,

        @JsonPropertyDescription("The last tick for which a Job was made.") @Nullable
        Instant lastScheduleTime,

        @JsonPropertyDescription("The next tick; absent while it makes no Jobs.") @Nullable
        Instant nextScheduleTime,

        @JsonPropertyDescription("Why the last tick has no Job, if it has none.") @Nullable
        String message,

        @JsonPropertyDescription(
                "For the operator: the first tick that has not been dealt with, by a digest of its schedule.")
        @Nullable
        Map<String, Instant> owed,

        @JsonPropertyDescription("Ready; and for GitOps tools Stalled or Suspended, where they hold.") @Nullable
        List<StatusCondition> conditions) {}
