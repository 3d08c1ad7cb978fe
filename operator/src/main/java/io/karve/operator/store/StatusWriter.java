package io.karve.operator.store;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.karve.operator.election.Tenure;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Writes statuses in the background: concurrently across resources, one at a time and the newest only within one. */
public final class StatusWriter implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(StatusWriter.class.getName());
    private static final int CONCURRENT_WRITES = 64;
    private static final int CONCURRENT_LATE_WRITES = 2;
    private static final Duration FIRST_PAUSE = Duration.ofMillis(50);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(2);

    private final ResourceApi api;
    private final Tenure tenure;
    private final Semaphore writes = new Semaphore(CONCURRENT_WRITES, true);

    /** Of the writes that nobody waits for. So few at once leave the API server free for the others. */
    private final ExecutorService backlog = Executors.newFixedThreadPool(
            CONCURRENT_LATE_WRITES, Thread.ofVirtual().name("late-status").factory());

    private volatile boolean closed;

    public StatusWriter(ResourceApi api, Tenure tenure) {
        this.api = api;
        this.tenure = tenure;
    }

    /** Calls {@code gone} before it reports a write to a deleted resource as done. */
    public Slot slot(HasMetadata resource, Runnable gone) {
        return new Slot(Ref.of(resource), resource.getMetadata().getResourceVersion(), gone);
    }

    @Override
    public void close() {
        closed = true;
    }

    /** Stands for the first {@code covers} of the writes that are not yet confirmed. */
    private record Write(Object status, int covers) {}

    /** The status of one resource. */
    public final class Slot {
        private final Ref ref;
        private final Runnable gone;
        /** Absent once the resource is gone. Only the writing thread uses it. */
        private @Nullable String version;

        private final Deque<Runnable> unconfirmed = new ArrayDeque<>();
        private @Nullable Object wanted;
        private boolean writing;
        /** Whether something waits for one of the unconfirmed writes. */
        private boolean hurried;
        /** After the next failure. Only the writing thread uses it. */
        private Duration pause = FIRST_PAUSE;

        private volatile @Nullable CompletableFuture<?> hold;
        private final Pace pace = new Pace();

        private Slot(Ref ref, String version, Runnable gone) {
            this.ref = ref;
            this.version = version;
            this.gone = gone;
        }

        /** For an array: about how many bytes each version of it takes, and how many of its tasks hold nodes. */
        public void weigh(long bytes, int tasks) {
            pace.weigh(bytes, tasks);
        }

        public Ref ref() {
            return ref;
        }

        /** Runs {@code done} once this status, or a later one, is stored. */
        public synchronized void write(Object status, Runnable done) {
            wanted = status;
            hurry(done);
        }

        /** As {@link #write}, but in its turn among all that can wait, unless a later write takes it along. */
        public synchronized void writeLater(Object status, Runnable done) {
            wanted = status;
            unconfirmed.add(done);
            backlog.execute(this::takeTurn);
        }

        /** One try, so that a resource which takes no write keeps no other waiting. */
        private void takeTurn() {
            Write write = claim() ? newest() : null;
            if (write != null) {
                endTurn(tryWrite(write));
            }
        }

        private synchronized void endTurn(Duration wait) {
            if (hurried) {
                Thread.ofVirtual().name("status").start(() -> drain(wait));
            } else {
                writing = false;
                if (!unconfirmed.isEmpty()) {
                    CompletableFuture.delayedExecutor(wait.toNanos(), TimeUnit.NANOSECONDS, backlog)
                            .execute(this::takeTurn);
                }
            }
        }

        /** No further write is sent until this has completed. */
        public void holdUntil(CompletableFuture<?> event) {
            hold = event;
        }

        private void hurry(Runnable done) {
            unconfirmed.add(done);
            hurried = true;
            if (claim()) {
                Thread.ofVirtual().name("status").start(() -> drain(Duration.ZERO));
            }
        }

        /** Whether the caller is now the one to write. */
        private synchronized boolean claim() {
            boolean free = !writing;
            writing = true;
            return free;
        }

        /** Undoes an earlier operator's write that landed after the status was loaded. Any write of ours does so too. */
        public synchronized void putBack(@Nullable Object loaded, @Nullable Object found) {
            if (wanted == null && !Objects.equals(loaded, found)) {
                write(Objects.requireNonNullElse(loaded, Map.of()), () -> {});
            }
        }

        /** Runs {@code done} once no earlier write is left. */
        public synchronized void whenStored(Runnable done) {
            if (unconfirmed.isEmpty()) {
                done.run();
            } else {
                hurry(done);
            }
        }

        private synchronized @Nullable Write newest() {
            writing = !unconfirmed.isEmpty() && !closed;
            hurried &= writing;
            return writing ? new Write(Objects.requireNonNull(wanted), unconfirmed.size()) : null;
        }

        private synchronized void finish(Write write) {
            for (int i = 0; i < write.covers(); i++) {
                unconfirmed.remove().run();
            }
        }

        private void drain(Duration wait) {
            LockSupport.parkNanos(wait.toNanos());
            for (Write write = newest(); write != null; write = newest()) {
                LockSupport.parkNanos(tryWrite(write).toNanos());
            }
        }

        /** Returns how long to wait before the next. */
        private Duration tryWrite(Write write) {
            try {
                long began = System.nanoTime();
                if (!attempt(write.status())) {
                    return Duration.ZERO;
                }
                pause = FIRST_PAUSE;
                finish(write);
                return pace.pauseAfterWrite(began, System.nanoTime());
            } catch (RuntimeException e) {
                Duration wait = pause;
                if (wait.equals(FIRST_PAUSE) && tenure.holds()) {
                    LOG.log(Level.WARNING, "retrying the status of " + ref.kind() + " " + ref.key() + ": " + e);
                }
                pause = Collections.min(List.of(wait.multipliedBy(2), LONGEST_PAUSE));
                return wait;
            }
        }

        private boolean attempt(Object status) {
            if (version == null) {
                return true;
            }
            Optional.ofNullable(hold).ifPresent(CompletableFuture::join);
            writes.acquireUninterruptibly();
            try {
                var stored = api.putStatus(ref, version, status);
                if (stored.isPresent()) {
                    version = stored.get();
                    return true;
                }
                catchUp();
                return false;
            } finally {
                writes.release();
            }
        }

        /**
         * The version moves by an edit, by a write of ours whose reply was lost, or by another operator. The Lease is read
         * last, so a version that a newer operator made is never written over.
         */
        private void catchUp() {
            var current = api.currentVersion(ref);
            tenure.verify();
            version = current.orElse(null);
            if (version == null) {
                gone.run();
            }
        }
    }
}
