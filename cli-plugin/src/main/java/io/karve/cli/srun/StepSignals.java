package io.karve.cli.srun;

import io.karve.jobspec.value.Signal;
import java.io.PrintStream;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;

/** What srun does with the signals that it gets while its step runs. */
final class StepSignals implements IntConsumer {
    private static final long SECOND_INTERRUPT_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long LAST_WORDS_SECONDS = 2;

    private final StepNodes nodes;
    private final PrintStream err;
    private final boolean isSession;
    private final boolean quitsAtOnce;
    private OptionalLong interrupted = OptionalLong.empty();

    /** A session has a terminal or a job of its own. It ends when srun is told to, whatever its tasks make of that. */
    StepSignals(StepNodes nodes, PrintStream err, boolean isSession, boolean quitsAtOnce) {
        this.quitsAtOnce = quitsAtOnce;
        this.nodes = nodes;
        this.err = err;
        this.isSession = isSession;
    }

    @Override
    public synchronized void accept(int signal) {
        nodes.signal(signal);
        if (signal == Signal.INT.number()) {
            long now = System.nanoTime();
            if (quitsAtOnce || (interrupted.isPresent() && now - interrupted.getAsLong() < SECOND_INTERRUPT_NANOS)) {
                nodes.signal(Signal.KILL.number());
                err.println("srun: forcing job termination");
            }
            interrupted = OptionalLong.of(now);
        } else if (isSession && (signal == Signal.HUP.number() || signal == Signal.TERM.number())) {
            CompletableFuture.delayedExecutor(LAST_WORDS_SECONDS, TimeUnit.SECONDS)
                    .execute(() -> nodes.signal(Signal.KILL.number()));
        }
    }
}
