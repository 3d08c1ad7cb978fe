package io.karve.core.profiles;

import io.karve.core.job.Meter;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * How an application uses what it holds. Each figure is of the jobs for which it was measured, weighed by their length,
 * and is absent if there are none.
 *
 * @param cpuBusy a share of its CPUs, as the next two are of its GPUs and of its memory at the peak
 * @param peakMemory the most of any job on one node, in bytes
 * @param network bytes a second for each node, in both directions, as is the disk's
 */
public record Footprint(
        @Nullable Double cpuBusy,
        @Nullable Double gpuBusy,
        @Nullable Double memoryUsed,
        @Nullable Long peakMemory,
        @Nullable Double network,
        @Nullable Double disk) {

    public static Footprint of(List<PastJob> jobs) {
        return new Footprint(
                ratio(jobs, PastJob::busyCpus, job -> job.size().cpus()),
                ratio(jobs, PastJob::busyGpus, job -> job.size().gpus()),
                ratio(jobs, job -> job.peakMemory().map(Long::doubleValue), PastJob::memoryPerNode),
                jobs.stream()
                        .flatMap(job -> job.peakMemory().stream())
                        .max(Long::compare)
                        .orElse(null),
                ratio(
                        jobs,
                        job -> job.traffic(
                                Meter.NETWORK_RECEIVED,
                                Meter.NETWORK_SENT,
                                Meter.INFINIBAND_RECEIVED,
                                Meter.INFINIBAND_SENT),
                        job -> job.size().nodes()),
                ratio(
                        jobs,
                        job -> job.traffic(Meter.DISK_READ, Meter.DISK_WRITTEN),
                        job -> job.size().nodes()));
    }

    private static @Nullable Double ratio(
            List<PastJob> jobs, Function<PastJob, Optional<Double>> used, ToLongFunction<PastJob> held) {
        double part = 0;
        double whole = 0;
        for (PastJob job : jobs) {
            Optional<Double> figure = used.apply(job);
            if (figure.isPresent()) {
                part += figure.get() * job.seconds();
                whole += (double) held.applyAsLong(job) * job.seconds();
            }
        }
        return whole == 0 ? null : part / whole;
    }
}
