package io.karve.core.cluster;

import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** What must be looked at, in this batch or at a later time. A look that finds nothing to do is harmless. */
final class Agenda<K> {
    private final Set<K> due = new LinkedHashSet<>();
    private final TreeMap<Instant, Set<K>> alarms = new TreeMap<>();

    void add(K key) {
        due.add(key);
    }

    void addAt(Instant time, K key) {
        alarms.computeIfAbsent(time, _ -> new LinkedHashSet<>()).add(key);
    }

    Optional<Instant> nextAlarm() {
        return alarms.isEmpty() ? Optional.empty() : Optional.of(alarms.firstKey());
    }

    List<K> due(Instant now) {
        Map<Instant, Set<K>> rung = alarms.headMap(now, true);
        rung.values().forEach(due::addAll);
        rung.clear();
        return List.copyOf(due);
    }

    List<K> take(Instant now) {
        List<K> taken = due(now);
        // One by one, since clear() costs the size of the largest batch ever.
        taken.forEach(due::remove);
        return taken;
    }
}
