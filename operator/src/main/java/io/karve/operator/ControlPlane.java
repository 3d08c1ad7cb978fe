package io.karve.operator;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.api.config.Cloner;
import io.karve.crds.cluster.KarveCluster;
import io.karve.crds.job.KarveJob;
import io.karve.crds.node.KarveNode;
import io.karve.crds.partition.KarvePartition;
import io.karve.operator.https.AggregatedApi;
import io.karve.operator.reconcilers.ClusterReconciler;
import io.karve.operator.reconcilers.HostReconciler;
import io.karve.operator.reconcilers.JobReconciler;
import io.karve.operator.reconcilers.NodeReconciler;
import io.karve.operator.reconcilers.PartitionReconciler;
import io.karve.operator.reconcilers.PodReconciler;
import io.karve.operator.streams.AgentListener;
import io.karve.operator.streams.AgentTokens;
import io.karve.operator.streams.Registrar;
import io.karve.operator.tls.Authority;
import io.karve.operator.tls.FrontProxy;
import io.vertx.core.Vertx;
import java.io.Closeable;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One term of the operator: it watches, restores what is stored, and only then decides and opens its ports. */
final class ControlPlane implements Closeable {
    static final String SUPERSEDED = "another operator has taken over";

    /** Under the minute after which the client drops an idle connection, so the next start finds one open. */
    private static final Duration TERM_CHECK = Duration.ofSeconds(20);

    private final KubernetesClient client;
    private final Vertx vertx;
    private final Options options;
    private final Consumer<String> fail;
    private final Parts parts;
    private final Operator watches;
    private @Nullable AgentListener listener;
    private @Nullable AggregatedApi https;

    /** Calls {@code fail} when the process should end, so that a new one starts from what is stored. */
    ControlPlane(KubernetesClient client, Vertx vertx, Options options, Consumer<String> fail) {
        this.client = client;
        this.vertx = vertx;
        this.options = options;
        this.fail = fail;
        parts = new Parts(client, options, fail);
        watches = new Operator(settings -> settings.withKubernetesClient(client)
                .withCloseClientOnStop(false)
                .withConcurrentReconciliationThreads(1)
                .withResourceCloner(new NoCopies()));
        watches.register(new ClusterReconciler(parts.site.feed()));
        watches.register(new HostReconciler(parts.hosts.feed()));
        watches.register(new PodReconciler(parts.hosts.podFeed()));
        watches.register(new NodeReconciler(parts.nodes.feed()));
        watches.register(new PartitionReconciler(parts.partitions.feed()));
        watches.register(new JobReconciler(parts.jobs.feed()));
    }

    /** Nothing here changes a watched resource. */
    private static final class NoCopies implements Cloner {
        @Override
        public <R extends HasMetadata> R clone(R resource) {
            return resource;
        }
    }

    Operator watches() {
        return watches;
    }

    void start() throws IOException {
        var authority = Authority.open(client, options.namespace());
        authority.publish();
        // The watches come first so that no deletion is missed. They may start from a stale cache; the lists do not.
        watches.start();
        parts.loop.start(this::restore, parts::carryOut);
        var registrar = new Registrar(
                new AgentTokens(client, options.namespace()),
                authority,
                parts.api,
                parts.loop,
                parts.nodes,
                parts.gateway);
        listener = new AgentListener(options.agents(), authority.serverContext(), registrar);
        https = new AggregatedApi(vertx, options.gateway(), authority, FrontProxy.read(client), parts.gateway);
        checkTermLater();
    }

    private void restore() {
        parts.site.feed().restore(client.resources(KarveCluster.class).list());
        parts.hosts.feed().restore(client.nodes().list());
        parts.hosts.podFeed().restore(client.pods().inAnyNamespace().list());
        parts.nodes.feed().restore(client.resources(KarveNode.class).list());
        parts.nodes.restored();
        parts.partitions.feed().restore(client.resources(KarvePartition.class).list());
        parts.partitions.resolve();
        parts.jobs
                .feed()
                .restore(client.resources(KarveJob.class).inAnyNamespace().list());
        parts.jobs.restored(parts.counters);
    }

    private void checkTermLater() {
        var _ = parts.loop.after(
                TERM_CHECK,
                () -> Thread.ofVirtual().name("term-check").start(() -> {
                    try {
                        if (parts.counters.isSuperseded()) {
                            fail.accept(SUPERSEDED);
                        }
                    } catch (KubernetesClientException e) {
                        System.getLogger(ControlPlane.class.getName())
                                .log(Level.WARNING, "the API server does not answer: " + e.getMessage());
                    }
                    checkTermLater();
                }));
    }

    int agentPort() {
        return Objects.requireNonNull(listener).port();
    }

    int gatewayPort() {
        return Objects.requireNonNull(https).port();
    }

    @Override
    public void close() throws IOException {
        parts.close();
        if (https != null) {
            https.close();
        }
        if (listener != null) {
            listener.close();
        }
        watches.stop();
    }
}
