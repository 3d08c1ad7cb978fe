package io.karve.node.keeper.jobs;

import io.karve.core.node.End;
import io.karve.core.node.Holding;
import io.karve.core.node.Holding.Stage;
import org.jspecify.annotations.Nullable;

/** What the agent is told of one attempt. */
record Standing(Reports reports, Booking booking, Brackets brackets, Checkpoints checkpoints) {
    /** For later inventories only. */
    void list(Holding holding) {
        reports.list(booking.launch(), holding);
    }

    void announce(Stage stage) {
        reports.announce(booking.launch(), at(stage));
    }

    void mention(Stage stage) {
        reports.mention(booking.launch(), at(stage));
    }

    /** The job's own thread may have moved on meanwhile, and a stage never goes back. */
    void announceCheckpoint() {
        reports.amend(booking.launch(), known -> at(known.stage()).stalledBy(known.stall()));
    }

    /** It holds until the next stage is announced, and is void if that has been. */
    void announceStall(Stage stage, String what) {
        reports.amend(booking.launch(), known -> known.stage() == stage ? known.stalledBy(what) : known);
    }

    /** False once its end is in accounting. */
    boolean isListed() {
        return reports.has(booking.launch().attempt());
    }

    Holding at(Stage stage) {
        return holding(stage, null, null);
    }

    Holding ended(End end) {
        return holding(Stage.ENDED, end, brackets.fault());
    }

    private Holding holding(Stage stage, @Nullable End end, @Nullable String fault) {
        return new Holding(booking.launch().attempt(), booking.order().share(), stage, end, fault, checkpoints.last());
    }
}
