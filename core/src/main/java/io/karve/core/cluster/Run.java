package io.karve.core.cluster;

import io.karve.core.hardware.Share;
import io.karve.core.job.Attempt;
import io.karve.core.job.Start;
import io.karve.core.node.End;
import io.karve.core.node.Holding;
import io.karve.core.node.Order;
import io.karve.core.node.Timing;
import java.time.Instant;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One attempt, from its placement until its end is stored. */
final class Run {
    private static final Set<End.Cause> BEFORE_THE_SCRIPT =
            Set.of(End.Cause.STOPPED, End.Cause.REFUSED, End.Cause.NODE_FAULT, End.Cause.TIME_LIMIT);

    final Attempt attempt;
    Start start;
    private final Map<String, Part> parts = new LinkedHashMap<>();
    private final boolean restored;
    private boolean runOrdered;
    private boolean retimed;

    /** A restored run is one whose orders an earlier machine may have sent. */
    Run(Attempt attempt, Start start, Nodes nodes, boolean restored) {
        this.attempt = attempt;
        this.start = start;
        this.restored = restored;
        for (Share share : start.allocation().shares()) {
            var part = new Part(attempt, share, nodes.find(share.node()).orElse(null));
            part.want = restored ? Order.Want.HOLD : null;
            part.timing = timing();
            parts.put(share.node(), part);
        }
    }

    Collection<Part> parts() {
        return parts.values();
    }

    Part first() {
        return parts.values().iterator().next();
    }

    Optional<Part> partOn(String node) {
        return Optional.ofNullable(parts.get(node));
    }

    Optional<Instant> limitReached() {
        return start.limitReached();
    }

    void retime(Start changed) {
        start = changed;
        retimed = true;
    }

    /** Absent while the nodes are known to have it from the launch. */
    @Nullable
    Timing timing() {
        return restored || retimed
                ? new Timing(
                        start.timeLimit(),
                        start.pauses().isPaused(),
                        Timing.Yield.of(start.preemption()),
                        start.checkpoint())
                : null;
    }

    boolean isClear() {
        return parts().stream().allMatch(Part::isClear);
    }

    /** Whether a node has itself ended the attempt. Nodes keep such facts, so acting on them needs no write. */
    boolean isEnding() {
        return first().stage == Holding.Stage.STOPPING || parts().stream().anyMatch(part -> part.end != null);
    }

    /** Whether it is certain that the script has not run. */
    boolean neverBegan() {
        End end = first().end;
        return end == null
                ? !restored && !runOrdered
                : end.started() == null && BEFORE_THE_SCRIPT.contains(end.cause());
    }

    /** The first node that has drained itself over this attempt. */
    Optional<Part> nodeFault() {
        return parts().stream()
                .filter(part -> part.end != null && part.end.cause() == End.Cause.NODE_FAULT)
                .findFirst();
    }

    /** Whether the script is not known to have been ordered, so that giving up costs nothing. */
    boolean isGathering() {
        return neverBegan() || (!runOrdered && first().isConnected() && !first().isPastHeld());
    }

    /** What each node should be told now. */
    Order.Want wantOf(Part part, boolean stopping) {
        if (stopping) {
            return Order.Want.STOP;
        }
        if (part.equals(first())) {
            runOrdered |= parts().stream()
                    .allMatch(
                            other -> other.isConnected() && (other.equals(part) || other.stage == Holding.Stage.HELD));
            if (runOrdered) {
                return Order.Want.RUN;
            }
        }
        return Order.Want.HOLD;
    }
}
