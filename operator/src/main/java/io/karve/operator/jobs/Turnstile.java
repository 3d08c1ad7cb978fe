package io.karve.operator.jobs;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;

/** Lets a namespace's Jobs into the queue in the order of their ids, although those ids are stored concurrently. */
final class Turnstile {
    private static final class Place {
        final Runnable enter;
        boolean stored;

        Place(Runnable enter) {
            this.enter = enter;
        }
    }

    private final Map<String, Deque<Place>> lines = new HashMap<>();

    /** Gives what to run once this Job's id is stored. */
    Runnable join(String namespace, Runnable enter) {
        Deque<Place> line = lines.computeIfAbsent(namespace, _ -> new ArrayDeque<>());
        var place = new Place(enter);
        line.add(place);
        return () -> {
            place.stored = true;
            while (!line.isEmpty() && line.getFirst().stored) {
                line.removeFirst().enter.run();
            }
        };
    }
}
