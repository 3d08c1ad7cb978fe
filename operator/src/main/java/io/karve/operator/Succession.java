package io.karve.operator;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.OperatorException;
import io.karve.operator.election.Election;
import io.karve.operator.election.Tenure;
import io.karve.operator.store.Counters;
import io.vertx.core.Vertx;
import java.io.Closeable;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A replica's life: it stands by while another leads, and then leads for one term. */
final class Succession implements Closeable {
    private static final System.Logger LOG = System.getLogger(Succession.class.getName());
    private static final Duration LOOK_EVERY = Duration.ofMillis(200);
    private static final int TRIES_AT_START = 5;
    private static final int TRIES_TO_RESTORE = 10;
    private static final Duration LONGEST_START = Duration.ofMinutes(10);

    private final KubernetesClient client;
    private final Vertx vertx;
    private final Options options;
    private final Consumer<String> fail;
    private final Election election;
    private @Nullable Standby standby;
    private @Nullable Tenure tenure;
    private volatile @Nullable ControlPlane plane;
    private volatile boolean closed;

    /** Calls {@code fail} when the process should end, so that a new one starts from what is stored. */
    Succession(KubernetesClient client, Vertx vertx, Options options, Consumer<String> fail) {
        this.client = client;
        this.vertx = vertx;
        this.options = options;
        this.fail = fail;
        election = new Election(
                client,
                options.namespace(),
                new Election.Candidate(options.self(), options.replicas() == 1, System::nanoTime),
                new Counters(client, options.namespace())::nextTerm);
    }

    /** Returns once the ports serve: as the leader's, or by passing connections on. */
    void start() throws IOException {
        if (!look()) {
            standby = new Standby(options);
            Thread.ofPlatform().name("karve-standby").daemon().start(this::standBy);
            Thread.ofPlatform()
                    .name("karve-rehearsal")
                    .daemon()
                    .start(() -> new Rehearsal(client).takeover(options.database()));
        }
    }

    /** Present while this replica leads. */
    Optional<ControlPlane> plane() {
        return Optional.ofNullable(plane);
    }

    private void standBy() {
        try {
            while (!closed && !look()) {
                LockSupport.parkNanos(LOOK_EVERY.toNanos());
            }
        } catch (IOException | RuntimeException e) {
            LOG.log(Level.ERROR, "taking over", e);
            fail.accept("this replica could not take over: " + e);
        }
    }

    /** Whether this replica now leads. */
    private synchronized boolean look() throws IOException {
        if (closed) {
            return false;
        }
        try {
            tenure = stand(standby == null ? TRIES_AT_START : 1).orElse(null);
        } catch (KubernetesClientException e) {
            if (standby == null) {
                throw e;
            }
            LOG.log(Level.DEBUG, "the Lease cannot be reached", e);
        }
        if (standby != null) {
            standby.passTo(election.leader().orElse(null));
        }
        if (tenure != null) {
            lead(tenure);
        }
        return tenure != null;
    }

    /** A JVM's first TLS handshake can outlast a request's timeout on a starved CPU, and a new process would be as slow. */
    private Optional<Tenure> stand(int tries) {
        try {
            return election.stand(fail);
        } catch (KubernetesClientException e) {
            if (tries == 1 || e.getStatus() != null) {
                throw e;
            }
            LOG.log(Level.WARNING, "no answer from the API server; trying again: " + e.getCause());
            return stand(tries - 1);
        }
    }

    private void lead(Tenure won) throws IOException {
        won.keepRenewing();
        ControlPlane leader = restore(won);
        if (standby != null) {
            standby.stopListening();
        }
        leader.open(vertx);
        if (standby != null) {
            standby.passTo(options.self());
        }
        LOG.log(Level.INFO, "leading in term " + won.term());
    }

    /**
     * An API server that has just started may close a connection on the first request for a kind. The client repeats no
     * such request, and a watch that fails as it starts stays stopped.
     */
    private ControlPlane restore(Tenure won) {
        // A reply that stalls half way has no timeout, and the Lease would be renewed for ever.
        var restored = new CompletableFuture<Boolean>();
        var _ = restored.orTimeout(LONGEST_START.toSeconds(), TimeUnit.SECONDS).exceptionally(_ -> {
            fail.accept("what is stored could not be read in " + LONGEST_START.toMinutes() + " minutes");
            return false;
        });
        try {
            for (int tries = 1; ; tries++) {
                ControlPlane leader = null;
                try {
                    leader = new ControlPlane(client, options, won, fail);
                    leader.restore();
                    plane = leader;
                    return leader;
                } catch (KubernetesClientException | OperatorException | CompletionException e) {
                    if (leader != null) {
                        leader.close();
                    }
                    if (tries == TRIES_TO_RESTORE || closed || !won.holds()) {
                        throw e;
                    }
                    LOG.log(Level.WARNING, "what is stored could not be read; trying again: " + e);
                    LockSupport.parkNanos(LOOK_EVERY.toNanos() * tries);
                }
            }
        } finally {
            restored.complete(true);
        }
    }

    /** The Lease goes once the ports are shut, and before the slow part of stopping. */
    @Override
    public void close() throws IOException {
        closed = true;
        synchronized (this) {
            try (var leader = plane;
                    var _ = election;
                    var _ = tenure;
                    var _ = standby) {
                if (leader != null) {
                    leader.shut();
                }
            }
        }
    }
}
