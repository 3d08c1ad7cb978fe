package io.karve.core.preemption;

import io.karve.core.allocation.Claim;
import io.karve.core.allocation.Demand;
import io.karve.core.allocation.Gang;
import io.karve.core.allocation.Host;
import io.karve.core.allocation.Room;
import io.karve.jobspec.value.JobId;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Looks for the victims of one job. It tries the nodes that are cheapest to clear for an even spread, and those that the
 * largest victims leave, and takes the better. No victim in the result could be spared.
 */
final class Search {
    private final Prospect prospect;
    private final Demand demand;
    private final List<Victim> candidates;
    private final List<Host> hosts;
    private final Clearing clearing;

    /** The candidates come cheapest first. */
    Search(Prospect prospect, Demand demand, List<Victim> candidates, long now) {
        this.prospect = prospect;
        this.demand = demand;
        this.candidates = candidates;
        hosts = demand.pool().hosts().stream()
                .filter(host ->
                        host.service() != Host.Service.OUT && demand.suits(host) && demand.mayStartOn(host, now))
                .toList();
        clearing = new Clearing(prospect, demand, candidates);
    }

    Optional<Way> keeping(List<Claim> before) {
        Set<Host> usable = before.isEmpty() ? Set.of() : Set.copyOf(hosts);
        return before.isEmpty() || !before.stream().allMatch(claim -> usable.contains(claim.host()))
                ? Optional.empty()
                : wayTo(unitsOf(before)).filter(way -> way.victims().stream().allMatch(Victim::isFree));
    }

    Optional<Way> best(Predicate<Way> allowed) {
        if (!Gang.fits(demand, hosts, without(candidates))) {
            return Optional.empty();
        }
        return Stream.of(evenly(), afterTheLargest())
                .flatMap(units -> wayTo(units).stream())
                .filter(way -> isInTime(way) && allowed.test(way))
                .min(Way.BEST_FIRST);
    }

    /** A reservation that leaves the job time now may not once the victims have had their grace. */
    private boolean isInTime(Way way) {
        long start = prospect.goneBy(way.victims());
        return way.claims().stream().allMatch(claim -> demand.mayStartOn(claim.host(), start));
    }

    /** A node that has only just gone silent keeps the room that it has, but no more is made there. */
    private Function<Host, Room> without(List<Victim> victims) {
        Map<JobId, Victim> byId = victims.stream().collect(Collectors.toMap(Victim::id, victim -> victim));
        return host -> prospect.room(host, host.service() == Host.Service.OPEN ? byId : Map.of());
    }

    private Map<Host, Integer> evenly() {
        int nodes = demand.leastSize().nodes();
        int each = (int) Math.ceilDiv(demand.leastUnits(), nodes);
        Set<String> named = Set.copyOf(demand.shape().nodeList().names());
        var tolls = new LinkedHashMap<Host, Toll>();
        for (Host host : hosts) {
            var chosen = new LinkedHashMap<JobId, Victim>();
            if (clearing.clear(host, each, chosen)) {
                // A victim that frees several of the nodes is shared among them.
                tolls.put(
                        host,
                        Toll.of(
                                chosen.values(),
                                victim -> 1.0 / Math.min(nodes, victim.nodes().size())));
            }
        }
        var units = new LinkedHashMap<Host, Integer>();
        tolls.entrySet().stream()
                .sorted(Comparator.<Map.Entry<Host, Toll>, Boolean>comparing(
                                entry -> !named.contains(entry.getKey().name()))
                        .thenComparing(Map.Entry::getValue))
                .limit(nodes)
                .forEach(entry -> units.put(entry.getKey(), each));
        return units;
    }

    private Map<Host, Integer> afterTheLargest() {
        List<Victim> order = candidates.stream()
                .sorted(Comparator.<Victim, Boolean>comparing(victim -> !victim.isFree())
                        .thenComparingInt(
                                victim -> -victim.tenant().start().allocation().cpus()))
                .toList();
        int low = 0;
        int high = order.size();
        while (low < high) {
            int middle = (low + high) / 2;
            if (Gang.fits(demand, hosts, without(order.subList(0, middle)))) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return unitsOf(
                Gang.choose(demand, hosts, without(order.subList(0, high))).orElse(List.of()));
    }

    private static Map<Host, Integer> unitsOf(List<Claim> claims) {
        var units = new LinkedHashMap<Host, Integer>();
        claims.forEach(claim -> units.put(claim.host(), claim.units()));
        return units;
    }

    private Optional<Way> wayTo(Map<Host, Integer> units) {
        return clearing.of(units)
                .flatMap(victims -> Gang.choose(
                                demand, List.copyOf(units.keySet()), host -> prospect.room(host, victims))
                        .map(claims -> new Way(claims, List.copyOf(victims.values()))));
    }
}
