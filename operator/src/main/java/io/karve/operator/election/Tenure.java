package io.karve.operator.election;

import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** One term as leader. Whatever starts or writes anything asks here first, which costs a look at the clock. */
public final class Tenure implements AutoCloseable {
    public static final String SUPERSEDED = "another operator has taken over";

    public static final String RESTORED = "etcd has gone back to an earlier state";

    private static final System.Logger LOG = System.getLogger(Tenure.class.getName());
    private static final Duration RENEW_EVERY = Duration.ofSeconds(2);
    /** From before a renewal was sent. The rest of the lease is for requests that are under way. */
    private static final Duration SURE_FOR = Seat.LEASE.minusSeconds(2);

    private final Seat seat;
    private final Election.Candidate candidate;
    private final long term;
    private final Consumer<String> lost;
    private final AtomicBoolean over = new AtomicBoolean();
    private final Beat found;
    private volatile Beat beat;
    private volatile long renewedAt;

    Tenure(Seat seat, Election.Candidate candidate, long term, Beat found, long renewedAt, Consumer<String> lost) {
        this.found = found;
        beat = found;
        this.seat = seat;
        this.candidate = candidate;
        this.term = term;
        this.renewedAt = renewedAt;
        this.lost = lost;
    }

    public long term() {
        return term;
    }

    /** As the Lease was taken. */
    public Beat found() {
        return found;
    }

    /** The latest that is known to be stored. */
    public Beat beat() {
        return beat;
    }

    /** On a thread of its own, which a busy operator's virtual threads cannot keep waiting. */
    public void keepRenewing() {
        Thread.ofPlatform().name("karve-lease").daemon().start(() -> {
            while (!over.get()) {
                LockSupport.parkNanos(RENEW_EVERY.toNanos());
                renew();
            }
        });
    }

    /** After a pause that may have cost the Lease, this waits for the API server's word. */
    public boolean holds() {
        if (isInDoubt()) {
            synchronized (this) {
                while (isInDoubt()) {
                    renew();
                }
            }
        }
        return !over.get();
    }

    /** Fails as a request to the API server would, unless the tenure holds. */
    public void require() {
        if (!holds()) {
            throw new KubernetesClientException("this operator no longer leads");
        }
    }

    /** As {@link #require}, but asks the API server however recent the last renewal is. */
    public void verify() {
        if (ownLease().isEmpty()) {
            lose(SUPERSEDED);
        }
        require();
    }

    private boolean isInDoubt() {
        return !over.get() && now() - renewedAt >= SURE_FOR.toNanos();
    }

    private synchronized void renew() {
        if (over.get()) {
            return;
        }
        long asked = now();
        try {
            ownLease().ifPresentOrElse(lease -> beat = seat.renew(lease), () -> lose(SUPERSEDED));
            renewedAt = asked;
        } catch (RuntimeException e) {
            if (candidate.alone()) {
                // Nobody waits to take over, and squeue can be answered while the API server is away.
                renewedAt = now();
            } else if (isInDoubt()) {
                lose("the Lease could not be renewed in time: " + Objects.requireNonNullElse(e.getCause(), e));
            }
        }
    }

    /** After a restore of etcd the watches would wait for versions that have gone, so the tenure ends here. */
    private Optional<Lease> ownLease() {
        Beat stored = beat;
        Optional<Lease> read = seat.read();
        if (read.filter(lease -> stored.isAfter(Seat.beat(lease))).isPresent()) {
            lose(RESTORED);
            return Optional.empty();
        }
        return read.filter(lease ->
                Seat.holder(lease).filter(holder -> holder.term() == term).isPresent());
    }

    private long now() {
        return candidate.nanos().getAsLong();
    }

    private void lose(String why) {
        if (!over.getAndSet(true)) {
            lost.accept(why);
        }
    }

    /** Ends the tenure, and frees the Lease so that a standby need not wait for it. */
    @Override
    public synchronized void close() {
        if (!over.getAndSet(true)) {
            try {
                ownLease().ifPresent(seat::release);
            } catch (KubernetesClientException e) {
                LOG.log(Level.WARNING, "the Lease could not be released, and will run out: " + e.getMessage());
            }
        }
    }
}
