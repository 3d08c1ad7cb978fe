package io.karve.cli.waiting;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.jobspec.value.Controls;
import io.karve.jobspec.value.JobId;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobFilter;
import io.karve.protocol.gateway.JobView;
import io.karve.protocol.link.CallException;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A line on the terminal that says why a job waits and for how long. It is redrawn in place, and gone once closed. */
public final class WaitLine implements AutoCloseable {
    private static final String ERASE = "\r\033[K";
    /** A line that wrapped could not be erased. */
    private static final String NO_WRAP = "\033[?7l";

    private static final String WRAP = "\033[?7h";

    /** An estimate makes the operator plan the whole queue. */
    private static final int SECONDS_PER_ESTIMATE = 30;

    private final JobId id;
    private final Caller caller;
    private final Gateway gateway;
    private final CountDownLatch closed = new CountDownLatch(1);
    private boolean drawn;

    public WaitLine(JobId id, Caller caller, Gateway gateway) {
        this.id = id;
        this.caller = caller;
        this.gateway = gateway;
    }

    /** From a second from now, so that a short wait shows nothing. */
    public void show() {
        if (caller.isWatched()) {
            caller.out().flush();
            Thread.ofPlatform().daemon().name("waiting").start(this::follow);
        }
    }

    private void follow() {
        Instant start = null;
        try {
            for (long seconds = 0; !closed.await(1, TimeUnit.SECONDS); seconds++) {
                try {
                    start = look(start, seconds % SECONDS_PER_ESTIMATE == 0);
                } catch (CallException e) {
                    draw("job " + id + ": " + e.getMessage());
                }
            }
        } catch (InterruptedException e) {
            close();
        }
    }

    /** Gives the expected start. */
    private @Nullable Instant look(@Nullable Instant start, boolean estimate) {
        if (!caller.isWatched()) {
            return start;
        }
        GatewayCall.Jobs reply = gateway.call(new GatewayCall.ListJobs(JobFilter.of(List.of(id)), false));
        List<JobView> live =
                reply.jobs().stream().filter(job -> !job.phase().isFinal()).toList();
        var standing = new Standing(id, live, start);
        if (estimate && standing.waits()) {
            var starts = gateway.call(new GatewayCall.EstimateStarts(
                            List.of(live.getFirst().id())))
                    .starts();
            standing = new Standing(
                    id, live, starts.isEmpty() ? null : starts.getFirst().at());
        }
        draw(standing.at(reply.now()));
        return standing.start();
    }

    private synchronized void draw(String text) {
        if (closed.getCount() > 0) {
            drawn = true;
            // Back to the margin, since the echo of a Ctrl-C at the far end would begin another line.
            print(ERASE + NO_WRAP + Controls.masked(text) + WRAP + "\r");
        }
    }

    @Override
    public synchronized void close() {
        closed.countDown();
        // In the background, the line is the shell's.
        if (drawn && caller.isWatched()) {
            print(ERASE);
        }
        drawn = false;
    }

    private void print(String text) {
        caller.err().print(text);
        caller.err().flush();
    }
}
