package io.karve.operator.gateway;

import io.karve.protocol.link.Call;
import io.karve.protocol.link.CallException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;

/** Keeps one caller from crowding out the rest: a few of their calls work at once, and the others wait behind those. */
public final class Turns {
    static final int WORKING = 16;
    static final int OPEN = 16_384;

    private record Line(Semaphore turns, int open) {}

    private final Map<String, Line> lines = new ConcurrentHashMap<>();

    /** For a call that spends its time asleep, and so takes no turn. */
    <T> T asleep(String caller, Supplier<T> call) {
        return open(caller, _ -> call.get());
    }

    <T> T working(String caller, Supplier<T> call) {
        return open(caller, turns -> {
            try {
                if (!turns.tryAcquire(Call.LONGEST_WAIT.toMillis(), TimeUnit.MILLISECONDS)) {
                    throw new CallException(
                            CallException.Kind.UNAVAILABLE,
                            "the operator is still busy with earlier calls of " + caller);
                }
            } catch (InterruptedException e) {
                throw new CallException(CallException.Kind.UNAVAILABLE, "the operator is stopping");
            }
            try {
                return call.get();
            } finally {
                turns.release();
            }
        });
    }

    private <T> T open(String caller, Function<Semaphore, T> call) {
        Line line = lines.compute(
                caller,
                (_, before) -> before == null
                        ? new Line(new Semaphore(WORKING, true), 1)
                        : new Line(before.turns(), before.open() + 1));
        try {
            if (line.open() > OPEN) {
                throw new CallException(
                        CallException.Kind.UNAVAILABLE, caller + " awaits " + OPEN + " answers, which is the limit");
            }
            return call.apply(line.turns());
        } finally {
            lines.computeIfPresent(
                    caller, (_, after) -> after.open() == 1 ? null : new Line(after.turns(), after.open() - 1));
        }
    }
}
