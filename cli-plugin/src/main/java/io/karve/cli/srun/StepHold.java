package io.karve.cli.srun;

import io.karve.cli.allocation.Tenancy;
import io.karve.cli.command.Gateway;
import io.karve.cli.command.RetryKey;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.protocol.link.Call;
import io.karve.protocol.link.CallException;
import io.karve.protocol.step.StepCall;
import io.karve.protocol.step.StepTurn;
import java.io.PrintStream;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** What a step holds of its job, from when its turn has come until it is closed. */
final class StepHold implements AutoCloseable {
    /** A step that has waited this long says so. */
    private static final Duration MOMENT = Duration.ofSeconds(1);

    private static final Duration RENEWAL = Duration.ofMinutes(1);

    private final StepCall.Layout layout;
    private final Gateway gateway;
    private final CountDownLatch released = new CountDownLatch(1);

    private StepHold(StepCall.Layout layout, Gateway gateway) {
        this.layout = layout;
        this.gateway = gateway;
    }

    /** Waits until the job's other steps leave room. */
    static StepHold await(List<Piece> pieces, Gateway gateway, PrintStream err) {
        StepWish wish = pieces.getFirst().wish();
        List<StepTurn.Wish> wishes = pieces.stream().map(Piece::placement).toList();
        String key = RetryKey.next();
        Duration limit = wish.terms().immediate();
        long began = System.nanoTime();
        for (boolean waited = false; ; waited = true) {
            Duration left = limit.minusNanos(System.nanoTime() - began);
            Duration patience = Collections.min(List.of(left, waited ? Call.LONGEST_WAIT : MOMENT));
            StepCall.Layout layout = gateway.callStep(new StepTurn.PlaceStep(
                            wish.job(), key, wishes, wish.terms().sharing(), patience))
                    .layout();
            if (layout != null) {
                if (waited && !wish.quiet()) {
                    err.println("srun: Step created for StepId=" + layout.step());
                }
                return new StepHold(layout, gateway);
            }
            if (patience.equals(left)) {
                gateway.callStep(new StepTurn.WithdrawStep(wish.job(), key));
                throw new InvalidInputException("Unable to create step for job " + wish.job() + ": " + Tenancy.BUSY)
                        .asRefusal();
            }
            if (!waited && !wish.quiet()) {
                err.println("srun: Job " + wish.job() + " step creation temporarily disabled, retrying (Requested nodes"
                        + " are busy)"
                        + (wish.terms().sharing().isExact(wish.request()) ? "" : "; see --exact and --overlap"));
                err.flush();
            }
        }
    }

    StepCall.Layout layout() {
        return layout;
    }

    /** Until this is closed, tells the nodes that srun is there, which they would not hear while its output is stalled. */
    void keep(StepNodes nodes) {
        Thread.startVirtualThread(() -> renew(nodes));
    }

    private void renew(StepNodes nodes) {
        try {
            while (!released.await(RENEWAL.toSeconds(), TimeUnit.SECONDS)) {
                nodes.signal(0);
                tell(new StepTurn.RenewStep(layout.step()));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void close() {
        released.countDown();
        tell(new StepTurn.ReleaseStep(layout.step()));
    }

    private void tell(StepTurn<Call.Done> call) {
        try {
            gateway.callStep(call);
        } catch (CallException e) {
            // The job has ended, which the step's readers report.
            released.countDown();
        }
    }
}
