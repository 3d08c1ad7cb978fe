package io.karve.core.backfill;

import io.karve.core.allocation.Demand;
import io.karve.core.allocation.Host;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** For each of some nodes, no fewer units than it could take of a job. Only where these add up is a placement tried. */
final class Bounds {
    private final Demand demand;
    private final List<Host> hosts;
    private final int switches;
    private final int[] bounds;
    private final BitSet offering = new BitSet();
    private final NavigableMap<Integer, Integer> nodesByBound = new TreeMap<>(Comparator.reverseOrder());
    private final Map<List<String>, Long> unitsByLeaf = new HashMap<>();
    private final Map<List<String>, Long> nodesByLeaf = new HashMap<>();
    private long units;
    private int nodes;
    private int required;

    Bounds(Demand demand, List<Host> hosts) {
        this.demand = demand;
        this.hosts = hosts;
        switches = demand.shape().switches().orElse(0);
        bounds = new int[hosts.size()];
    }

    int of(int index) {
        return bounds[index];
    }

    /** The places in the list of those that could take any. */
    int[] offering() {
        return offering.stream().toArray();
    }

    void set(int index, int bound) {
        int before = bounds[index];
        if (bound == before) {
            return;
        }
        int more = Integer.signum(bound) - Integer.signum(before);
        Host host = hosts.get(index);
        bounds[index] = bound;
        offering.set(index, bound > 0);
        units += bound - before;
        nodes += more;
        required += demand.required().contains(host.name()) ? more : 0;
        nodesByBound.computeIfPresent(before, (_, count) -> count == 1 ? null : count - 1);
        if (bound > 0) {
            nodesByBound.merge(bound, 1, Integer::sum);
        }
        if (switches > 0) {
            unitsByLeaf.merge(host.leaf(), (long) bound - before, Long::sum);
            nodesByLeaf.merge(host.leaf(), (long) more, Long::sum);
        }
    }

    boolean addUp() {
        return nodes >= demand.minNodes()
                && units >= demand.leastUnits()
                && required == demand.required().size()
                && onTheRoomiest() >= demand.leastUnits()
                && (switches == 0
                        || (underFewLeaves(nodesByLeaf) >= demand.minNodes()
                                && underFewLeaves(unitsByLeaf) >= demand.leastUnits()));
    }

    private long onTheRoomiest() {
        long sum = 0;
        int left = demand.maxNodes();
        for (Map.Entry<Integer, Integer> alike : nodesByBound.entrySet()) {
            int taken = Math.min(left, alike.getValue());
            sum += (long) taken * alike.getKey();
            left -= taken;
            if (left == 0) {
                break;
            }
        }
        return sum;
    }

    private long underFewLeaves(Map<List<String>, Long> byLeaf) {
        return byLeaf.values().stream()
                .sorted(Comparator.reverseOrder())
                .limit(switches)
                .mapToLong(Long::longValue)
                .sum();
    }
}
