package io.karve.operator.power;

import io.karve.core.maintenance.Power;
import io.karve.core.maintenance.Turn;
import io.karve.operator.loop.Loop;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Watches a BMC that could not be read when its node was wanted, as with a wrong password. Nothing is known against the
 * node, so it counts as asleep again as soon as it could be woken.
 */
record Vigil(Errand errand, Supplier<Optional<Bmc>> bmc) {
    /** Ends the stored reason, from which the next operator knows to go on watching. */
    static final String PROMISE = ". It returns by itself once its BMC can be read";

    private static final Duration PAUSE = Duration.ofSeconds(10);

    static boolean isOwed(Power power) {
        return power.stage() == Power.Stage.WAKE_FAILED
                && power.reason() != null
                && power.reason().endsWith(PROMISE);
    }

    void keep() throws InterruptedException {
        do {
            // The cure may be another address.
            Optional<Bmc> present = errand.ask(bmc);
            if (present.isPresent() && present.get().isReadable()) {
                errand.report(new Turn.PowerDecided(errand.power().at(Power.Stage.POWERED_DOWN, Loop.now())));
            }
        } while (errand.pause(PAUSE));
    }
}
