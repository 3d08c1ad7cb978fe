package io.karve.operator.monitoring;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.karve.operator.loop.Loop;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The loop of this process, for the health port, which is open whether or not there is one. */
public final class Vitals implements AutoCloseable {
    private static final Duration STUCK = Duration.ofMinutes(1);
    private static final AtomicReference<@Nullable Vitals> LEADING = new AtomicReference<>();

    private final Loop loop;
    private final Census census;
    private final Pulse pulse;

    /** Counts from the loop's first task, so that a long restore is not taken for a stuck loop. */
    public Vitals(Loop loop, Census census) {
        this.loop = loop;
        this.census = census;
        pulse = new Pulse(loop);
        loop.execute(() -> LEADING.set(this));
    }

    public static boolean isStuck(Instant now) {
        Vitals vitals = LEADING.get();
        return vitals != null && vitals.pulse.silence(now).compareTo(STUCK) > 0;
    }

    /** In Prometheus' text format. Blocks. */
    public static String scrape() throws IOException {
        Vitals vitals = LEADING.get();
        var metrics = new ArrayList<MetricSnapshot>();
        metrics.add(Census.gauge("karve_leader", "1 on the replica that schedules, else 0.", vitals == null ? 0 : 1));
        if (vitals != null) {
            metrics.addAll(vitals.loop.ask(vitals.census::take));
            metrics.addAll(vitals.census.countWaste());
        }
        PrometheusRegistry.defaultRegistry.scrape().forEach(metrics::add);
        var text = new ByteArrayOutputStream();
        PrometheusTextFormatWriter.create().write(text, new MetricSnapshots(metrics));
        return text.toString(UTF_8);
    }

    @Override
    public void close() {
        LEADING.compareAndSet(this, null);
    }
}
