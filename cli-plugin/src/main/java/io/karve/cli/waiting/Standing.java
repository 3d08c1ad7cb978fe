package io.karve.cli.waiting;

import io.karve.core.job.Phase;
import io.karve.jobspec.value.Elapsed;
import io.karve.jobspec.value.HostList;
import io.karve.jobspec.value.JobId;
import io.karve.protocol.gateway.ArrayViews;
import io.karve.protocol.gateway.JobView;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How a job stands, in a line that has its figures first, since a narrow terminal cuts off the end.
 *
 * @param views the job, or the tasks of an array that have not ended
 * @param start as expected
 */
record Standing(JobId id, List<JobView> views, @Nullable Instant start) {
    boolean waits() {
        return !views.isEmpty() && views.stream().allMatch(job -> job.phase() == Phase.PENDING);
    }

    String at(Instant now) {
        if (views.isEmpty()) {
            return "";
        }
        JobView job = views.getFirst();
        if (waits()) {
            return "job " + id + " has waited " + since(job.times().submitted(), now)
                    + (start != null && start.isAfter(now) ? ", should start in " + since(now, start) : "")
                    + " (" + job.reason() + ") " + job.message();
        }
        if (views.size() > 1 || ArrayViews.taskOf(job).isPresent()) {
            long running =
                    views.stream().filter(task -> task.phase() != Phase.PENDING).count();
            long left = views.stream().mapToLong(ArrayViews::countOf).sum();
            return "job " + id + " after " + since(job.times().submitted(), now) + ": tasks running " + running
                    + ", waiting " + (left - running);
        }
        Instant started = Objects.requireNonNullElse(job.times().started(), now);
        String limit =
                job.timeLimit().isUnlimited() ? "" : " of " + job.timeLimit().compact();
        return "job " + id + " has run " + since(started.plus(job.times().suspended()), now) + limit + " on "
                + new HostList(job.nodes())
                + (job.phase() == Phase.RUNNING ? "" : " (" + job.phase().name().toLowerCase(Locale.ROOT) + ")")
                + (job.reason().equals("None") ? "" : " " + job.message());
    }

    private static String since(Instant from, Instant to) {
        return Elapsed.compact(Duration.between(from, to));
    }
}
