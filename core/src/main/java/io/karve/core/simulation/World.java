package io.karve.core.simulation;

import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** What all parts of one simulation share. */
final class World {
    final Timeline timeline;
    final Coverage coverage = new Coverage();
    final Store store = new Store();
    final Weather weather;
    final Truth truth;
    final Map<String, SimulatedNode> nodes = new TreeMap<>();

    /** That of whichever operator leads. */
    final WallClock clock;

    final RoomPromises room = new RoomPromises(this);
    final LimitPromises limits = new LimitPromises(this);
    final RunPromises runs = new RunPromises(this);
    final EndPromises ends = new EndPromises(this);
    final WishPromises wishes = new WishPromises(this);
    final PreemptionPromises preemptions = new PreemptionPromises(this);

    World(long seed) {
        timeline = new Timeline(seed);
        weather = new Weather(timeline, coverage);
        truth = new Truth(timeline, store);
        clock = new WallClock(timeline);
    }

    SimulatedNode node(String name) {
        return Objects.requireNonNull(nodes.get(name));
    }
}
