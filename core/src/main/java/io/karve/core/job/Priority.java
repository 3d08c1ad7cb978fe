package io.karve.core.job;

import java.util.Map;

/**
 * A job's priority in one partition, part by part.
 *
 * @param points each factor times its weight
 */
public record Priority(String partition, Map<Factor, Double> factors, Map<Factor, Long> points, long nice) {
    public enum Factor {
        /** Minutes since submission. Its weight is at least 1, and it alone has no bound, so nobody starves. */
        AGE,
        /** From 0 to 1. */
        FAIR_SHARE,
        /** The job's part of its partition's CPUs, from 0 to 1. */
        SIZE,
        /** From 1 for a job that is predicted to be short and small, to 0 for a long and wide one. */
        RUN_TIME,
        /** The partition's priority. */
        PARTITION,
        /** The QOS's priority. */
        QOS
    }

    /** Keeps the number shown above zero, which means held, for any usual nice. */
    public static final long BASE = 10_000;

    /** As in Slurm. */
    public static final long MOST = 0xFFFF_FFFFL;

    /** As it is shown. The queue's order has no rounding and no bounds. */
    public long total() {
        return total(points.values().stream().mapToLong(Long::longValue).sum(), nice);
    }

    public static long total(long points, long nice) {
        return Math.clamp(BASE - nice + points, 1, MOST);
    }
}
