package io.karve.core.simulation;

import static io.karve.core.simulation.BrokenPromise.require;

import io.karve.core.hardware.Share;
import io.karve.core.job.Attempt;
import io.karve.core.job.JobStatus;
import io.karve.core.job.Preemption;
import io.karve.core.job.Size;
import io.karve.core.job.Start;
import io.karve.core.node.End;
import io.karve.core.node.Stake;
import java.time.Instant;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What has really become of one attempt, whatever any operator believes. */
final class Trail {
    final Attempt attempt;
    final Store.Row row;

    /** No later than its first placement, and the term of that. */
    final Instant placed;

    final long term;
    final Set<String> heldOn = new HashSet<>();

    /** By node, while it has processes there. */
    final Map<String, Share> live = new TreeMap<>();

    /** The nodes whose keepers have frozen it so that it lends its cores. */
    final Set<String> lendsOn = new HashSet<>();

    /** The latest that had it running. */
    @Nullable
    JobStatus stored;

    @Nullable
    Preemption preemption;

    boolean storedAsLending;
    boolean awaitsItsCores;
    Instant lastHeld = Instant.MIN;

    /** Whether some node has reported its end. */
    boolean ending;

    /** Whether a node has held it that no operator could have known of, or only in order to stop it. */
    boolean fleeting;

    /** Whether it may leave later than was planned when it started. */
    boolean offPlan;

    boolean began;

    /** Whether its first node has begun to end it with no order to. */
    boolean stopsByItself;

    boolean reachedLimit;

    /** Whether its script has exited with 0 on the notice of a preemption. */
    boolean answeredNotice;

    /** On the node that runs the script. */
    @Nullable
    End end;

    Trail(Attempt attempt, Store.Row row, Instant placed, long term) {
        this.attempt = attempt;
        this.row = row;
        this.placed = placed;
        this.term = term;
    }

    JobStatus status() {
        require(stored != null, "nothing is ordered before its start is stored", attempt);
        return Objects.requireNonNull(stored);
    }

    Start start() {
        return Objects.requireNonNull(status().start());
    }

    Stake stake() {
        Start start = start();
        return new Stake(
                attempt,
                row.job.owner().name(),
                start.association(),
                start.partition(),
                Size.of(start.allocation()),
                start.licenses(),
                start.parts());
    }

    boolean runsScript() {
        return began && end == null;
    }
}
