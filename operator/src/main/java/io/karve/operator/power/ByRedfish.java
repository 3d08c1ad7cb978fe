package io.karve.operator.power;

import io.karve.core.maintenance.Turn;
import java.time.Duration;
import java.time.Instant;

/** Looks at the PowerState before each reset, so an errand that a new operator takes up again does no harm. */
record ByRedfish(Errand errand, Bmc bmc) {
    private static final int TRIES = 4;
    /** A BMC may go on saying Off for a while after it has taken the request. */
    private static final Duration ASK_AGAIN = Duration.ofSeconds(30);

    /** Watches until the agent is back, since a host that seemed on may have been finishing its shutdown. */
    void up() throws InterruptedException {
        Instant asked = null;
        int failures = 0;
        do {
            if (errand.agentResponds()) {
                return;
            }
            try {
                Bmc.Machine machine = bmc.read();
                if ((machine.isOff() || machine.isPaused()) && (asked == null || hasPassed(asked, ASK_AGAIN))) {
                    errand.confirm();
                    bmc.reset(machine, machine.isOff() ? Bmc.Reset.ON : Bmc.Reset.RESUME);
                    asked = Instant.now();
                }
                failures = 0;
            } catch (SwitchException e) {
                if (asked == null && ++failures == TRIES) {
                    errand.failed(bmc.isReadable() ? e : new SwitchException(e.getMessage() + Vigil.PROMISE));
                }
            }
        } while (errand.pause());
    }

    void down() throws InterruptedException {
        Duration half = errand.limit().dividedBy(2);
        Instant asked = null;
        do {
            try {
                Bmc.Machine machine = bmc.read();
                boolean responds = errand.agentResponds();
                if (machine.isOff() && !responds) {
                    errand.report(new Turn.SwitchedOff());
                } else if (machine.isOff() && errand.isLate()) {
                    throw new SwitchException(
                            "its agent responds although " + bmc.address() + " is off; is that another host's BMC?");
                } else if (asked == null && machine.isOn() && !errand.isLate()) {
                    errand.confirm();
                    bmc.reset(machine, Bmc.Reset.SHUT_DOWN);
                    asked = Instant.now();
                } else if (asked != null && !responds && hasPassed(asked, half)) {
                    // That the agent has gone shows this to be the right host, and its shutdown to hang.
                    errand.confirm();
                    bmc.reset(machine, Bmc.Reset.FORCE_OFF);
                }
            } catch (SwitchException e) {
                errand.failed(e);
            }
        } while (errand.pause());
    }

    private static boolean hasPassed(Instant since, Duration time) {
        return Instant.now().isAfter(since.plus(time));
    }
}
