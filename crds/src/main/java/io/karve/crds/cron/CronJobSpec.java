package io.karve.crds.cron;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.karve.crds.job.JobOwner;
import io.karve.crds.job.JobSpec;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

@JsonClassDescription("When to run what. All of it can be changed; Jobs that were made stay as they are.")
@ValidationRule(
        value =
                "has(self.scrontab) ? !has(self.schedule) && !has(self.jobTemplate) : has(self.schedule) && has(self.jobTemplate)",
        message = "give schedule and jobTemplate")
public record CronJobSpec(
        @Size(max = 1024)
        @JsonPropertyDescription(
                "Minute, hour, day, month and day of the week, as in 30 2 * * mon-fri; or @daily and the like.")
        @Nullable
        String schedule,

        @JsonPropertyDescription("The schedule's zone, such as Europe/Oslo. Default: the Cluster's.") @Nullable
        String timeZone,

        @Default("Forbid")
        @JsonPropertyDescription(
                "While an earlier run waits or runs, Forbid skips a tick, Allow makes its run too, and Replace deletes the earlier one.")
        ConcurrencyPolicy concurrencyPolicy,

        @Min(10)
        @Max(Integer.MAX_VALUE)
        @JsonPropertyDescription(
                "Skip a tick whose Job could not be made within so many seconds. Default: make the last one that was missed, however late.")
        @Nullable
        Integer startingDeadlineSeconds,

        @JsonPropertyDescription("While this is true no run is made, and none is made up for afterwards.") @Nullable
        Boolean suspend,

        @Default("" + CronJobSpec.KEPT)
        @Min(0)
        @Max(100)
        @JsonPropertyDescription("How many Jobs that have completed are kept.")
        Integer successfulJobsHistoryLimit,

        @Default("" + CronJobSpec.KEPT)
        @Min(0)
        @Max(100)
        @JsonPropertyDescription("How many Jobs that have ended in any other way are kept.")
        Integer failedJobsHistoryLimit,

        @JsonPropertyDescription("The Job to make.") @Nullable
        Template jobTemplate,

        @JsonPropertyDescription("Filled in by the gateway for a table that came from scrontab. Leave it out.")
        @Nullable
        Table scrontab) {
    private static final int KEPT = 3;

    public enum ConcurrencyPolicy {
        Forbid,
        Allow,
        Replace
    }

    public record Template(
            @Required @JsonPropertyDescription("As in a Job.")
            JobSpec spec) {}

    public record Table(
            @Required @JsonPropertyDescription("The Unix user whose table it is.")
            JobOwner owner,

            @Required @JsonPropertyDescription("The table, as scrontab -l prints it.")
            String text) {}

    public CronJobSpec {
        concurrencyPolicy = Objects.requireNonNullElse(concurrencyPolicy, ConcurrencyPolicy.Forbid);
        successfulJobsHistoryLimit = Objects.requireNonNullElse(successfulJobsHistoryLimit, KEPT);
        failedJobsHistoryLimit = Objects.requireNonNullElse(failedJobsHistoryLimit, KEPT);
    }

    public static CronJobSpec of(Table table) {
        return new CronJobSpec(null, null, ConcurrencyPolicy.Forbid, null, null, KEPT, KEPT, null, table);
    }
}
