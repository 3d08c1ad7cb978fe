package io.karve.node.keeper.jobs;

import io.karve.core.job.Attempt;
import io.karve.core.node.Holding;
import io.karve.node.keeper.waiting.Waits;
import io.karve.protocol.keeper.FromKeeper;
import io.karve.protocol.launch.Launch;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The latest word on each attempt, and who hears it. A new listener misses nothing between the inventory and the news. */
public final class Reports {

    private final @Nullable String unenforced;
    private final Map<Attempt, FromKeeper.Kept> kept = new LinkedHashMap<>();
    private Consumer<FromKeeper> listener = _ -> {};

    Reports(@Nullable String unenforced) {
        this.unenforced = unenforced;
    }

    /** Replaces the listener. */
    public synchronized void sendTo(Consumer<FromKeeper> next) {
        listener = next;
        next.accept(new FromKeeper.Inventory(List.copyOf(kept.values()), unenforced));
    }

    /** For later inventories only. */
    synchronized void list(Launch launch, Holding holding) {
        kept.put(holding.attempt(), new FromKeeper.Kept(launch, holding));
    }

    synchronized void announce(Launch launch, Holding holding) {
        list(launch, holding);
        listener.accept(new FromKeeper.Progress(holding));
    }

    /** Announces a change to the latest word on an attempt that has not ended. */
    synchronized void amend(Launch launch, UnaryOperator<Holding> change) {
        FromKeeper.Kept known = kept.get(launch.attempt());
        if (known != null && known.holding().stage() != Holding.Stage.ENDED) {
            announce(launch, change.apply(known.holding()));
        }
    }

    /** For news that nothing waits for. It then takes no CPU from the script's start, and a brief job's is never sent. */
    synchronized void mention(Launch launch, Holding holding) {
        list(launch, holding);
        Waits.soon(() -> announceIfLatest(holding));
    }

    private synchronized void announceIfLatest(Holding holding) {
        FromKeeper.Kept known = kept.get(holding.attempt());
        if (known != null && known.holding().equals(holding)) {
            listener.accept(new FromKeeper.Progress(holding));
        }
    }

    synchronized Optional<Launch> launchOf(Attempt attempt) {
        return Optional.ofNullable(kept.get(attempt)).map(FromKeeper.Kept::launch);
    }

    synchronized boolean has(Attempt attempt) {
        return kept.containsKey(attempt);
    }

    /** Whether the attempt had ended, without which it is not forgotten. */
    synchronized boolean forget(Attempt attempt) {
        FromKeeper.Kept known = kept.get(attempt);
        return known != null && known.holding().stage() == Holding.Stage.ENDED && kept.remove(attempt) != null;
    }
}
