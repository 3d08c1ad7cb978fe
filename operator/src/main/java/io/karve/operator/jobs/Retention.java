package io.karve.operator.jobs;

import io.karve.crds.cluster.AccountingSpec;
import io.karve.operator.accounting.StoredSeries;
import io.karve.operator.loop.Loop;
import io.karve.protocol.link.CallException;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Deletes the records and curves of jobs that ended longer ago than the site keeps them, a few at a time. */
public final class Retention implements AutoCloseable {
    private static final Duration PERIOD = Duration.ofHours(1);
    private static final int AT_ONCE = 500;
    /** Whatever the site keeps of records. */
    private static final int MOST_SERIES = 500_000;
    /** Lets the ends of jobs get at the database in between. */
    private static final Duration PAUSE = Duration.ofMillis(100);

    private final Ledger ledger;
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().name("karve-retention").daemon().factory());

    private volatile @Nullable Integer days;

    public Retention(Ledger ledger) {
        this.ledger = ledger;
        var _ = thread.scheduleWithFixedDelay(this::prune, PERIOD.toSeconds(), PERIOD.toSeconds(), TimeUnit.SECONDS);
    }

    /** With none, records are kept for good. */
    public void keep(@Nullable AccountingSpec spec) {
        Integer changed = spec == null ? null : spec.retentionDays();
        if (!Objects.equals(days, changed) && !thread.isShutdown()) {
            days = changed;
            thread.execute(this::prune);
        }
    }

    private void prune() {
        try {
            for (Integer kept = days; kept != null && pruneSome(kept); kept = days) {
                Thread.sleep(PAUSE);
            }
            Optional<Instant> reach = ledger.read(database -> new StoredSeries(database).reachOf(MOST_SERIES));
            while (reach.isPresent() && pruneSeries(reach.get())) {
                Thread.sleep(PAUSE);
            }
        } catch (CallException | InterruptedException e) {
            System.getLogger(Retention.class.getName()).log(Level.DEBUG, "old records stay until the next try", e);
        }
    }

    private boolean pruneSome(int kept) {
        Instant oldest = Loop.now().minus(Duration.ofDays(kept));
        return ledger.read(database -> database.deleteEndedBefore(oldest, AT_ONCE)) || pruneSeries(oldest);
    }

    private boolean pruneSeries(Instant oldest) {
        return ledger.read(database -> new StoredSeries(database).deleteSavedBefore(oldest, AT_ONCE));
    }

    @Override
    public void close() {
        thread.shutdownNow();
    }
}
