package io.karve.node.agent.sampling;

import io.karve.core.job.Attempt;
import io.karve.protocol.keeper.JobUse;
import io.karve.protocol.samples.JobFigures;
import io.karve.protocol.samples.Metric;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns the keeper's totals of each job into what it used since the last sample. */
final class JobRates {
    private final Duration period;
    private Map<Attempt, JobUse> before = Map.of();

    JobRates(Duration period) {
        this.period = period;
    }

    /** A job has figures once it is a period old, the first from its start. One that is first seen much later has none yet. */
    List<JobFigures> next(List<JobUse> jobs) {
        var now = new HashMap<Attempt, JobUse>();
        var all = new ArrayList<JobFigures>();
        for (JobUse job : jobs) {
            JobUse earlier = before.get(job.attempt());
            if (earlier == null && job.age().compareTo(period) < 0) {
                continue;
            }
            now.put(job.attempt(), job);
            if (earlier == null && job.age().compareTo(period.multipliedBy(3)) < 0 && !job.inherited()) {
                earlier = new JobUse(job.attempt(), Duration.ZERO, false, 0L, 0L, 0L, 0L, 0L);
            }
            if (earlier != null && job.age().compareTo(earlier.age()) > 0) {
                all.add(between(earlier, job));
            }
        }
        before = now;
        return all;
    }

    private static JobFigures between(JobUse earlier, JobUse now) {
        Duration over = now.age().minus(earlier.age());
        double seconds = over.toMillis() / 1000.0;
        var figures = new EnumMap<Metric, Double>(Metric.class);
        putRate(figures, Metric.CPU, earlier.cpuMicros(), now.cpuMicros(), seconds * 1e6);
        putRate(figures, Metric.DISK_READ, earlier.read(), now.read(), seconds);
        putRate(figures, Metric.DISK_WRITE, earlier.written(), now.written(), seconds);
        putRate(figures, Metric.POWER, earlier.millijoules(), now.millijoules(), seconds * 1e3);
        if (now.memory() != null) {
            figures.put(Metric.MEMORY, (double) now.memory());
        }
        return new JobFigures(now.attempt(), over, figures);
    }

    private static void putRate(
            Map<Metric, Double> figures, Metric metric, @Nullable Long from, @Nullable Long to, double per) {
        if (from != null && to != null && to >= from) {
            figures.put(metric, (to - from) / per);
        }
    }
}
