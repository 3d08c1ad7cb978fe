package io.karve.node.agent.commands;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** How many of something each user has at the moment. */
final class Tally {
    private final Map<Long, Integer> counts = new ConcurrentHashMap<>();

    /** Returns the user's count, with this one. */
    int add(long uid) {
        return counts.merge(uid, 1, Integer::sum);
    }

    void remove(long uid) {
        counts.computeIfPresent(uid, (_, count) -> count == 1 ? null : count - 1);
    }
}
