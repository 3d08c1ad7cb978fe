package io.karve.core.explain;

import io.karve.core.job.Checkpoint;
import io.karve.core.job.JobReport;
import io.karve.core.job.JobStatus;
import io.karve.core.job.Phase;
import io.karve.core.job.Start;
import io.karve.jobspec.value.HostList;
import io.karve.jobspec.value.TimeLimit;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How a job that holds nodes is doing. */
public final class RunExplanation {
    private RunExplanation() {}

    public static List<String> of(JobReport report, @Nullable Checkpoint checkpoint, Instant now) {
        JobStatus status = report.status();
        Start start = status.start();
        String job = "Job " + report.job().id();
        var lines = new ArrayList<String>();
        if (status.phase() == Phase.COMPLETING || start == null) {
            lines.add(job + " is ending. What it holds is given to others once all its processes are gone.");
        } else {
            Duration paused = start.pauses().until(now);
            lines.add(job + " has been running for "
                    + Sentences.between(start.at().plus(paused), now) + " on " + new HostList(report.nodes())
                    + ", with " + Sentences.amount(report.size()) + ".");
            TimeLimit limit = start.timeLimit();
            lines.add(
                    limit.isUnlimited()
                            ? "It has no time limit."
                            : "Its time limit of " + Sentences.limit(limit) + " is reached in "
                                    + Sentences.between(
                                            now, start.at().plus(paused).plusSeconds(limit.seconds())) + ".");
        }
        if (status.phase() == Phase.SUSPENDED && start != null && !start.lendsCores()) {
            lines.add("It is suspended, and its time stands still until an admin runs scontrol resume "
                    + report.job().id() + ".");
        }
        CheckpointNotes.success(checkpoint).ifPresent(lines::add);
        if (!status.why().message().isEmpty()) {
            lines.add(status.why().message());
        }
        return lines;
    }
}
