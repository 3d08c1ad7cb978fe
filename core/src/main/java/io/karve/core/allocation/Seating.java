package io.karve.core.allocation;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Shares nodes out among the parts of a job so that each has enough. Nodes that would hold the same of every part are one
 * kind, and the search is over how many of each kind a part gets, first of those that the others need least. It depends on
 * nothing but the room, so what it finds for an idle cluster it finds again at the end of any plan.
 */
final class Seating {
    /** The problem is NP-hard. The search gives up after so many looks at a kind, which take some milliseconds. */
    private static final int MOST_WORK = 4_000_000;

    private static final class Kind {
        final List<Integer> capacities;
        final List<Host> hosts = new ArrayList<>();
        final int[] given;
        int left;

        Kind(List<Integer> capacities) {
            this.capacities = capacities;
            given = new int[capacities.size()];
        }
    }

    private final List<Demand> parts;
    private final Map<Host, Demand> seats = new HashMap<>();
    private final List<Kind> kinds = new ArrayList<>();

    // By part.
    private final int[] nodes;
    private final long[] units;
    private final List<List<Kind>> roomiestFirst = new ArrayList<>();
    private final List<List<Kind>> cheapestFirst = new ArrayList<>();

    private long work;

    private Seating(List<Demand> parts) {
        this.parts = parts;
        nodes = new int[parts.size()];
        units = new long[parts.size()];
    }

    /** The part that each node is given to; those that none needs are left out. */
    static Optional<Map<Host, Demand>> find(List<Demand> parts, List<Host> hosts, Function<Host, Room> roomOf) {
        var seating = new Seating(parts);
        return seating.survey(hosts, roomOf) && seating.fill(0, 0) ? Optional.of(seating.seats()) : Optional.empty();
    }

    /** Seats the nodes that are named, and says whether all of those could be. */
    private boolean survey(List<Host> hosts, Function<Host, Room> roomOf) {
        var byCapacities = new LinkedHashMap<List<Integer>, Kind>();
        for (Host host : hosts) {
            Room room = roomOf.apply(host);
            List<Integer> capacities = parts.stream()
                    .map(part -> (int) Math.min(part.leastUnits(), Ensemble.capacity(part, host, room)))
                    .toList();
            for (int part = 0; part < parts.size(); part++) {
                if (capacities.get(part) > 0
                        && parts.get(part).required().contains(host.name())
                        && seats.putIfAbsent(host, parts.get(part)) == null) {
                    nodes[part]++;
                    units[part] += capacities.get(part);
                }
            }
            if (!seats.containsKey(host) && Collections.max(capacities) > 0) {
                Kind kind = byCapacities.computeIfAbsent(capacities, Kind::new);
                kind.hosts.add(host);
                kind.left++;
            }
        }
        kinds.addAll(byCapacities.values());
        IntStream.range(0, parts.size()).forEach(this::rankFor);
        return IntStream.range(0, parts.size())
                .allMatch(part -> nodes[part] == parts.get(part).required().size());
    }

    /** A node costs the later parts what it is of all that each could use, weighed by how much of that they need. */
    private void rankFor(int part) {
        List<Kind> usable = kinds.stream()
                .filter(kind -> kind.capacities.get(part) > 0)
                .sorted(Comparator.comparingInt(kind -> -kind.capacities.get(part)))
                .toList();
        var costs = new HashMap<Kind, Double>();
        for (int later = part + 1; later < parts.size(); later++) {
            double supply = 1;
            for (Kind kind : kinds) {
                supply += (double) kind.left * kind.capacities.get(later);
            }
            double weight = parts.get(later).leastUnits() / (supply * supply);
            for (Kind kind : usable) {
                costs.merge(kind, weight * kind.capacities.get(later) / kind.capacities.get(part), Double::sum);
            }
        }
        roomiestFirst.add(usable);
        cheapestFirst.add(usable.stream()
                .sorted(Comparator.comparingDouble(kind -> costs.getOrDefault(kind, 0.0)))
                .toList());
    }

    /** Completes this part from its kinds at this place and later, and then all later parts. */
    private boolean fill(int part, int from) {
        if (part == parts.size()) {
            return true;
        }
        work += (long) parts.size() * kinds.size();
        if (work > MOST_WORK || !mayFit(part)) {
            return false;
        }
        if (lacks(part, Long.MAX_VALUE) == 0) {
            return fill(part + 1, 0);
        }
        List<Kind> choices = cheapestFirst.get(part);
        for (int at = from; at < choices.size(); at++) {
            Kind kind = choices.get(at);
            for (int count = usefulOf(kind, part); count > 0 && work <= MOST_WORK; count--) {
                give(kind, part, count);
                if (fill(part, at + 1)) {
                    return true;
                }
                give(kind, part, -count);
            }
        }
        return false;
    }

    /** How many more nodes of this capacity the part needs. */
    private long lacks(int part, long capacity) {
        Demand demand = parts.get(part);
        return Math.max(
                0,
                Math.max(demand.minNodes() - nodes[part], Math.ceilDiv(demand.leastUnits() - units[part], capacity)));
    }

    private int usefulOf(Kind kind, int part) {
        return (int) Math.min(
                Math.min(kind.left, parts.get(part).maxNodes() - nodes[part]), lacks(part, kind.capacities.get(part)));
    }

    private void give(Kind kind, int part, int count) {
        kind.left -= count;
        kind.given[part] += count;
        nodes[part] += count;
        units[part] += (long) count * kind.capacities.get(part);
    }

    /** Whether each part from this one on could be completed if it were the only one, and the counts of nodes add up. */
    private boolean mayFit(int first) {
        long spare = kinds.stream().mapToLong(kind -> kind.left).sum();
        for (int part = first; part < parts.size(); part++) {
            int had = nodes[part];
            long held = units[part];
            for (Kind kind : roomiestFirst.get(part)) {
                int count = usefulOf(kind, part);
                nodes[part] += count;
                units[part] += (long) count * kind.capacities.get(part);
            }
            boolean complete = lacks(part, Long.MAX_VALUE) == 0;
            spare -= nodes[part] - had;
            nodes[part] = had;
            units[part] = held;
            if (!complete || spare < 0) {
                return false;
            }
        }
        return true;
    }

    private Map<Host, Demand> seats() {
        for (Kind kind : kinds) {
            var next = kind.hosts.iterator();
            for (int part = 0; part < parts.size(); part++) {
                for (int i = 0; i < kind.given[part]; i++) {
                    seats.put(next.next(), parts.get(part));
                }
            }
        }
        return seats;
    }
}
