package io.karve.operator;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.api.config.Cloner;
import io.karve.crds.account.KarveAccount;
import io.karve.crds.account.KarveQos;
import io.karve.crds.cluster.KarveCluster;
import io.karve.crds.cron.KarveCronJob;
import io.karve.crds.job.KarveJob;
import io.karve.crds.node.KarveNode;
import io.karve.crds.partition.KarvePartition;
import io.karve.crds.reservation.KarveReservation;
import io.karve.operator.election.Tenure;
import io.karve.operator.https.AggregatedApi;
import io.karve.operator.images.PullSecrets;
import io.karve.operator.portal.Portal;
import io.karve.operator.reconcilers.AccountReconciler;
import io.karve.operator.reconcilers.ClusterReconciler;
import io.karve.operator.reconcilers.CronJobReconciler;
import io.karve.operator.reconcilers.LeanWatch;
import io.karve.operator.reconcilers.PartitionReconciler;
import io.karve.operator.reconcilers.QosReconciler;
import io.karve.operator.reconcilers.ReservationReconciler;
import io.karve.operator.site.Hosts;
import io.karve.operator.streams.AgentListener;
import io.karve.operator.streams.AgentTokens;
import io.karve.operator.streams.Registrar;
import io.karve.operator.tls.Authority;
import io.karve.operator.tls.FrontProxyWatch;
import io.vertx.core.Vertx;
import java.io.Closeable;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One term of the operator: it watches, restores what is stored, and only then decides and opens its ports. */
final class ControlPlane implements Closeable {
    private static final Duration CERTIFICATE_CHECK = Duration.ofMinutes(1);

    private final KubernetesClient client;
    private final Options options;
    private final Tenure tenure;
    private final Authority authority;
    private final FrontProxyWatch frontProxy;
    private final Parts parts;
    private final Operator watches;
    private final LeanWatch<Node> hosts;
    private final LeanWatch<Pod> pods;
    private final LeanWatch<KarveNode> nodes;
    private final LeanWatch<KarveJob> jobs;
    private final Consumer<String> fail;
    /** Until then a watch that fails makes the start fail, which is tried again. */
    private volatile boolean watching;

    private @Nullable AgentListener listener;
    private @Nullable AggregatedApi https;
    private @Nullable Portal portal;

    ControlPlane(KubernetesClient client, Options options, Tenure tenure, Consumer<String> fail) {
        this.client = client;
        this.options = options;
        this.tenure = tenure;
        this.fail = fail;
        // An event of a kind that the client does not know is read into maps first, and then read again.
        client.getKubernetesSerialization().registerKubernetesResource(KarveJob.class);
        authority = Authority.open(client, options.namespace(), InstantSource.system());
        frontProxy = new FrontProxyWatch(client);
        parts = new Parts(client, options, tenure, fail);
        watches = new Operator(settings -> settings.withKubernetesClient(client)
                .withCloseClientOnStop(false)
                .withConcurrentReconciliationThreads(1)
                .withInformerStoppedHandler((informer, fault) -> {
                    if (fault != null && watching) {
                        fail.accept(
                                "the watch of " + informer.getApiTypeClass().getSimpleName() + " has ended: " + fault);
                    }
                })
                .withResourceCloner(new NoCopies()));
        watches.register(new ClusterReconciler(parts.site.feed()));
        watches.register(new PartitionReconciler(parts.partitions.feed()));
        watches.register(new AccountReconciler(parts.accounts.accountFeed()));
        watches.register(new QosReconciler(parts.accounts.qosFeed()));
        watches.register(new ReservationReconciler(parts.reservations.feed()));
        watches.register(new CronJobReconciler(parts.cronJobs.feed()));
        hosts = new LeanWatch<>(client.nodes(), parts.hosts.feed(), Node::new, Hosts::trim, (_, _) -> true);
        pods = new LeanWatch<>(
                client.pods().inAnyNamespace(), parts.hosts.podFeed(), Pod::new, Hosts::trim, (_, _) -> true);
        nodes = new LeanWatch<>(
                client.resources(KarveNode.class), parts.nodes.feed(), KarveNode::new, _ -> {}, (_, _) -> true);
        jobs = new LeanWatch<>(
                client.resources(KarveJob.class).inAnyNamespace(),
                parts.jobs.feed(),
                KarveJob::new,
                _ -> {},
                parts.jobs.feed()::isNews);
    }

    /** Nothing here changes a watched resource. */
    private static final class NoCopies implements Cloner {
        @Override
        public <R extends HasMetadata> R clone(R resource) {
            return resource;
        }
    }

    void restore() {
        tenure.require();
        parts.pause.askAccounting();
        var listed = CompletableFuture.allOf(jobs.start(fail), pods.start(fail), hosts.start(fail), nodes.start(fail));
        authority.maintain();
        maintainCertificatesLater();
        // The watches come first so that no deletion is missed. They may start from a stale cache; the lists do not.
        watches.start();
        watching = true;
        listed.join();
        parts.loop.start(this::load, parts::carryOut);
        parts.pause.awaitAudit();
    }

    void open(Vertx vertx) throws IOException {
        var registrar = new Registrar(
                new AgentTokens(client, options.namespace()),
                authority,
                parts.api,
                parts.loop,
                parts.nodes,
                parts.gateway,
                parts.steps,
                parts.samples,
                parts.table,
                new PullSecrets(client, options.namespace(), options.jobsNamespace()),
                tenure.term());
        listener = new AgentListener(options.agents(), authority.serverContext(), registrar);
        https = new AggregatedApi(vertx, options.gateway(), authority, frontProxy, parts.gateway, parts.steps);
        if (options.portal() != null) {
            portal = new Portal(vertx, options.dashboard(), options.portal(), authority::secretFor, parts.gateway);
        }
    }

    private void load() {
        parts.site.feed().restore(client.resources(KarveCluster.class).list());
        hosts.restore();
        pods.restore();
        nodes.restore();
        parts.nodes.restored();
        parts.partitions.feed().restore(client.resources(KarvePartition.class).list());
        parts.reservations
                .feed()
                .restore(client.resources(KarveReservation.class).list());
        parts.partitions.resolve();
        parts.accounts
                .accountFeed()
                .restore(client.resources(KarveAccount.class).list());
        parts.accounts.qosFeed().restore(client.resources(KarveQos.class).list());
        parts.accounts.resolve();
        parts.cronJobs
                .feed()
                .restore(client.resources(KarveCronJob.class).inAnyNamespace().list());
        parts.sweeps.load();
        jobs.restore();
        parts.jobs.restored(parts.counters);
        parts.pause.restored();
    }

    private void maintainCertificatesLater() {
        var _ = parts.loop.after(
                CERTIFICATE_CHECK,
                () -> Thread.ofVirtual().name("certificates").start(() -> {
                    try {
                        tenure.require();
                        authority.maintain();
                    } catch (RuntimeException e) {
                        System.getLogger(ControlPlane.class.getName())
                                .log(Level.WARNING, "the certificates could not be checked: " + e.getMessage());
                    }
                    maintainCertificatesLater();
                }));
    }

    int agentPort() {
        return Objects.requireNonNull(listener).port();
    }

    int gatewayPort() {
        return Objects.requireNonNull(https).port();
    }

    /** Stops deciding and serving. */
    void shut() throws IOException {
        parts.stop();
        if (portal != null) {
            portal.close();
        }
        if (https != null) {
            https.close();
        }
        if (listener != null) {
            listener.close();
        }
    }

    @Override
    public void close() {
        parts.close();
        frontProxy.close();
        watches.stop();
        Stream.of(hosts, pods, nodes, jobs).forEach(LeanWatch::close);
    }
}
