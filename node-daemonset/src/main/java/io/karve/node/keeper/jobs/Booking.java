package io.karve.node.keeper.jobs;

import io.karve.core.node.End;
import io.karve.node.keeper.journal.Entry;
import io.karve.node.keeper.journal.History;
import io.karve.node.keeper.journal.Journal;
import io.karve.protocol.keeper.ToKeeper;
import io.karve.protocol.launch.Launch;
import java.util.List;
import java.util.Optional;

/** An attempt on paper: the order to hold it, its journal, and what earlier keepers wrote there. */
record Booking(Entry.Held held, Journal journal, History history) {
    ToKeeper.Hold order() {
        return held.order();
    }

    Launch launch() {
        return order().launch();
    }

    String node() {
        return order().share().node();
    }

    /** Whether an earlier keeper got this far. */
    boolean has(Class<? extends Entry> kind) {
        return history.first(kind).isPresent();
    }

    Optional<End> earlierEnd() {
        List<End.StepEnd> steps = history.all(Entry.StepEnded.class).stream()
                .map(Entry.StepEnded::end)
                .toList();
        return history.first(Entry.Ended.class).map(ended -> withSteps(ended.end(), steps));
    }

    /** Its steps have lines of their own. */
    void noteEnd(End end) {
        journal.note(new Entry.Ended(withSteps(end, List.of())));
    }

    private static End withSteps(End end, List<End.StepEnd> steps) {
        return new End(end.cause(), end.exit(), end.message(), end.started(), end.at(), steps, end.used());
    }
}
