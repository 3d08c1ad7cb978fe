package io.karve.core.backfill;

import io.karve.core.allocation.Demand;
import io.karve.core.allocation.Ensemble;
import io.karve.core.allocation.Host;
import io.karve.core.allocation.Room;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The {@link Sweep} of a heterogeneous job: nodes are chosen only at times when the bounds of all its parts add up. */
final class JointSweep {
    /** Past so many times at which the bounds added up in vain, ever more are passed over, but never the plan's end. */
    private static final int TRIED_ONE_BY_ONE = 32;

    private final Plan plan;
    private final Demand demand;
    private final List<Host> hosts;
    private final List<Bounds> bounds;
    private final BitSet offering = new BitSet();
    private final Openings openings = new Openings();

    JointSweep(Plan plan, Demand demand) {
        this.plan = plan;
        this.demand = demand;
        hosts = demand.ensemble().candidates();
        bounds = demand.parts().stream().map(part -> new Bounds(part, hosts)).toList();
    }

    /** Over the times from one until before the other. */
    Optional<Slot> firstSlot(long from, long before, @Nullable Slot kept) {
        int nodes =
                demand.parts().stream().mapToInt(part -> part.need().nodes()).sum();
        for (int index = 0; from < before && index < hosts.size(); index++) {
            openings.add(from, index);
        }
        int chances = 0;
        int nextTry = 0;
        while (!openings.isEmpty()) {
            long time = openings.firstTime();
            while (!openings.isEmpty() && openings.firstTime() == time) {
                int index = openings.removeFirst();
                measure(index, time);
                long next = plan.changeAfter(hosts.get(index), demand, time);
                if (next < before) {
                    openings.add(next, index);
                }
            }
            if (offering.cardinality() >= nodes
                    && bounds.stream().allMatch(Bounds::addUp)
                    && (chances++ >= nextTry || openings.isEmpty())) {
                Optional<Slot> slot = plan.onNodes(time, demand, hosts, kept);
                if (slot.isPresent()) {
                    return slot;
                }
                nextTry = chances + chances / TRIED_ONE_BY_ONE;
                IntStream.of(offering.stream().toArray()).forEach(index -> measure(index, time));
            }
        }
        return Optional.empty();
    }

    private void measure(int index, long time) {
        Host host = hosts.get(index);
        Room room = plan.room(host, demand, time);
        offering.clear(index);
        for (int part = 0; part < bounds.size(); part++) {
            int capacity = Ensemble.capacity(demand.parts().get(part), host, room);
            bounds.get(part).set(index, capacity);
            if (capacity > 0) {
                offering.set(index);
            }
        }
    }
}
