package io.karve.node.keeper.pmi;

import io.karve.node.keeper.waiting.Waits;
import io.karve.protocol.step.MpiEvent;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** Tells srun what a node's ranks do, until their tasks have ended. It may wait for room. */
final class Reporter implements Consumer<MpiEvent> {
    // Where the program is the task itself, its exit is reported meanwhile, and says more.
    private static final Duration VANISHING = Duration.ofSeconds(2);

    private final Consumer<MpiEvent> events;
    private final boolean alone;
    private final AtomicBoolean vanished = new AtomicBoolean();
    private volatile boolean closed;

    /** Nobody waits for a rank that is alone, so its task may run programs that come and go as they like. */
    Reporter(boolean alone, Consumer<MpiEvent> events) {
        this.alone = alone;
        this.events = events;
    }

    @Override
    public void accept(MpiEvent event) {
        if (!(alone && event instanceof MpiEvent.Joined)) {
            events.accept(event);
        }
    }

    void fail(String reason) {
        if (!closed) {
            events.accept(new MpiEvent.Failed(reason));
        }
    }

    /** A program has hung up before its finalize. Its task may be a wrapper that goes on. */
    void vanished() {
        if (!alone && !vanished.getAndSet(true)) {
            Waits.after(VANISHING, () -> fail("an MPI program ended without calling MPI_Finalize"));
        }
    }

    void close() {
        closed = true;
    }
}
