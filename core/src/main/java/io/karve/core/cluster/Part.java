package io.karve.core.cluster;

import io.karve.core.hardware.Share;
import io.karve.core.job.Attempt;
import io.karve.core.job.Checkpoint;
import io.karve.core.node.End;
import io.karve.core.node.Holding;
import io.karve.core.node.Order;
import io.karve.core.node.Timing;
import io.karve.core.site.Outage;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One node's part of a run: what the node is to do, and what is known of it. */
final class Part {
    final Attempt attempt;
    final Share share;

    /** Absent if the node was deleted before this machine began. */
    final @Nullable NodeEntry node;

    /** Absent until the start is stored. */
    Order.@Nullable Want want;

    @Nullable
    Timing timing;

    Holding.@Nullable Stage stage;

    @Nullable
    End end;

    @Nullable
    Checkpoint checkpoint;

    @Nullable
    String stall;

    /** What became of the node, if no end will come from it: "has rebooted". */
    @Nullable
    String lost;

    Part(Attempt attempt, Share share, @Nullable NodeEntry node) {
        this.attempt = attempt;
        this.share = share;
        this.node = node;
    }

    boolean isClear() {
        return end != null || lost != null;
    }

    boolean isConnected() {
        return node != null && node.isConnected();
    }

    boolean isStopping() {
        return want == Order.Want.STOP || stage == Holding.Stage.STOPPING;
    }

    boolean isPastHeld() {
        return stage != null && stage.isPastHeld();
    }

    /** A script that runs is not ordered again, which spares sending it. */
    Optional<Order> order() {
        return Optional.ofNullable(want)
                .map(wanted -> new Order(
                        attempt, share, wanted == Order.Want.RUN && isPastHeld() ? Order.Want.HOLD : wanted, timing));
    }

    /** Takes in what the node has reported, and what has happened to it. */
    void observe() {
        if (isClear()) {
            return;
        }
        if (node == null || node.removed) {
            lose("has been deleted");
            return;
        }
        Holding holding = node.holdings.get(attempt);
        if (holding != null) {
            checkpoint = holding.checkpoint();
            stall = holding.stall();
        }
        End reported = holding != null && holding.stage() == Holding.Stage.ENDED ? holding.end() : null;
        boolean rebooted = node.bootId != null && !node.bootId.equals(share.bootId());
        Optional<Outage> down = node.downMark();
        // A later boot's word that nothing ran says nothing of the earlier boot.
        if (reported != null && !(rebooted && reported.started() == null)) {
            stage = Holding.Stage.ENDED;
            end = reported;
            node.host.release(attempt.job());
        } else if (down.isPresent()) {
            lose("was marked down (" + down.get().reason() + ")");
        } else if (rebooted) {
            lose("has rebooted");
        } else if (holding != null) {
            stage = holding.stage();
        } else if (stage != null) {
            lose("no longer knows of the job");
        }
    }

    void lose(String what) {
        lost = what;
        if (node != null) {
            node.host.release(attempt.job());
        }
    }
}
