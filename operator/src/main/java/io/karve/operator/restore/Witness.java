package io.karve.operator.restore;

import io.karve.jobspec.value.JobId;
import io.karve.operator.accounting.EtcdMark;
import io.karve.operator.accounting.Pages;
import io.karve.operator.election.Beat;
import io.karve.operator.election.Tenure;
import io.karve.operator.jobs.Ledger;
import io.karve.operator.store.Counters;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobFilter;
import io.karve.protocol.gateway.JobRecord;
import io.karve.protocol.gateway.JobView;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BinaryOperator;

/** Accounting as a witness of how far etcd had got. Any thread may call. */
public final class Witness {
    private static final Duration LOOK_EVERY = Duration.ofSeconds(1);
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(20);
    private static final long MARKED = Long.MAX_VALUE;

    /** What earlier operators left, once accounting has answered. */
    final CompletableFuture<Optional<EtcdMark>> mark = new CompletableFuture<>();

    private final Ledger ledger;
    private final Tenure tenure;
    private final Counters counters;
    private final CompletableFuture<Boolean> asked = new CompletableFuture<>();
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().name("karve-witness").daemon().factory());

    /** The renewals when records were last stored. A later one is marked, since a backup with that has their Jobs. */
    private final AtomicLong lastRecords = new AtomicLong(-1);

    private volatile boolean marking;

    public Witness(Ledger ledger, Tenure tenure, Counters counters) {
        this.ledger = ledger;
        this.tenure = tenure;
        this.counters = counters;
        ledger.beforeStoring(_ -> lastRecords.set(tenure.beat().count()));
    }

    void start() {
        var _ = thread.scheduleWithFixedDelay(this::look, 0, LOOK_EVERY.toMillis(), TimeUnit.MILLISECONDS);
    }

    private void look() {
        try {
            if (!mark.isDone()) {
                mark.complete(ledger.read(EtcdMark::in));
            }
            long last = lastRecords.get();
            Beat beat = tenure.beat();
            if (marking && beat.count() > last) {
                var present = new EtcdMark(beat.lease(), beat.count(), counters.lastJobId());
                var _ = ledger.read(database -> {
                    present.storeIn(database);
                    return lastRecords.compareAndSet(last, MARKED);
                });
            }
        } catch (RuntimeException e) {
            System.getLogger(Witness.class.getName()).log(Level.DEBUG, "accounting is away", e);
        } finally {
            asked.complete(true);
        }
    }

    /** Waits for the first try, and says whether that has found a mark. */
    boolean hasMark() {
        var _ = asked.completeOnTimeout(false, LONGEST_WAIT.toMillis(), TimeUnit.MILLISECONDS)
                .join();
        return mark.getNow(Optional.empty()).isPresent();
    }

    Optional<String> objectionTo(long lastJobId) {
        return mark.join().flatMap(left -> Evidence.ofAccounting(left, tenure.found(), lastJobId));
    }

    /** The mark is left alone while it is in dispute. */
    void keepMarking(boolean wanted) {
        lastRecords.set(-1);
        marking = wanted;
    }

    long highestJobId() {
        return Math.max(
                ledger.read(EtcdMark::highestRecordedId),
                ledger.read(EtcdMark::in).map(EtcdMark::lastJobId).orElse(0L));
    }

    /** The last attempt of each of these jobs that has a record, and of each of their tasks. */
    Collection<JobView> lastAttempts(List<JobId> jobs) {
        var last = new HashMap<JobId, JobView>();
        BinaryOperator<JobView> later = BinaryOperator.maxBy(Comparator.comparingInt(JobView::restarts)
                .thenComparing(job -> job.phase().isFinal()));
        var call = jobs.isEmpty() ? null : new GatewayCall.History(JobFilter.of(jobs), null, null, false);
        while (call != null) {
            Pages.Page page = ledger.archive().find(call, null);
            page.records().stream().map(JobRecord::job).forEach(job -> last.merge(job.id(), job, later));
            call = page.next() == null ? null : call.at(page.next());
        }
        return last.values();
    }

    /** The newest other applied job that had this one's namespace and name. */
    Optional<JobView> namesakeOf(String resource, JobId job) {
        return ledger.archive().lastOf(resource, job);
    }

    void close() {
        thread.shutdownNow();
    }
}
