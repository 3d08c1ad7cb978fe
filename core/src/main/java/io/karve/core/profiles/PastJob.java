package io.karve.core.profiles;

import io.karve.core.job.Meter;
import io.karve.core.job.Phase;
import io.karve.core.job.Size;
import io.karve.core.job.Usage;
import io.karve.jobspec.value.TimeLimit;
import java.util.Optional;
import java.util.stream.Stream;

/** An attempt that ran and has ended. The size is of all its nodes. */
public record PastJob(Phase phase, long seconds, Size size, TimeLimit limit, Usage usage) {
    /** How many CPUs it kept busy on average. */
    public Optional<Double> busyCpus() {
        return usage.cpuMicros().map(micros -> micros / 1e6 / seconds);
    }

    public Optional<Double> busyGpus() {
        return usage.total(Meter.GPU_PERCENT).filter(_ -> size.gpus() > 0).map(percent -> percent / 100.0);
    }

    /** On its fullest node, in bytes. */
    public Optional<Long> peakMemory() {
        return usage.of(Meter.PEAK_MEMORY).map(Usage.Figure::most);
    }

    long memoryPerNode() {
        return size.memory().bytes() / size.nodes();
    }

    /** Bytes a second, by those of the meters that were read. */
    public Optional<Double> traffic(Meter... meters) {
        return Stream.of(meters)
                .flatMap(meter -> usage.total(meter).stream())
                .reduce(Long::sum)
                .map(bytes -> (double) bytes / seconds);
    }
}
