package io.karve.operator.restore;

import io.karve.core.cluster.Event;
import io.karve.jobspec.value.JobId;
import io.karve.operator.jobs.Definition;
import io.karve.operator.jobs.JobTable;
import io.karve.operator.store.Counters;
import io.karve.protocol.gateway.JobView;
import io.karve.protocol.link.CallException;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** The requests of one pause, off the loop: it stores the notice, reads accounting, and waits for the admin's word. */
final class Vigil {
    private static final System.Logger LOG = System.getLogger(Vigil.class.getName());
    private static final Duration LOOK_EVERY = Duration.ofSeconds(1);
    private static final Duration LONGEST_AUDIT = Duration.ofMinutes(2);

    final Notice notice;
    private final Pause pause;
    private final CompletableFuture<Boolean> firstRound = new CompletableFuture<>();
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor(
            Thread.ofVirtual().name("pause").factory());
    private boolean stored;
    private boolean audited;
    private boolean released;

    Vigil(Pause pause, Notice notice, boolean stored) {
        this.pause = pause;
        this.notice = notice;
        this.stored = stored;
    }

    void start() {
        var _ = thread.scheduleWithFixedDelay(this::look, 0, LOOK_EVERY.toMillis(), TimeUnit.MILLISECONDS);
    }

    void awaitFirstRound() {
        var _ = firstRound
                .completeOnTimeout(false, LONGEST_AUDIT.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }

    private void look() {
        try {
            audited = audited || unlessAccountingIsDown(this::audit);
            if (!stored) {
                pause.board.put(notice);
                stored = true;
            }
            pause.counters.flush();
            if (!released && pause.board.read().isEmpty()) {
                var _ = unlessAccountingIsDown(this::findJobsMadeAgain);
                released = true;
            }
            if (released && pause.loop.ask(pause::windUp)) {
                stop();
            }
        } catch (RuntimeException e) {
            LOG.log(Level.DEBUG, "the pause is looked at again", e);
        } finally {
            firstRound.complete(true);
        }
    }

    /** An admin must be able to resume where the records are lost for good. */
    private static boolean unlessAccountingIsDown(Runnable task) {
        try {
            task.run();
            return true;
        } catch (CallException e) {
            LOG.log(Level.DEBUG, "what ran since the backup is not known", e);
            return false;
        }
    }

    private void audit() {
        // A record's id may be a node's word too.
        pause.counters.skipPast(
                Math.min(pause.witness.highestJobId(), notice.lastJobId() + Pause.MOST_IDS_LOST) + Pause.IDS_SKIPPED);
        List<JobId> known = pause.loop.ask(() -> pause.table.idsFrom(null).toList());
        Collection<JobView> records = pause.witness.lastAttempts(known);
        var _ = pause.loop.ask(() -> {
            records.forEach(last -> pause.statusOf(last.id())
                    .flatMap(status -> pause.arrears().recorded(last, status))
                    .ifPresent(pause::overtake));
            return true;
        });
    }

    private void findJobsMadeAgain() {
        List<Definition> admitted = pause.loop.ask(() -> pause.table
                .live()
                .map(JobTable.Live::job)
                .filter(job -> job.applied() && job.id().value() > notice.lastJobId())
                .flatMap(job -> pause.table.definition(job.id()).stream())
                .toList());
        List<Event.JobOvertaken> again = admitted.stream()
                .flatMap(made -> pause
                        .witness
                        .namesakeOf(made.ref().key(), made.job().id())
                        .filter(namesake -> namesake.id().value() > notice.lastJobId() - Counters.BLOCK)
                        .flatMap(namesake -> Arrears.madeAgain(made.job().id(), namesake))
                        .stream())
                .toList();
        pause.loop.execute(() -> again.forEach(pause::overtake));
    }

    void stop() {
        thread.shutdownNow();
    }
}
