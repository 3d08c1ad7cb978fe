package io.karve.operator.mail;

import io.karve.jobspec.request.Field;
import io.karve.jobspec.value.Controls;
import io.karve.jobspec.value.Elapsed;
import io.karve.jobspec.value.HostList;
import io.karve.jobspec.value.MailTypes;
import io.karve.protocol.gateway.ArrayViews;
import io.karve.protocol.gateway.JobView;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** One mail about a job. The subject has Slurm's form, which people's filters look for. */
public record Letter(String recipients, String subject, String body) {
    public static Letter about(JobView job, MailTypes.Occasion type, String cluster, Instant now) {
        JobView.Times times = job.times();
        Instant started = Objects.requireNonNullElse(times.started(), Objects.requireNonNullElse(times.ended(), now));
        String runTime = ", Run time "
                + Elapsed.full(Duration.between(started, Objects.requireNonNullElse(times.ended(), now))
                        .minus(times.suspended()));
        String end = runTime + ", " + job.phase()
                + (job.exit() == null ? "" : ", ExitCode " + job.exit().shellStatus());
        String news = switch (type) {
            case BEGIN -> "Began, Queued time " + Elapsed.full(Duration.between(times.submitted(), started));
            case END, ARRAY_TASKS -> "Ended" + end;
            case FAIL -> "Failed" + end;
            case REQUEUE -> "Requeued";
            case INVALID_DEPEND -> "Invalid dependency";
            case TIME_LIMIT -> "Reached time limit" + runTime;
            case TIME_LIMIT_90, TIME_LIMIT_80, TIME_LIMIT_50 ->
                "Reached " + type.name().substring("TIME_LIMIT_".length()) + "% of time limit" + runTime;
        };
        var lines = new ArrayList<>(List.of("Job " + ArrayViews.nameOf(job) + " of "
                + job.owner().name() + " on cluster " + cluster + ": " + news + "."));
        if (!job.message().isEmpty()) {
            lines.add(Controls.masked(job.message()));
        }
        if (!job.nodes().isEmpty()) {
            lines.add("Nodes: " + new HostList(job.nodes()));
            lines.add("To see what it printed: karve logs " + job.id());
        }
        String given = job.options().getOrDefault(Field.MAIL_USER.name(), "");
        return new Letter(
                given.isBlank() ? job.owner().name() : given,
                "Slurm " + title(job) + " Name=" + Controls.masked(job.name()) + " " + news,
                String.join("\n", lines) + "\n");
    }

    private static String title(JobView job) {
        if (ArrayViews.isWhole(job)) {
            return "Array Summary Job_id=" + job.id() + "_* (" + job.id() + ")";
        }
        return ArrayViews.taskOf(job)
                .map(task -> "Array Task Job_id=" + task.name() + " (" + job.id() + ")")
                .orElse("Job_id=" + job.id());
    }
}
