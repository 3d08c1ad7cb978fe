package io.karve.operator.priority;

import io.karve.core.charges.Unknown;
import io.karve.core.cluster.Event;
import io.karve.operator.accounting.PastRuns;
import io.karve.operator.accounting.PastUse;
import io.karve.operator.jobs.Ledger;
import io.karve.operator.loop.Loop;
import io.karve.protocol.link.CallException;
import java.lang.System.Logger.Level;
import java.time.Duration;

/** Asks accounting, off the loop and until it answers, for the use and run times from before the operator started. */
public record UseRecall(Loop loop, Ledger ledger) {
    private static final Duration RETRY = Duration.ofSeconds(2);

    /** On the loop, once the machine is loaded. */
    public void begin() {
        loop.machine()
                .unknownUse()
                .ifPresent(unknown -> Thread.ofVirtual().name("past-use").start(() -> read(unknown)));
    }

    private void read(Unknown unknown) {
        try {
            loop.post(ledger.read(
                    records -> new Event.UseRecalled(PastUse.read(records, unknown), PastRuns.read(records, unknown))));
        } catch (CallException e) {
            System.getLogger(UseRecall.class.getName()).log(Level.DEBUG, "past use waits for accounting", e);
            var _ = loop.after(RETRY, this::begin);
        }
    }
}
