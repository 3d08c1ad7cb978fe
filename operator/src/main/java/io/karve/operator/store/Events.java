package io.karve.operator.store;

import io.fabric8.kubernetes.api.model.EventBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.karve.jobspec.value.Controls;
import io.karve.operator.election.Tenure;
import java.lang.System.Logger.Level;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Kubernetes Events, one at a time behind the real work, and dropped when they pile up. */
public final class Events implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(Events.class.getName());
    private static final int BACKLOG = 1000;

    private final KubernetesClient client;
    private final Tenure tenure;
    private final ExecutorService sender = new ThreadPoolExecutor(
            1,
            1,
            0,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(BACKLOG),
            Thread.ofVirtual().name("events").factory(),
            new ThreadPoolExecutor.DiscardPolicy());

    public Events(KubernetesClient client, Tenure tenure) {
        this.client = client;
        this.tenure = tenure;
    }

    public void post(Ref about, boolean warning, String reason, String message) {
        String now = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
        sender.execute(() -> {
            var event = new EventBuilder()
                    .withNewMetadata()
                    .withNamespace(about.namespace())
                    .withName("karve-" + UUID.randomUUID())
                    .endMetadata()
                    .withNewInvolvedObject()
                    .withApiVersion(about.apiVersion())
                    .withKind(about.kind())
                    .withNamespace(about.namespace())
                    .withName(about.name())
                    .withUid(about.uid())
                    .endInvolvedObject()
                    .withType(warning ? "Warning" : "Normal")
                    .withReason(reason)
                    .withMessage(Controls.masked(message))
                    .withNewSource()
                    .withComponent("karve-operator")
                    .endSource()
                    .withFirstTimestamp(now)
                    .withLastTimestamp(now)
                    .withCount(1)
                    .build();
            try {
                tenure.require();
                client.resource(event).create();
            } catch (KubernetesClientException e) {
                LOG.log(Level.DEBUG, "dropped an Event for " + about.key(), e);
            }
        });
    }

    @Override
    public void close() {
        sender.shutdownNow();
    }
}
