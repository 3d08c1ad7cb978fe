package io.karve.core.explain;

import io.karve.core.allocation.Count;
import io.karve.core.job.Size;
import io.karve.jobspec.value.Elapsed;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.Memory;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;

/** Phrases that the explanations share. */
final class Sentences {
    private Sentences() {}

    static String between(Instant from, Instant until) {
        return Elapsed.compact(until.isBefore(from) ? Duration.ZERO : Duration.between(from, until));
    }

    static String amount(Size size) {
        return amount(size.cpus(), size.memory(), size.gpus());
    }

    static String amount(int cpus, Memory memory, int gpus) {
        String cpuCount = Count.of(cpus, "CPU");
        return gpus == 0
                ? cpuCount + " and " + memory + " of memory"
                : cpuCount + ", " + memory + " of memory and " + Count.of(gpus, "GPU");
    }

    /** "job 7", "jobs 7, 8" or "jobs 7, 8, 9, 10, 11 and 4 more". */
    static String jobs(List<JobId> ids) {
        int shown = 5;
        return (ids.size() == 1 ? "job " : "jobs ")
                + ids.stream().limit(shown).map(JobId::toString).collect(Collectors.joining(", "))
                + (ids.size() > shown ? " and " + (ids.size() - shown) + " more" : "");
    }
}
