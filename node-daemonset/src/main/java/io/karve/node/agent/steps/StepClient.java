package io.karve.node.agent.steps;

import io.karve.node.agent.network.Backoff;
import io.karve.protocol.link.CallException;
import io.karve.protocol.step.StepCall;
import io.karve.protocol.step.StepIo;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** One srun's connection, and the steps that must not outlive it. */
public final class StepClient {
    private static final System.Logger LOG = System.getLogger(StepClient.class.getName());

    /** After this long without a client, a keeper closes a step by itself. */
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    private final long uid;
    private final StepRouter router;
    private final Set<StepIo.CloseStep> owed = ConcurrentHashMap.newKeySet();
    private volatile boolean gone;

    public StepClient(long uid, StepRouter router) {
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
                owed.remove(close);
                yield done;
            }
            // An srun that resumes with a new agent starts nothing, and is known by what it reads and writes.
            case StepIo<?> io -> use(new StepIo.CloseStep(io.node(), io.step()), io);
        };
    }

    private Object use(StepIo.CloseStep closing, StepCall<?> call) {
        boolean first = owed.add(closing);
        try {
            return router.fromCommand(uid, call);
        } catch (CallException e) {
            if (first && (e.kind() == CallException.Kind.NOT_FOUND || e.kind() == CallException.Kind.FORBIDDEN)) {
                owed.remove(closing);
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
        owed.forEach(closing -> Thread.ofVirtual().start(() -> close(closing)));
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
        }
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
