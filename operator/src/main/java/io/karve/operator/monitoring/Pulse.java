package io.karve.operator.monitoring;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Tells how long a thread has left a task lying. One that is merely idle takes it at once. */
final class Pulse {
    private final Executor thread;
    private final AtomicReference<@Nullable Instant> unanswered = new AtomicReference<>();

    Pulse(Executor thread) {
        this.thread = thread;
    }

    Duration silence(Instant now) {
        Instant since = unanswered.compareAndExchange(null, now);
        if (since != null) {
            return Duration.between(since, now);
        }
        thread.execute(() -> unanswered.set(null));
        return Duration.ZERO;
    }
}
