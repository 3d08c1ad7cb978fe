package io.karve.core.simulation;

import io.karve.core.hardware.Share;
import io.karve.core.job.Attempt;
import io.karve.core.node.Holding;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** A keeper that runs scripts on the simulation's clock. It obeys blindly, so that a wrong order shows. */
final class SimulatedKeeper {
    /** A share that is held later than this after its placement outlasts the plans that were made with it. */
    private static final Duration PROMPTLY = Duration.ofSeconds(20);

    private final World world;
    private final WallClock clock;
    private final Map<Attempt, Holding> journal = new LinkedHashMap<>();
    private final Map<Attempt, SimulatedShare> live = new LinkedHashMap<>();
    Consumer<Holding> listener = _ -> {};

    SimulatedKeeper(World world, WallClock clock) {
        this.world = world;
        this.clock = clock;
    }

    List<Holding> inventory() {
        return List.copyOf(journal.values());
    }

    void hold(Attempt attempt, Share share) {
        if (journal.containsKey(attempt)) {
            return;
        }
        Trail trail = world.truth.of(attempt);
        world.room.holds(trail, share);
        world.truth.held(trail, share);
        world.limits.held(trail, share);
        if (world.timeline.now().isAfter(trail.placed.plus(PROMPTLY))) {
            trail.offPlan = true;
            world.weather.disturb();
        }
        var processes = new SimulatedShare(world, clock, trail, share, this::put);
        live.put(attempt, processes);
        processes.prepare();
    }

    /** Passed over where the attempt has ended. */
    void tell(Attempt attempt, Consumer<SimulatedShare> order) {
        Optional.ofNullable(live.get(attempt)).ifPresent(order);
    }

    void drop(Attempt attempt) {
        world.runs.forgets(world.truth.of(attempt));
        journal.remove(attempt);
    }

    void die() {
        live.values().forEach(SimulatedShare::orphan);
    }

    /** What was live is journalled as NODE_DOWN, or is gone without a trace. */
    void powerOff() {
        for (Attempt attempt : List.copyOf(live.keySet())) {
            tell(attempt, SimulatedShare::powerOff);
            if (world.timeline.chance(0.5)) {
                journal.remove(attempt);
            }
        }
    }

    private void put(Holding holding) {
        world.timeline.note("keeper has", holding);
        journal.put(holding.attempt(), holding);
        if (holding.stage() == Holding.Stage.ENDED) {
            live.remove(holding.attempt());
        }
        listener.accept(holding);
    }
}
