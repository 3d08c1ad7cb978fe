package io.karve.operator.jobs;

import io.fabric8.kubernetes.client.KubernetesClientException;
import io.karve.core.job.Phase;
import io.karve.jobspec.value.JobId;
import io.karve.operator.accounting.AccountingException;
import io.karve.operator.accounting.Books;
import io.karve.operator.accounting.Capacity;
import io.karve.operator.accounting.JobRecords;
import io.karve.operator.accounting.Pages;
import io.karve.operator.accounting.Posts;
import io.karve.operator.loop.Loop;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobFilter;
import io.karve.protocol.gateway.JobRecord;
import io.karve.protocol.gateway.JobView;
import io.karve.protocol.link.CallException;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Brings records to the database in batches, on a thread of its own, and tries until they are there. Jobs that have not
 * ended are recorded too, so that one whose resource is deleted while the operator is down leaves a trace.
 */
public final class Ledger implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(Ledger.class.getName());
    /** Long enough to keep the disk and a core free while a job starts. */
    private static final Duration NOTE_DELAY = Duration.ofMillis(50);

    private static final Duration RETRY = Duration.ofSeconds(1);
    private static final JobFilter OPEN = JobFilter.ALL.inPhases(Phase.LIVE);

    private static final int RECORDS_PER_COMMIT = 1000;

    private record Amendment(LateEnd end, CompletableFuture<Boolean> stored) {}

    private final Supplier<JobRecords> open;
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().name("karve-ledger").daemon().factory());
    private final Unstored unstored = new Unstored();
    private final Spool spool;
    private final Detour detour;
    private final Object recovery = new Object();
    private volatile boolean recovered;
    private final Queue<Amendment> lateEnds = new ConcurrentLinkedQueue<>();
    /** The jobs that existed at the start, until the records of all others are closed. */
    private volatile @Nullable Set<JobId> survivors;

    private @Nullable JobRecords records;
    private volatile boolean failing;
    private volatile Consumer<List<JobRecord>> announce = _ -> {};
    /** Whether a delayed flush is due, which all that comes meanwhile joins. */
    private final AtomicBoolean gathering = new AtomicBoolean();

    public Ledger(Supplier<JobRecords> open, Spool spool) {
        this.open = open;
        this.spool = spool;
        detour = new Detour(spool, () -> later(this::flushUnlessFailing, NOTE_DELAY));
    }

    /** The listener gets each batch on the ledger's thread before it is stored. If it throws, both are tried again. */
    public void beforeStoring(Consumer<List<JobRecord>> listener) {
        announce = announce.andThen(listener);
    }

    public Posts posts(Posts.Table table) {
        return new Posts(database(), table);
    }

    private void commit(List<JobRecord> batch) {
        announce.accept(batch);
        database().store(batch);
    }

    public Archive archive() {
        return new Archive(this);
    }

    /** With what earlier operators left in the spool. */
    Unstored unstored() {
        if (!recovered) {
            synchronized (recovery) {
                if (!recovered) {
                    try {
                        unstored.addEarlier(spool.load());
                    } catch (KubernetesClientException e) {
                        throw new CallException(
                                CallException.Kind.UNAVAILABLE,
                                "the spool of job records cannot be read: " + e.getMessage());
                    }
                    recovered = true;
                }
            }
        }
        return unstored;
    }

    /** Opened when first needed, so that a database that cannot be opened stops no job. */
    private synchronized JobRecords database() {
        if (records == null) {
            records = open.get();
        }
        return records;
    }

    /**
     * Calls back once the record is in the database or the spool. An end makes way for the starts that it allowed: its
     * record and its status would slow their writes.
     */
    void store(JobRecord record, boolean besideStarts, Runnable stored) {
        CompletableFuture<Boolean> safe = unstored.add(record).safe();
        var _ = safe.thenRun(stored);
        detour.watch(record, safe);
        flushAfter(besideStarts ? NOTE_DELAY : Duration.ZERO);
    }

    void note(JobRecord record) {
        var _ = unstored.add(record);
        flushAfter(NOTE_DELAY);
    }

    /** Completes once the database has it. */
    CompletableFuture<Boolean> amend(LateEnd end) {
        var amendment = new Amendment(end, new CompletableFuture<>());
        lateEnds.add(amendment);
        later(this::flushUnlessFailing, Duration.ZERO);
        return amendment.stored();
    }

    public boolean isFailing() {
        return failing;
    }

    void closeAllBut(Set<JobId> existing) {
        survivors = existing;
        later(this::flushUnlessFailing, Duration.ZERO);
    }

    /** Whether the ends of jobs are going to the spool. */
    boolean isBehind() {
        return detour.isOpen();
    }

    private void flushAfter(Duration delay) {
        if (delay.isZero()) {
            later(this::flushUnlessFailing, delay);
        } else if (!gathering.getAndSet(true)) {
            later(
                    () -> {
                        gathering.set(false);
                        flushUnlessFailing();
                    },
                    delay);
        }
    }

    private void later(Runnable task, Duration delay) {
        if (!thread.isShutdown()) {
            var _ = thread.schedule(task, delay.toMillis(), TimeUnit.MILLISECONDS);
        }
    }

    private void flushUnlessFailing() {
        if (!failing) {
            flush();
        }
    }

    private void flush() {
        try {
            Unstored pending = unstored();
            closeAbandoned();
            takeLateEnds();
            // Listed first, so that all of their records are among the items or stored already.
            List<String> spooled = spool.names();
            List<Unstored.Item> items = pending.items();
            for (int from = 0; from < items.size(); from += RECORDS_PER_COMMIT) {
                var some = items.subList(from, Math.min(items.size(), from + RECORDS_PER_COMMIT));
                commit(some.stream().map(Unstored.Item::record).toList());
            }
            // Before any end is confirmed, or the next operator might put an older record from the spool in its place.
            spooled.forEach(spool::discard);
            for (Unstored.Item item : items) {
                pending.remove(item);
                item.safe().complete(true);
            }
            detour.setOpen(false);
            failing = false;
        } catch (RuntimeException e) {
            if (!failing && !thread.isShutdown()) {
                LOG.log(Level.ERROR, "accounting is failing; scheduling goes on, and records wait in ConfigMaps", e);
            }
            failing = true;
            detour.setOpen(true);
            later(this::flush, RETRY);
        }
    }

    private void takeLateEnds() {
        for (Amendment next = lateEnds.peek(); next != null; next = lateEnds.peek()) {
            try {
                take(next.end());
            } catch (AccountingException | CallException e) {
                throw e;
            } catch (RuntimeException e) {
                // It would fail at every try, and keep all other records out.
                LOG.log(
                        Level.ERROR,
                        "job=" + next.end().launch().attempt().job() + " its node's record is unusable",
                        e);
            }
            lateEnds.remove().stored().complete(true);
        }
    }

    private void take(LateEnd end) {
        Optional<JobView> own = archive().last(end.launch().attempt().job()).map(JobRecord::job);
        Optional<JobView> noted = own.or(() -> end.launch()
                .arrayTask()
                .flatMap(task -> archive().last(task.array()))
                .map(JobRecord::job));
        if (own.filter(end::isOutdatedBy).isPresent()
                || noted.filter(end::contradicts).isPresent()) {
            return;
        }
        var record = List.of(end.record(noted));
        // A record that was closed blindly has been announced.
        if (own.filter(job -> end.isOf(job) && job.phase().isFinal()).isPresent()) {
            database().store(record);
        } else {
            commit(record);
        }
    }

    private void closeAbandoned() {
        Set<JobId> existing = survivors;
        if (existing == null) {
            return;
        }
        // Only a job with no end is found from the end of time.
        var call = new GatewayCall.History(OPEN, Instant.MAX, null, false);
        while (call != null) {
            Pages.Page page = pages().find(call, null);
            commit(page.records().stream()
                    .filter(record -> !existing.contains(record.job().id()))
                    // Its true end may have waited in the spool.
                    .filter(record -> unstored.last(record.job().id())
                            .filter(end -> end.job().restarts() >= record.job().restarts())
                            .isEmpty())
                    .map(record -> Views.abandoned(record.job(), Loop.now()))
                    .toList());
            call = page.next() == null ? null : call.at(page.next());
        }
        survivors = null;
    }

    private Pages pages() {
        return new Pages(database(), Pages.JOBS_PER_PAGE);
    }

    /** The live jobs must have been read before, since a record moves from the loop through here to the database. */
    public Books.Sums sums(long from, long until, List<JobView> live) {
        List<JobView> recent = Stream.concat(
                        live.stream(),
                        unstored()
                                .all()
                                .map(JobRecord::job)
                                .filter(job -> job.phase().isFinal()))
                .toList();
        return read(database -> new Books(database).between(from, until, recent));
    }

    /** Blocks, and throws while the database is down. */
    public void noteCapacity(List<Capacity> changes) {
        read(Books::new).note(changes);
    }

    /** Says UNAVAILABLE where the database fails. */
    public <T> T read(Function<JobRecords, T> query) {
        try {
            return query.apply(database());
        } catch (AccountingException e) {
            throw new CallException(CallException.Kind.UNAVAILABLE, "accounting is down: " + e.getMessage());
        }
    }

    /** Begins no more writes, and does not wait for one that is under way. */
    public void stop() {
        detour.stop();
        thread.shutdownNow();
    }

    @Override
    public void close() {
        stop();
        thread.close();
        synchronized (this) {
            if (records != null) {
                records.close();
            }
        }
    }
}
