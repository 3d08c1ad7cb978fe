package io.karve.cli.accounting;

import io.karve.core.job.Pause;
import io.karve.protocol.gateway.JobRecord;
import io.karve.protocol.gateway.JobView;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Cuts records down to what lies in a period, for {@code sacct -T}. */
record Truncation(Instant from, Instant to) {
    static Truncation of(Period period) {
        return new Truncation(
                Objects.requireNonNullElse(period.from(), Instant.MIN),
                Objects.requireNonNullElse(period.to(), Instant.MAX));
    }

    JobRecord apply(JobRecord record, Instant now) {
        JobView.Times times = record.job().times();
        if (times.started() == null) {
            return record;
        }
        List<Pause> pauses = times.pauses().stream()
                .map(pause -> new Pause(inside(pause.from()), inside(pause.until())))
                .toList();
        var cut = new JobView.Times(times.submitted(), inside(times.started()), end(times.ended(), now), pauses);
        List<JobRecord.Step> steps = record.steps().stream()
                .map(step -> step.during(inside(step.started()), end(step.ended(), now)))
                .toList();
        return new JobRecord(record.job().during(cut), record.usage(), steps);
    }

    private @Nullable Instant end(@Nullable Instant ended, Instant now) {
        return ended != null ? inside(ended) : to.isBefore(now) ? to : null;
    }

    private Instant inside(Instant time) {
        return time.isBefore(from) ? from : time.isAfter(to) ? to : time;
    }
}
