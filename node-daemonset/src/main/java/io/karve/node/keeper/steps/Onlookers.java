package io.karve.node.keeper.steps;

import io.karve.node.keeper.waiting.Waits;
import io.karve.protocol.keeper.HostCall;
import io.karve.protocol.link.CallException;
import io.karve.protocol.step.Glimpse;
import io.karve.protocol.step.StepId;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The steps of one attempt that sattach has visited. They stay a while after their srun has closed them. */
final class Onlookers {
    private static final Duration AFTERGLOW = Duration.ofSeconds(30);

    private final Map<Integer, Step> visited = new ConcurrentHashMap<>();

    /** The step is absent if it is not open. */
    Glimpse answer(HostCall.VisitStep call, @Nullable Step open) throws InterruptedException {
        if (open != null) {
            visited.putIfAbsent(call.step(), open);
        }
        Step step = visited.get(call.step());
        if (step == null) {
            throw new CallException(
                    CallException.Kind.NOT_FOUND,
                    "step " + new StepId(call.attempt(), call.step()) + " is not running");
        }
        return step.visit(call.visit());
    }

    void closed(int number, Tap tap) {
        if (!visited.containsKey(number)) {
            tap.discard();
            return;
        }
        tap.complete();
        Waits.after(AFTERGLOW, () -> {
            visited.remove(number);
            tap.discard();
        });
    }
}
