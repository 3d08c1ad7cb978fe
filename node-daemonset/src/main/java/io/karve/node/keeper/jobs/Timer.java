package io.karve.node.keeper.jobs;

import io.karve.core.job.Pauses;
import io.karve.core.node.Timing;
import io.karve.jobspec.request.Checkpointing;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.value.TimeLimit;
import io.karve.jobspec.value.WarningSignal;
import io.karve.node.keeper.journal.Entry;
import io.karve.node.keeper.journal.History;
import io.karve.node.keeper.journal.Journal;
import io.karve.node.keeper.linux.Processes;
import io.karve.node.keeper.waiting.Waits;
import io.karve.protocol.keeper.SignalTarget;
import io.karve.protocol.launch.Launch;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One attempt's running time, which stands still while it is frozen, against a limit that may change. Any thread may say
 * what it wants; the job's own carries that out while it waits.
 */
final class Timer {
    /** The timing that has been carried out, for other threads. It holds until it is outdated. */
    record Reading(Timing timing, Pauses pauses, CompletableFuture<Boolean> outdated) {
        Duration ran(Instant start) {
            Instant now = Instant.now();
            return Duration.between(start, now).minus(pauses.until(now));
        }

        /** When the attempt will have run for so long. */
        Instant when(Instant start, Duration ran) {
            return timing.suspended() ? Waits.NEVER : start.plus(pauses.past()).plus(ran);
        }
    }

    private final Journal journal;
    private final Signals signals;
    private final Consumer<Boolean> freezer;
    private final Optional<WarningSignal> warning;
    private final AtomicReference<CompletableFuture<Boolean>> news = new AtomicReference<>(new CompletableFuture<>());
    private final boolean takesCheckpoints;

    private volatile Timing wanted;
    private volatile Reading reading;
    private Timing timing;
    private Pauses pauses = Pauses.NONE;
    private @Nullable TimeLimit warnedOf;
    /** A keeper that died between its journal and the freezer leaves the two in doubt. */
    private boolean freezerInDoubt;

    Timer(Booking booking, Signals signals, Consumer<Boolean> freezer) {
        Launch launch = booking.launch();
        History history = booking.history();
        journal = booking.journal();
        this.signals = signals;
        this.freezer = freezer;
        warning = Optional.ofNullable(launch.options().get(Field.SIGNAL.name())).map(WarningSignal::parse);
        timing = new Timing(launch.timeLimit(), false);
        history.all(Entry.Retimed.class).forEach(this::take);
        history.all(Entry.Warned.class).forEach(warned -> warnedOf = warned.limit());
        wanted = timing;
        takesCheckpoints = Checkpointing.of(launch.options()).isPresent();
        reading = new Reading(timing, pauses, new CompletableFuture<>());
    }

    Reading reading() {
        return reading;
    }

    void want(Timing changed) {
        wanted = changed;
        news.getAndSet(new CompletableFuture<>()).complete(true);
    }

    /** Whether one of these was done before the time limit, counted from the start, and the slack had passed. */
    boolean await(Instant start, Duration slack, CompletableFuture<?>... futures) {
        CompletableFuture<Object> done = CompletableFuture.anyOf(futures);
        while (!done.isDone()) {
            CompletableFuture<Boolean> changed = news.get();
            retime();
            TimeLimit limit = timing.limit();
            if (timing.suspended() || limit.isUnlimited()) {
                Waits.forAny(Waits.NEVER, done, changed);
                continue;
            }
            Instant zero = start.plus(pauses.past());
            Optional<WarningSignal> owed = warning.filter(_ -> !limit.equals(warnedOf));
            Instant due =
                    zero.plus(owed.map(signal -> signal.dueAfter(limit)).orElse(slack.plusSeconds(limit.seconds())));
            if (!Waits.forAny(due, done, changed)) {
                if (owed.isEmpty()) {
                    return false;
                }
                warn(owed.get(), limit);
            }
        }
        return true;
    }

    boolean isPreempted() {
        return wanted.yields().ends();
    }

    /** Thaws the job for good, since a frozen process takes no signal, under cgroup v1 not even KILL. */
    void end() {
        if (timing.suspended() || freezerInDoubt) {
            timing = new Timing(timing.limit(), false);
            freezerInDoubt = false;
            freezer.accept(false);
        }
    }

    private void retime() {
        var retimed = new Entry.Retimed(wanted, Instant.now());
        if (!retimed.timing().equals(timing)) {
            boolean warned = timing.yields().ends();
            journal.note(retimed);
            take(retimed);
            // A checkpoint takes the place of the notice.
            if (!warned && !takesCheckpoints && timing.yields() == Timing.Yield.AFTER_GRACE) {
                warning.ifPresentOrElse(
                        this::send, () -> signals.send(Processes.TERM, SignalTarget.of(SignalTarget.Scope.ALL)));
            }
        }
        if (freezerInDoubt) {
            freezerInDoubt = false;
            freezer.accept(timing.suspended());
        }
        Reading old = reading;
        if (!old.timing().equals(timing)) {
            reading = new Reading(timing, pauses, new CompletableFuture<>());
            old.outdated().complete(true);
        }
    }

    private void take(Entry.Retimed retimed) {
        freezerInDoubt |= retimed.timing().suspended() != timing.suspended();
        timing = retimed.timing();
        pauses = pauses.turned(timing.suspended(), retimed.at());
    }

    private void warn(WarningSignal signal, TimeLimit limit) {
        warnedOf = limit;
        journal.note(new Entry.Warned(limit));
        send(signal);
    }

    private void send(WarningSignal signal) {
        signals.send(
                signal.number(),
                SignalTarget.of(signal.toScript() ? SignalTarget.Scope.SHELL : SignalTarget.Scope.STEPS));
    }
}
