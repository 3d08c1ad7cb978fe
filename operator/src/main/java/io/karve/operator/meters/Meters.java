package io.karve.operator.meters;

import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.core.metrics.Histogram;
import io.prometheus.metrics.model.snapshots.Unit;
import java.time.Duration;
import java.util.List;

/** One set for the process, in Prometheus' default registry. Times that begin something are from {@link System#nanoTime}. */
public final class Meters {
    private static final double[] SHORT = {0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10};

    private static final Histogram PASSES = histogram(
            "karve_scheduling_pass_seconds",
            "The time of one scheduling pass: a batch of events, and all that is decided from it.",
            SHORT);
    private static final Histogram WRITES = histogram(
            "karve_api_write_seconds",
            "The time of one write of a Karve resource: a create (POST), a status write (PUT) or a DELETE.",
            SHORT,
            "method");
    private static final Histogram WAITS = histogram(
            "karve_job_wait_seconds",
            "From a job's submission to its first start.",
            new double[] {1, 10, 60, 300, 900, 3600, 14_400, 43_200, 86_400, 259_200, 604_800},
            "partition");
    private static final Counter FAILED_WRITES =
            counter("karve_api_write_failures_total", "Writes that were refused or not answered.", "method");
    private static final Counter ENDS = counter(
            "karve_jobs_ended_total",
            "Jobs that have ended. The partition is empty for one that never started.",
            "partition",
            "phase");

    static {
        // A rate misses the first step of a series that did not begin at zero.
        List.of("POST", "PUT", "DELETE").forEach(FAILED_WRITES::initLabelValues);
    }

    private Meters() {}

    public static void pass(long began) {
        Tallies.current().cycle(System.nanoTime() - began);
        PASSES.observe(secondsSince(began));
    }

    public static void request(String method, long began, boolean answered) {
        if (method.equals("GET")) {
            return;
        }
        WRITES.labelValues(method).observe(secondsSince(began));
        if (!answered) {
            FAILED_WRITES.labelValues(method).inc();
        }
    }

    public static void started(String partition, Duration waited) {
        WAITS.labelValues(partition).observe(Unit.millisToSeconds(Math.max(0, waited.toMillis())));
    }

    public static void ended(String partition, String phase) {
        ENDS.labelValues(partition, phase).inc();
    }

    private static double secondsSince(long began) {
        return Unit.nanosToSeconds(System.nanoTime() - began);
    }

    private static Histogram histogram(String name, String help, double[] bounds, String... labels) {
        return Histogram.builder()
                .name(name)
                .help(help)
                .labelNames(labels)
                .classicOnly()
                .classicUpperBounds(bounds)
                .withoutExemplars()
                .register();
    }

    private static Counter counter(String name, String help, String... labels) {
        return Counter.builder()
                .name(name)
                .help(help)
                .labelNames(labels)
                .withoutExemplars()
                .register();
    }
}
