package io.karve.core.simulation;

import io.karve.core.hardware.Share;
import io.karve.core.job.Attempt;
import io.karve.core.job.Start;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What has really happened to the attempts and their nodes, by which the promises are judged. */
final class Truth {
    /** What may rightly make an operator give up, or overlook, the attempts that a node had at the time. */
    enum Trouble {
        /** It was marked down or deleted. */
        GIVEN_UP,
        /** By the operator's clock, for longer than a reconnection may take. */
        SILENT,
        /** A new operator stopped waiting for its first report, and so knows of no deleted job there. */
        MISSED_ROLL_CALL
    }

    private record Sore(String node, Trouble trouble) {}

    private final Timeline timeline;
    private final Store store;
    private final Map<Attempt, Trail> trails = new HashMap<>();
    private final Map<Sore, Instant> troubles = new HashMap<>();
    private final Map<String, Integer> boots = new HashMap<>();

    /** Those with processes on some node. */
    final List<Trail> live = new ArrayList<>();

    boolean clocksHaveStepped;

    Truth(Timeline timeline, Store store) {
        this.timeline = timeline;
        this.store = store;
    }

    Trail of(Attempt attempt) {
        return placed(attempt, timeline.now());
    }

    Trail placed(Attempt attempt, Instant at) {
        return trails.computeIfAbsent(attempt, _ -> new Trail(attempt, store.row(attempt.job()), at, store.term));
    }

    void held(Trail trail, Share share) {
        if (trail.live.isEmpty()) {
            live.add(trail);
        }
        trail.live.put(share.node(), share);
        trail.lastHeld = timeline.now();
        trail.fleeting |= trail.ending || trail.row.deleted;
    }

    void released(Trail trail, String node) {
        if (trail.live.remove(node) != null && trail.live.isEmpty()) {
            live.remove(trail);
        }
    }

    String bootOf(String node) {
        return "boot-" + boots.getOrDefault(node, 0);
    }

    void rebooted(String node) {
        boots.merge(node, 1, Integer::sum);
    }

    void suffers(String node, Trouble trouble) {
        troubles.put(new Sore(node, trouble), timeline.now());
    }

    boolean met(Trail trail, Start start, Trouble trouble) {
        return !troubles.isEmpty()
                && start.allocation().shares().stream()
                        .anyMatch(share -> !troubles.getOrDefault(new Sore(share.node(), trouble), Instant.MIN)
                                .isBefore(trail.placed));
    }

    boolean lostANode(Trail trail, Start start) {
        return met(trail, start, Trouble.GIVEN_UP)
                || (!boots.isEmpty()
                        && start.allocation().shares().stream()
                                .anyMatch(share -> !share.bootId().equals(bootOf(share.node()))));
    }

    /** Whether an operator may rightly count its processes for nothing. */
    boolean isOverlooked(Trail trail) {
        Start start = trail.start();
        return trail.fleeting
                || lostANode(trail, start)
                || met(trail, start, Trouble.SILENT)
                || (trail.row.deleted && met(trail, start, Trouble.MISSED_ROLL_CALL));
    }
}
