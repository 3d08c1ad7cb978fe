package io.karve.core.simulation;

import static io.karve.core.simulation.BrokenPromise.require;

import io.karve.core.cluster.Event;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** One seeded history of a small cluster: jobs, commands and faults, and then a calm in which everything must end. */
public final class Simulation {
    private static final Duration STORM = Duration.ofMinutes(4);
    private static final int MOST_STEPS = 100_000;

    private final long seed;
    private final World world;
    private final Timeline timeline;
    private final Leadership leadership;
    private final Users users;
    private final Mishaps mishaps;

    Simulation(long seed) {
        this.seed = seed;
        world = new World(seed);
        timeline = world.timeline;
        new SiteMaker(timeline, world.store).make();
        leadership = new Leadership(world);
        users = new Users(world, leadership);
        mishaps = new Mishaps(world, leadership, users);
    }

    /** A broken promise is thrown as an IllegalStateException that names the seed. */
    public static Coverage run(long seed) {
        return new Simulation(seed).run();
    }

    Weather weather() {
        return world.weather;
    }

    /** Every step so far. The same seed always gives the same. */
    Stream<String> history() {
        return timeline.history();
    }

    Coverage run() {
        try {
            storm();
            calm();
            return world.coverage;
        } catch (RuntimeException e) {
            throw new IllegalStateException(
                    "seed " + seed + ": " + e.getMessage() + "; ./dev accept seeds 1 " + seed
                            + " replays it step by step",
                    e);
        }
    }

    private void storm() {
        leadership.begin();
        // Some histories are nearly quiet, since only these show whether plans are kept.
        double roughness = world.store.firstComeOnly && timeline.chance(0.7) ? 0.05 : 0.5;
        world.weather.brew(roughness);
        Duration rush = STORM.dividedBy(timeline.between(1, 4));
        for (int jobs = timeline.between(4, 10); jobs > 0; jobs--) {
            timeline.after(timeline.upTo(rush), users::submit);
        }
        List<Consumer<SimulatedNode>> kinds = Stream.<Consumer<SimulatedNode>>concat(
                        mishaps.kinds().stream().filter(_ -> timeline.chance(0.5)),
                        Stream.of(_ -> mishaps.meddle(), _ -> mishaps.meddle(), _ -> mishaps.meddle()))
                .toList();
        for (int count = timeline.between(0, (int) (30 * roughness)); count > 0; count--) {
            timeline.after(timeline.upTo(timeline.chance(0.5) ? rush : STORM), () -> oneOf(kinds));
        }
        timeline.after(STORM, world.weather::calm);
        runToRest();
    }

    /** Faults come in bursts, which is when recovery is itself interrupted. */
    private void oneOf(List<Consumer<SimulatedNode>> kinds) {
        timeline.oneOf(kinds).accept(timeline.oneOf(List.copyOf(world.nodes.values())));
        if (timeline.chance(0.3)) {
            timeline.after(timeline.lag(), () -> oneOf(kinds));
        }
    }

    /** Admins mend and release all, and cancel what can never run. Each job may keep a later one waiting until then. */
    private void calm() {
        for (int round = 0; round <= world.store.rows.size() && !unfinished().isEmpty(); round++) {
            world.nodes.values().forEach(mishaps::resume);
            for (Store.Row row : unfinished()) {
                users.command(row, List.of(), Event.JobChange.RELEASE);
                if (row.leaves().stream().anyMatch(each -> each.retimed)) {
                    users.command(row, List.of(), Event.JobChange.RESUME);
                }
            }
            runToRest();
            unfinished().stream()
                    .filter(world.wishes::isHopeless)
                    .forEach(row -> users.command(row, List.of(), Event.JobChange.CANCEL));
            runToRest();
        }
        world.ends.atRest();
    }

    private List<Store.Row> unfinished() {
        return world.store.rows.stream()
                .filter(row -> row.array == null && !row.deleted && !row.hasEnded())
                .toList();
    }

    /** Jobs that wait for an admin may bring on a pass every few minutes for ever, so a day without news is rest too. */
    private void runToRest() {
        Instant from = timeline.now();
        for (int steps = 0; timeline.quietSince(from).toDays() < 1 && timeline.step(); steps++) {
            require(steps < MOST_STEPS, "the cluster comes to rest", "it does not");
        }
    }
}
