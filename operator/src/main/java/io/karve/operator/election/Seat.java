package io.karve.operator.election;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.api.model.coordination.v1.LeaseBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.RequestConfigBuilder;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The Lease. Each write is conditional on the version that was read. Its times are for people; nothing reads them. */
final class Seat {
    /** How long a standby must see the Lease unchanged before it takes it. */
    static final Duration LEASE = Duration.ofSeconds(10);

    private static final int TIMEOUT_MILLIS = 3000;
    private static final String NAME = "karve-leader";
    private static final String TERM = "karve.io/term";
    private static final String RENEWALS = "karve.io/renewals";
    private static final String HOST = "karve.io/host";
    private static final String GATEWAY_PORT = "karve.io/gateway-port";
    private static final String AGENT_PORT = "karve.io/agent-port";
    private static final String DASHBOARD_PORT = "karve.io/dashboard-port";

    record Holder(Replica replica, long term) {}

    private final KubernetesClient client;
    private final String namespace;

    Seat(KubernetesClient client, String namespace) {
        this.client = client;
        this.namespace = namespace;
    }

    /** For renewals, where a request that hangs must leave time for another. */
    Seat impatient() {
        var requests = new RequestConfigBuilder(client.getConfiguration().getRequestConfig())
                .withRequestTimeout(TIMEOUT_MILLIS)
                .withRequestRetryBackoffLimit(1)
                .build();
        return new Seat(client.newClient(requests).adapt(KubernetesClient.class), namespace);
    }

    Optional<Lease> read() {
        return Optional.ofNullable(
                client.leases().inNamespace(namespace).withName(NAME).get());
    }

    static Optional<Holder> holder(Lease lease) {
        Map<String, String> notes = lease.getMetadata().getAnnotations();
        Function<String, String> note = key -> notes.getOrDefault(key, "0");
        return Optional.ofNullable(lease.getSpec())
                .map(spec -> spec.getHolderIdentity())
                .filter(name -> !name.isEmpty())
                .map(name -> new Holder(
                        new Replica(
                                name,
                                note.apply(HOST),
                                Integer.parseInt(note.apply(GATEWAY_PORT)),
                                Integer.parseInt(note.apply(AGENT_PORT)),
                                Integer.parseInt(note.apply(DASHBOARD_PORT))),
                        Long.parseLong(note.apply(TERM))));
    }

    static Beat beat(Lease lease) {
        ObjectMeta metadata = lease.getMetadata();
        return new Beat(
                metadata.getUid(), Long.parseLong(metadata.getAnnotations().getOrDefault(RENEWALS, "0")));
    }

    Beat take(@Nullable Lease read, Holder holder) {
        Replica replica = holder.replica();
        var lease = client.resource((read == null ? new LeaseBuilder() : read.edit())
                .editOrNewMetadata()
                .withNamespace(namespace)
                .withName(NAME)
                .addToAnnotations(Map.of(
                        TERM,
                        Long.toString(holder.term()),
                        HOST,
                        replica.host(),
                        GATEWAY_PORT,
                        Integer.toString(replica.gatewayPort()),
                        AGENT_PORT,
                        Integer.toString(replica.agentPort()),
                        DASHBOARD_PORT,
                        Integer.toString(replica.dashboardPort())))
                .endMetadata()
                .withNewSpec()
                .withHolderIdentity(replica.name())
                .withLeaseDurationSeconds((int) LEASE.toSeconds())
                .withAcquireTime(now())
                .withRenewTime(now())
                .endSpec()
                .build());
        return beat(read == null ? lease.create() : lease.update());
    }

    Beat renew(Lease read) {
        return beat(client.resource(read.edit()
                        .editMetadata()
                        .addToAnnotations(RENEWALS, Long.toString(beat(read).count() + 1))
                        .endMetadata()
                        .editSpec()
                        .withRenewTime(now())
                        .endSpec()
                        .build())
                .update());
    }

    void release(Lease read) {
        client.resource(read.edit()
                        .editSpec()
                        .withHolderIdentity(null)
                        .endSpec()
                        .build())
                .update();
    }

    private static ZonedDateTime now() {
        return ZonedDateTime.now(ZoneOffset.UTC);
    }
}
