package io.karve.core.allocation;

import io.karve.core.site.ReservationConfig;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The site's reservations. Each node knows those that it is in. */
public final class Bookings {
    private final Map<String, Booking> byName = new TreeMap<>();
    private Instant nextEdge = Instant.MAX;
    private Instant lookedAt = Instant.MIN;

    /** Whether anything has changed. */
    boolean replace(List<ReservationConfig> all) {
        if (Set.copyOf(all).equals(all().stream().map(Booking::config).collect(Collectors.toSet()))) {
            return false;
        }
        byName.clear();
        all.forEach(config -> byName.put(config.name(), new Booking(config)));
        nextEdge = Instant.MIN;
        return true;
    }

    void enterIn(Map<String, Host> hosts) {
        var found = new HashMap<String, List<Booking>>();
        all().forEach(booking -> booking.config()
                .nodes()
                .forEach(node ->
                        found.computeIfAbsent(node, _ -> new ArrayList<>()).add(booking)));
        hosts.forEach((name, host) -> host.bookings = found.getOrDefault(name, List.of()));
    }

    /** For a node that is new. */
    List<Booking> on(String node) {
        return all().stream()
                .filter(booking -> booking.config().nodes().contains(node))
                .toList();
    }

    public Optional<Booking> find(String name) {
        return Optional.ofNullable(byName.get(name));
    }

    /** By name, with those that have ended. */
    public Collection<Booking> all() {
        return byName.values();
    }

    /** Whether one has begun or ended since the last call, or a clock that was set back may have undone that. */
    boolean advance(Instant now) {
        if (now.isBefore(nextEdge) && !now.isBefore(lookedAt)) {
            return false;
        }
        lookedAt = now;
        nextEdge = all().stream()
                .flatMap(booking -> booking.schedule().edgeAfter(now).stream())
                .min(Comparator.naturalOrder())
                .orElse(Instant.MAX);
        return true;
    }

    /** When one next begins or ends. */
    public Optional<Instant> nextEdge() {
        return Optional.of(nextEdge).filter(Instant.MAX::isAfter);
    }
}
