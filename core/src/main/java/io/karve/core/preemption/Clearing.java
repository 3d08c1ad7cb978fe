package io.karve.core.preemption;

import io.karve.core.allocation.Demand;
import io.karve.core.allocation.Host;
import io.karve.core.allocation.Room;
import io.karve.jobspec.value.JobId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.DoubleSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Picks the victims that leave a job its licences, and a given part of it on given nodes. */
final class Clearing {
    private final Prospect prospect;
    private final Demand demand;
    private final List<Victim> candidates;
    private final Map<String, List<Victim>> byNode = new HashMap<>();
    private final Map<String, Long> lacking = new TreeMap<>();

    /** The candidates come cheapest first. */
    Clearing(Prospect prospect, Demand demand, List<Victim> candidates) {
        this.prospect = prospect;
        this.demand = demand;
        this.candidates = candidates;
        candidates.forEach(victim -> victim.nodes()
                .forEach(node ->
                        byNode.computeIfAbsent(node, _ -> new ArrayList<>()).add(victim)));
        demand.shape().licenses().counts().forEach((name, count) -> lacking.put(name, count - prospect.licenses(name)));
    }

    /** Empty if it cannot be done. */
    Optional<Map<JobId, Victim>> of(Map<Host, Integer> units) {
        var chosen = new LinkedHashMap<JobId, Victim>();
        if (!pick(candidates, chosen, () -> licensesShort(chosen))
                || !units.entrySet().stream().allMatch(part -> clear(part.getKey(), part.getValue(), chosen))) {
            return Optional.empty();
        }
        Map<String, Host> hosts = units.keySet().stream().collect(Collectors.toMap(Host::name, host -> host));
        for (Victim victim : chosen.values().stream()
                .sorted(Victim.CHEAPEST_FIRST.reversed())
                .toList()) {
            chosen.remove(victim.id());
            if (licensesShort(chosen) > 0
                    || victim.nodes().stream()
                            .flatMap(node -> Stream.ofNullable(hosts.get(node)))
                            .anyMatch(host ->
                                    demand.capacity(host, prospect.room(host, chosen)) < units.getOrDefault(host, 0))) {
                chosen.put(victim.id(), victim);
            }
        }
        return Optional.of(chosen);
    }

    /** Adds to the chosen until the node has room for so many of the job's units, and says whether it has. */
    boolean clear(Host host, int units, Map<JobId, Victim> chosen) {
        if (demand.capacity(host, host.offered()) < units) {
            return false;
        }
        List<Victim> here = byNode.getOrDefault(host.name(), List.of()).stream()
                .filter(victim -> victim.isFree() || host.service() == Host.Service.OPEN)
                .toList();
        Room wanted = demand.claim(host, host.offered(), units).room();
        return pick(here, chosen, () -> {
            Room room = prospect.room(host, chosen);
            return demand.capacity(host, room) >= units ? 0 : 1 + shortfall(host, wanted, room);
        });
    }

    private double shortfall(Host host, Room wanted, Room room) {
        return part(wanted.cores(), room.cores())
                + part(wanted.megabytes(), room.megabytes())
                + part(Long.bitCount(wanted.gpus()), Long.bitCount(room.gpus() & demand.gpusOn(host)))
                + wanted.resources().counts().entrySet().stream()
                        .mapToDouble(
                                item -> part(item.getValue(), room.resources().of(item.getKey())))
                        .sum();
    }

    private static double part(long wanted, long present) {
        return wanted <= present ? 0 : (double) (wanted - present) / wanted;
    }

    private double licensesShort(Map<JobId, Victim> chosen) {
        double sum = 0;
        for (Map.Entry<String, Long> item : lacking.entrySet()) {
            sum += Math.max(
                    0,
                    item.getValue()
                            - chosen.values().stream()
                                    .filter(victim -> !victim.lends())
                                    .mapToLong(victim ->
                                            victim.tenant().start().licenses().of(item.getKey()))
                                    .sum());
        }
        return sum;
    }

    /** Those that cost nothing, and then each time the one that leaves the least short, the cheapest of equals. */
    private static boolean pick(List<Victim> among, Map<JobId, Victim> chosen, DoubleSupplier shortage) {
        double left = shortage.getAsDouble();
        if (left > 0) {
            among.stream().filter(Victim::isFree).forEach(victim -> chosen.put(victim.id(), victim));
            left = shortage.getAsDouble();
        }
        while (left > 0) {
            Victim best = null;
            double least = Double.MAX_VALUE;
            for (Victim victim : among) {
                if (least > 0 && chosen.putIfAbsent(victim.id(), victim) == null) {
                    double after = shortage.getAsDouble();
                    chosen.remove(victim.id());
                    if (after < least) {
                        best = victim;
                        least = after;
                    }
                }
            }
            if (best == null) {
                return false;
            }
            chosen.put(best.id(), best);
            left = least;
        }
        return true;
    }
}
