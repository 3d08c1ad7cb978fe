package io.karve.operator.monitoring;

import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.vertx.ext.web.Router;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.time.Instant;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Liveness;

/** Adds the loop's liveness and the metrics to what Quarkus serves. */
@Liveness
@Singleton
final class HealthPort implements HealthCheck {
    @Override
    public HealthCheckResponse call() {
        return HealthCheckResponse.named("scheduling thread")
                .status(!Vitals.isStuck(Instant.now()))
                .build();
    }

    void addMetrics(@Observes Router router) {
        router.get("/q/metrics").blockingHandler(request -> {
            try {
                request.response()
                        .putHeader("Content-Type", PrometheusTextFormatWriter.CONTENT_TYPE)
                        .end(Vitals.scrape());
            } catch (IOException e) {
                request.fail(e);
            }
        });
    }
}
