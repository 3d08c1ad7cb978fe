package io.karve.core.simulation;

import io.karve.core.hardware.Share;
import io.karve.core.job.Attempt;
import io.karve.core.job.Exit;
import io.karve.core.job.Start;
import io.karve.core.node.End;
import io.karve.core.node.FromNode;
import io.karve.core.node.Holding;
import io.karve.core.node.Timing;
import io.karve.core.site.Settings;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A keeper that runs scripts on the simulation's clock. It obeys blindly, so that a wrong order shows. */
final class SimulatedKeeper {
    private static final Exit TERMINATED = new Exit(0, 15);

    private final Timeline timeline;
    private final Store store;
    private final Promises promises;
    private final Map<Attempt, Holding> journal = new LinkedHashMap<>();
    private final Map<Attempt, Instant> begun = new HashMap<>();
    private final Set<Attempt> orphans = new HashSet<>();
    Consumer<Holding> listener = _ -> {};
    boolean faulty;

    SimulatedKeeper(Timeline timeline, Store store, Promises promises) {
        this.timeline = timeline;
        this.store = store;
        this.promises = promises;
    }

    List<Holding> inventory() {
        return List.copyOf(journal.values());
    }

    void hold(Attempt attempt, Share share) {
        if (journal.containsKey(attempt)) {
            return;
        }
        if (faulty) {
            faulty = false;
            put(new Holding(
                    attempt,
                    share,
                    Holding.Stage.ENDED,
                    new End(End.Cause.NODE_FAULT, null, "no cgroup", null, timeline.now(), List.of())));
            return;
        }
        promises.held(attempt, share);
        put(new Holding(attempt, share, Holding.Stage.HELD, null));
        Start start = promises.startOf(attempt);
        if (!start.timeLimit().isUnlimited()) {
            timeline.after(
                    Duration.ofSeconds(start.timeLimit().seconds()),
                    () -> end(attempt, End.Cause.TIME_LIMIT, TERMINATED));
        }
    }

    void run(Attempt attempt) {
        Holding holding = journal.get(attempt);
        if (holding == null || holding.stage() != Holding.Stage.HELD) {
            return;
        }
        Script script = store.row(attempt.job()).script;
        if (script.cause() == End.Cause.LAUNCH_FAILED) {
            end(attempt, script.cause(), null);
            return;
        }
        promises.began(attempt);
        begun.put(attempt, timeline.now());
        put(new Holding(attempt, holding.share(), Holding.Stage.RUNNING, null));
        timeline.after(script.runtime(), () -> {
            boolean orphan = orphans.contains(attempt);
            end(attempt, orphan ? End.Cause.EXIT_LOST : script.cause(), orphan ? null : script.exit());
        });
    }

    /** A simulated script runs on through a suspension, and may or may not end on the notice of a preemption. */
    void retime(Attempt attempt, Timing timing) {
        Holding holding = journal.get(attempt);
        if (holding == null || holding.stage() == Holding.Stage.ENDED) {
            return;
        }
        promises.retimed(attempt, holding.share(), timing);
        if (timing.yields() == Timing.Yield.AFTER_GRACE
                && holding.stage() == Holding.Stage.RUNNING
                && timeline.chance(0.5)) {
            end(attempt, End.Cause.EXITED, Exit.SUCCESS);
        }
    }

    void stop(Attempt attempt) {
        end(attempt, End.Cause.STOPPED, TERMINATED);
    }

    void drop(Attempt attempt) {
        promises.dropped(attempt);
        journal.remove(attempt);
    }

    /** The scripts run on, but nobody will see how they exit. */
    void die() {
        orphans.addAll(begun.keySet());
    }

    /** What was live is journalled as NODE_DOWN, or is gone without a trace. */
    void reboot() {
        for (Holding holding : inventory()) {
            if (holding.stage() != Holding.Stage.ENDED) {
                finish(holding, End.Cause.NODE_DOWN, null, timeline.now());
                if (timeline.chance(0.5)) {
                    journal.remove(holding.attempt());
                }
            }
        }
    }

    private void end(Attempt attempt, End.Cause cause, @Nullable Exit exit) {
        Holding holding = journal.get(attempt);
        if (holding == null || holding.stage().compareTo(Holding.Stage.STOPPING) >= 0) {
            return;
        }
        var stopping = new Holding(attempt, holding.share(), Holding.Stage.STOPPING, null);
        put(stopping);
        Instant at = timeline.now();
        timeline.after(timeline.chance(0.2) ? timeline.upTo(Settings.DEFAULT.killGrace()) : Duration.ZERO, () -> {
            if (stopping.equals(journal.get(attempt))) {
                finish(stopping, cause, exit, at);
            }
        });
    }

    private void finish(Holding holding, End.Cause cause, @Nullable Exit exit, Instant at) {
        Instant started = begun.remove(holding.attempt());
        promises.released(holding.attempt(), holding.share());
        put(new Holding(
                holding.attempt(),
                holding.share(),
                Holding.Stage.ENDED,
                new End(cause, started == null ? null : exit, "", started, at, List.of())));
    }

    private void put(Holding holding) {
        timeline.note(holding.share().node() + " keeper", holding);
        journal.put(holding.attempt(), holding);
        listener.accept(holding);
    }

    FromNode withStakes(FromNode message) {
        return message instanceof FromNode.AllHoldings all
                ? all.with(all.holdings().stream()
                        .filter(holding -> holding.stage() != Holding.Stage.ENDED)
                        .map(holding -> promises.stakeOf(holding.attempt()))
                        .toList())
                : message;
    }
}
