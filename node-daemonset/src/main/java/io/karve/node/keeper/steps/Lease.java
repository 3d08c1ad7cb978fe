package io.karve.node.keeper.steps;

import io.karve.node.keeper.waiting.Waits;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;

/** What lasts while its client is heard from. */
final class Lease {
    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
    private volatile Instant lastHeard = Instant.now();

    void renew() {
        lastHeard = Instant.now();
    }

    void end() {
        ended.complete(true);
    }

    boolean hasEnded() {
        return ended.isDone();
    }

    /** Waits until it is ended, or its client has been silent for too long, and says whether it was the latter. */
    boolean lapses(Patience patience) {
        while (!ended.isDone() && Instant.now().isBefore(patience.endAfter(lastHeard))) {
            Waits.forAny(patience.endAfter(lastHeard), ended);
        }
        return !ended.isDone();
    }
}
