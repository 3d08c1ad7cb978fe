package io.karve.core.limits;

import io.karve.core.job.HetPart;
import io.karve.core.job.Size;
import io.karve.core.site.Measure;
import io.karve.jobspec.value.TimeLimit;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * What one job, or several, count for.
 *
 * @param byPartition only of a heterogeneous job: what it counts for in each of its partitions
 */
record Amount(
        long running,
        long submitted,
        long cores,
        long gpus,
        long nodes,
        long seconds,
        Map<String, Amount> byPartition) {
    static final Amount NONE = submitted(0);

    Amount(long running, long submitted, long cores, long gpus, long nodes, long seconds) {
        this(running, submitted, cores, gpus, nodes, seconds, Map.of());
    }

    static Amount submitted(long jobs) {
        return new Amount(0, jobs, 0, 0, 0, 0);
    }

    /** With no time limit it is more than any limit but an unlimited one. */
    static Amount running(Size size, TimeLimit time) {
        return new Amount(
                1, 1, size.cpus(), size.gpus(), size.nodes(), time.isUnlimited() ? Long.MAX_VALUE : time.seconds());
    }

    /** The same, of which each of these parts of a job counts in its own partition. */
    Amount split(List<HetPart> parts) {
        if (parts.isEmpty()) {
            return this;
        }
        return new Amount(
                running,
                submitted,
                cores,
                gpus,
                nodes,
                seconds,
                HetPart.byPartition(parts).stream()
                        .collect(Collectors.toMap(
                                HetPart::partition,
                                part -> new Amount(
                                        running,
                                        submitted,
                                        part.size().cpus(),
                                        part.size().gpus(),
                                        part.size().nodes(),
                                        seconds))));
    }

    Amount in(Circle circle) {
        return circle.holder().kind() == Holder.Kind.PARTITION
                ? byPartition.getOrDefault(circle.holder().name(), this)
                : this;
    }

    long of(Limit limit) {
        return in(limit.circle()).of(limit.measure());
    }

    long of(Measure measure) {
        return switch (measure) {
            case RUNNING_JOBS -> running;
            case SUBMITTED_JOBS -> submitted;
            case CORES -> cores;
            case GPUS -> gpus;
            case NODES -> nodes;
            case SECONDS -> seconds;
        };
    }

    /** Times do not add up. */
    Amount plus(Amount other, int sign) {
        return new Amount(
                running + sign * other.running,
                submitted + sign * other.submitted,
                cores + sign * other.cores,
                gpus + sign * other.gpus,
                nodes + sign * other.nodes,
                0);
    }

    boolean isEndless() {
        return seconds == Long.MAX_VALUE;
    }

    /** If it runs to its limit. One with none can only have started before there was a budget, and is charged at its end. */
    Hours atMost() {
        return isEndless() ? Hours.NOTHING : new Hours(cores * seconds, gpus * seconds);
    }
}
