package io.karve.node.agent.health;

import io.karve.core.health.Ailment;
import io.karve.node.agent.keeping.Keepers;
import io.karve.protocol.agent.Checks;
import io.karve.protocol.keeper.HostCall;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Has the keeper run the admin's script, one run at a time, on a thread that nothing waits for. */
final class ScriptCheck {
    private Checks.@Nullable Script script;
    private Ailment ailment = Ailment.NONE;
    private Instant due = Instant.EPOCH;
    private boolean running;
    private boolean known;

    /** A changed script keeps the verdict of the one before until it has run. */
    synchronized void use(Checks.@Nullable Script wanted) {
        if (wanted == null) {
            ailment = Ailment.NONE;
            known = true;
        } else if (!Objects.equals(wanted, script)) {
            pardon();
        }
        script = wanted;
    }

    synchronized void pardon() {
        ailment = ailment.pardoned();
        due = Instant.EPOCH;
    }

    /** False until the first run of an agent that started with a script has ended. */
    synchronized boolean isKnown() {
        return known;
    }

    synchronized @Nullable String failure() {
        return ailment.reason();
    }

    /** Runs fall on whole multiples of the interval, so that the ranks of a parallel job are all disturbed at once. */
    synchronized void startIfDue(Keepers keeper, Instant now, Runnable changed) {
        Checks.Script run = script;
        if (run == null || running || now.isBefore(due)) {
            return;
        }
        long interval = run.interval().toSeconds();
        due = Instant.ofEpochSecond((now.getEpochSecond() / interval + 1) * interval);
        running = true;
        var call = new HostCall.RunScript(now, Checks.Script.TITLE, run.command(), run.variables(), run.timeout());
        Thread.ofVirtual().name("health-check").start(() -> {
            if (conclude(run, HostCall.ScriptRun.await(() -> keeper.call(call)))) {
                changed.run();
            }
        });
    }

    /** Says whether there is news. */
    private synchronized boolean conclude(Checks.Script run, Optional<HostCall.ScriptRun> end) {
        running = false;
        if (end.isEmpty() || !run.equals(script)) {
            due = Instant.EPOCH;
            return false;
        }
        String before = ailment.reason();
        ailment = ailment.afterIgnoringNumbers(end.get().failure(), Instant.now());
        boolean news = !known || !Objects.equals(before, ailment.reason());
        known = true;
        return news;
    }
}
