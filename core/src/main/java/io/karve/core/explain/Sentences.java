package io.karve.core.explain;

import io.karve.core.allocation.Count;
import io.karve.core.job.Size;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.Memory;
import io.karve.jobspec.value.TimeLimit;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Phrases that the explanations share. */
public final class Sentences {
    private Sentences() {}

    public static String between(Instant from, Instant until) {
        Duration time = Duration.between(from, until);
        return words(time.toHours() > 0 ? time.truncatedTo(ChronoUnit.MINUTES) : time);
    }

    public static String limit(TimeLimit limit) {
        return words(Duration.ofSeconds(limit.seconds()));
    }

    /** "1 h 30 min", since 1:30 could as well be minutes or a time of day. */
    private static String words(Duration time) {
        String words = Stream.of(
                        time.toDays() + " d",
                        time.toHoursPart() + " h",
                        time.toMinutesPart() + " min",
                        time.toSecondsPart() + " s")
                .filter(part -> !part.startsWith("0"))
                .collect(Collectors.joining(" "));
        return time.toSeconds() > 0 ? words : "a moment";
    }

    static String amount(Size size) {
        return amount(size.cpus(), size.memory(), size.gpus());
    }

    static String amount(int cpus, Memory memory, int gpus) {
        String cpuCount = cpus == 0 ? "no CPU" : Count.of(cpus, "CPU");
        String size = memory.equals(Memory.NONE) ? "no memory" : memory + " of memory";
        return gpus == 0 ? cpuCount + " and " + size : cpuCount + ", " + size + " and " + Count.of(gpus, "GPU");
    }

    /** "job 7", "jobs 7, 8" or "jobs 7, 8, 9, 10, 11 and 4 more". */
    static String jobs(List<JobId> ids) {
        int shown = 5;
        return (ids.size() == 1 ? "job " : "jobs ")
                + ids.stream().limit(shown).map(JobId::toString).collect(Collectors.joining(", "))
                + (ids.size() > shown ? " and " + (ids.size() - shown) + " more" : "");
    }
}
