package io.karve.node.keeper.jobs;

import io.karve.core.job.Checkpoint;
import io.karve.core.node.CheckpointPlan;
import io.karve.core.node.End.Cause;
import io.karve.jobspec.request.Checkpointing;
import io.karve.node.keeper.journal.Entry;
import io.karve.node.keeper.journal.Journal;
import io.karve.node.keeper.launch.Enclosure;
import io.karve.node.keeper.waiting.Waits;
import io.karve.protocol.keeper.ToKeeper;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One attempt's checkpoints, on the node that runs its script. They are taken in turn, by a thread of their own. */
final class Checkpoints {
    private final Host host;
    private final ToKeeper.Hold order;
    private final Journal journal;
    private final Timer timer;
    private final CompletableFuture<Cause> stop;

    private volatile Entry.@Nullable Checkpointed last;
    private boolean isLast;

    Checkpoints(Host host, Booking booking, Timer timer, CompletableFuture<Cause> stop) {
        this.host = host;
        order = booking.order();
        journal = booking.journal();
        this.timer = timer;
        this.stop = stop;
        booking.history().all(Entry.Checkpointed.class).forEach(this::take);
    }

    @Nullable
    Checkpoint last() {
        Entry.Checkpointed known = last;
        return known == null ? null : known.outcome();
    }

    /**
     * For a script that has started. A checkpoint that the attempt is to end with completes its stop.
     *
     * @return done when the script has ended, and no checkpoint is under way
     */
    CompletableFuture<?> follow(Script script, Enclosure place, Runnable report) {
        Optional<Checkpointing> terms = Checkpointing.of(order.launch().options());
        if (terms.isEmpty()) {
            return script.ended;
        }
        return Waits.inBackground(() -> {
                    while (awaitTurn(terms.get(), script)) {
                        takeOne(terms.get(), script, place, report);
                    }
                    return true;
                })
                .exceptionally(_ -> false)
                .thenCompose(_ -> script.ended);
    }

    /** False if no checkpoint will be due again. */
    private boolean awaitTurn(Checkpointing terms, Script script) {
        while (!script.ended.isDone() && !stop.isDone()) {
            Timer.Reading reading = timer.reading();
            Instant due = plan(terms, reading)
                    .next()
                    .map(time -> reading.when(script.started.join(), time))
                    .orElse(Waits.NEVER);
            if (!Waits.forAny(due, reading.outdated(), script.ended, stop)) {
                return true;
            }
        }
        return false;
    }

    private void takeOne(Checkpointing terms, Script script, Enclosure place, Runnable report) {
        Instant start = script.started.join();
        Timer.Reading before = timer.reading();
        Duration timeout = before.ran(start).plus(terms.timeout());
        String failure = null;
        try {
            var setup = host.launcher().checkpoints().of(order.attempt());
            new CheckpointTaker(
                            terms,
                            order.launch().owner(),
                            setup,
                            place,
                            script,
                            futures -> await(start, timeout, futures))
                    .take();
        } catch (IOException | RuntimeException e) {
            failure = String.valueOf(e.getMessage());
        }
        Timer.Reading after = timer.reading();
        Duration ended = after.ran(start);
        CheckpointPlan plan = plan(terms, after);
        boolean endedByItself = script.ended.isDone() && (failure != null || plan.leave(ended) == null);
        if (stop.isDone() || endedByItself) {
            return;
        }
        if (failure != null) {
            Epitaph.checkpointFailed(order, failure);
        }
        var taken = new Entry.Checkpointed(plan.outcome(before.timing(), ended, Instant.now(), failure), ended);
        isLast = before.timing().yields().ends();
        journal.note(taken);
        take(taken);
        report.run();
    }

    private void take(Entry.Checkpointed taken) {
        last = taken;
        if (taken.outcome().leave() != null) {
            stop.complete(Cause.CHECKPOINTED);
        }
    }

    /** Whether one of these was done before the attempt was stopped, or had run for so long. */
    private boolean await(Instant start, Duration until, CompletableFuture<?>... futures) {
        CompletableFuture<?> done = CompletableFuture.anyOf(futures);
        Timer.Reading reading;
        do {
            reading = timer.reading();
        } while (Waits.forAny(reading.when(start, until), reading.outdated(), done, stop)
                && !done.isDone()
                && !stop.isDone());
        return done.isDone() && !stop.isDone();
    }

    private CheckpointPlan plan(Checkpointing terms, Timer.Reading reading) {
        Entry.Checkpointed known = last;
        return new CheckpointPlan(
                terms,
                order.launch().restarts(),
                reading.timing(),
                last(),
                known == null ? Duration.ZERO : known.ran(),
                isLast);
    }
}
