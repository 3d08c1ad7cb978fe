package io.karve.operator.election;

import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.vertx.VertxHttpClientFactory;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.Socket;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** One replica's view of the Lease. It measures the holder's silence on its own clock, so no two clocks need agree. */
public final class Election implements AutoCloseable {
    private static final int KNOCK_MILLIS = 500;

    /**
     * The replica that stands.
     *
     * @param alone whether it is meant to be the only one
     * @param nanos a clock like {@link System#nanoTime}
     */
    public record Candidate(Replica self, boolean alone, LongSupplier nanos) {}

    private final KubernetesClient ownClient;
    private final Seat seat;
    private final Candidate candidate;
    private final LongSupplier nextTerm;
    private String seenVersion = "";
    private long seenAt;
    private @Nullable Replica leader;

    public Election(KubernetesClient client, String namespace, Candidate candidate, LongSupplier nextTerm) {
        // A client parses its lists on its event loops, and a long queue would keep the renewals waiting.
        ownClient = new KubernetesClientBuilder()
                .withConfig(client.getConfiguration())
                .withKubernetesSerialization(client.getKubernetesSerialization())
                .withHttpClientFactory(new VertxHttpClientFactory())
                .build();
        seat = new Seat(ownClient, namespace);
        this.candidate = candidate;
        this.nextTerm = nextTerm;
    }

    /** Looks at the Lease once, and takes it if it is free. The tenure calls {@code lost} if it ends against its will. */
    public Optional<Tenure> stand(Consumer<String> lost) {
        Lease lease = seat.read().orElse(null);
        leader = lease == null ? null : livingHolder(lease).orElse(null);
        if (leader != null) {
            return Optional.empty();
        }
        // Taken between the read and the write of the Lease, so it is higher than that of every earlier holder.
        long term = nextTerm.getAsLong();
        long asked = candidate.nanos().getAsLong();
        try {
            Beat found = seat.take(lease, new Seat.Holder(candidate.self(), term));
            return Optional.of(new Tenure(seat.impatient(), candidate, term, found, asked, lost));
        } catch (KubernetesClientException e) {
            if (e.getCode() == HttpURLConnection.HTTP_CONFLICT) {
                return Optional.empty();
            }
            throw e;
        }
    }

    /** The other replica that led at the last look. */
    public Optional<Replica> leader() {
        return Optional.ofNullable(leader);
    }

    /** After its tenure, if it won one. */
    @Override
    public void close() {
        ownClient.close();
    }

    private Optional<Replica> livingHolder(Lease lease) {
        long now = candidate.nanos().getAsLong();
        boolean firstLook = seenVersion.isEmpty();
        if (!lease.getMetadata().getResourceVersion().equals(seenVersion)) {
            seenVersion = lease.getMetadata().getResourceVersion();
            seenAt = now;
        }
        return Seat.holder(lease)
                .map(Seat.Holder::replica)
                .filter(_ -> now - seenAt < Seat.LEASE.toNanos())
                .filter(holder -> !isEarlierSelf(holder))
                .filter(holder -> !(firstLook && candidate.alone()) || answers(holder));
    }

    /** A restarted container keeps its pod's name, and an address is given again only when its pod is gone. */
    private boolean isEarlierSelf(Replica holder) {
        Replica self = candidate.self();
        return holder.name().equals(self.name()) || holder.agents().equals(self.agents());
    }

    /** A lone replica follows a pod that is gone, unless a rollout overlaps the two. */
    private static boolean answers(Replica holder) {
        try (var socket = new Socket(Proxy.NO_PROXY)) {
            socket.connect(holder.agents(), KNOCK_MILLIS);
            return true;
        } catch (IOException e) {
            return false;
        }
    }
}
