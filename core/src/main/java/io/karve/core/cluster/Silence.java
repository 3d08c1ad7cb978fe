package io.karve.core.cluster;

import io.karve.core.job.Phase;
import io.karve.core.job.Reason;
import io.karve.core.job.Why;
import io.karve.core.site.Settings;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/** Silence is not death: how long a run waits for a node that does not respond, and what happens then. */
final class Silence {
    sealed interface Patience {
        Instant until();
    }

    /** The part is taken for lost. What is left of it is killed when its node returns. */
    record WriteOff(Instant until) implements Patience {}

    record Stop(Instant until, Phase outcome, Why why) implements Patience {}

    private Silence() {}

    /** Empty if the part's node responds, or is to be waited for without end. */
    static Optional<Patience> patience(
            JobEntry entry, Run run, Part part, Settings settings, Optional<Instant> calmSince) {
        Instant since = part.node == null ? null : part.node.silentSince;
        if (since == null || part.isClear()) {
            return Optional.empty();
        }
        if (entry.status.outcome() == Phase.CANCELLED || run.isGathering()) {
            return Optional.of(new WriteOff(since.plus(settings.reconnect())));
        }
        Instant longSilent = since.plus(settings.silence());
        if (entry.status.outcome() != null || run.isEnding()) {
            return Optional.of(new WriteOff(longSilent));
        }
        String node = part.share.node();
        Optional<Patience> overdue = run.limitReached()
                .map(limit -> new Stop(
                        later(limit.plus(settings.killGrace()), longSilent),
                        Phase.TIMEOUT,
                        new Why(
                                Reason.TIME_LIMIT,
                                "It passed its time limit while node " + node
                                        + " was not responding, so how it ended is not known. Check its output.")));
        Optional<Patience> requeue = calmSince
                .filter(_ -> entry.job.request().requeue().orElse(false))
                .map(calm -> new Stop(
                        later(calm.plus(settings.silence()), longSilent),
                        Phase.NODE_FAIL,
                        Verdict.nodeFailure(node, "stopped responding")));
        return Stream.concat(overdue.stream(), requeue.stream()).min(Comparator.comparing(Patience::until));
    }

    private static Instant later(Instant one, Instant other) {
        return one.isAfter(other) ? one : other;
    }
}
