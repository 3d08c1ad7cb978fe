package io.karve.node.agent.steps;

import io.karve.node.agent.network.Backoff;
import io.karve.protocol.link.Allowance;
import io.karve.protocol.link.CallException;
import io.karve.protocol.step.StepCall;
import io.karve.protocol.step.StepIo;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** One srun's connection, and the steps that must not outlive it. */
public final class StepClient {
    private static final System.Logger LOG = System.getLogger(StepClient.class.getName());

    /** After this long without a client, a keeper closes a step by itself. */
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    // The entry, and the thread that delivers it.
    private static final int BYTES_PER_CLOSE = 2048;

    private final long uid;
    private final Allowance memory;
    private final StepRouter router;
    private final Map<StepIo.CloseStep, Allowance.Tab> owed = new ConcurrentHashMap<>();
    private volatile boolean gone;

    public StepClient(long uid, StepRouter router, Allowance memory) {
        this.memory = memory;
        this.uid = uid;
        this.router = router;
    }

    public Object call(StepCall<?> call) {
        return switch (call) {
            case StepCall.PlaceStep place -> router.fromCommand(uid, place);
            case StepCall.StartStep start ->
                use(new StepIo.CloseStep(start.node(), start.layout().step()), start);
            case StepIo.CloseStep close -> {
                Object done = router.fromCommand(uid, close);
                settle(close);
                yield done;
            }
            // An srun that resumes with a new agent starts nothing, and is known by what it reads and writes.
            case StepIo<?> io -> use(new StepIo.CloseStep(io.node(), io.step()), io);
        };
    }

    private Object use(StepIo.CloseStep closing, StepCall<?> call) {
        boolean first = !owed.containsKey(closing);
        owed.computeIfAbsent(
                closing,
                _ -> memory.open().add(BYTES_PER_CLOSE + 2L * closing.node().length()));
        try {
            return router.fromCommand(uid, call);
        } catch (CallException e) {
            if (first && (e.kind() == CallException.Kind.NOT_FOUND || e.kind() == CallException.Kind.FORBIDDEN)) {
                settle(closing);
            }
            throw e;
        } finally {
            // The close that was sent when srun left may have overtaken this call, or have missed it.
            if (gone && (first || call instanceof StepCall.StartStep)) {
                close(closing);
            }
        }
    }

    /** The srun has gone: ends what it left, on every node. */
    public void abandon() {
        gone = true;
        owed.keySet().forEach(closing -> Thread.ofVirtual().start(() -> close(closing)));
    }

    private void close(StepIo.CloseStep closing) {
        var backoff = new Backoff();
        long began = System.nanoTime();
        try {
            while (!delivered(closing)) {
                if (System.nanoTime() - began > PATIENCE.toNanos()) {
                    LOG.log(Level.WARNING, "job " + closing.step() + ": gave up closing the step on " + closing.node());
                    return;
                }
                backoff.pause();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            settle(closing);
        }
    }

    private void settle(StepIo.CloseStep closing) {
        Optional.ofNullable(owed.remove(closing)).ifPresent(Allowance.Tab::close);
    }

    /** Any refusal but that of a node which is away means that nothing is left to close. */
    private boolean delivered(StepIo.CloseStep closing) {
        try {
            router.fromCommand(uid, closing);
            return true;
        } catch (CallException e) {
            return e.kind() != CallException.Kind.UNAVAILABLE;
        }
    }
}
