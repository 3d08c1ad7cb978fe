package io.karve.core.backfill;

import io.karve.core.allocation.Demand;
import io.karve.core.allocation.Gang;
import io.karve.core.allocation.Host;
import io.karve.core.allocation.Need;
import io.karve.core.allocation.Portion;
import io.karve.core.allocation.Profile;
import io.karve.core.allocation.Room;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.stream.IntStream;

/**
 * Places jobs deep in the queue at a cost that does not grow with the nodes. Each sort of job keeps the nodes in the order
 * of their next opening, and never goes back to a gap that one of its sort has passed over. A job is spread evenly over
 * the fewest nodes, under whichever switches. So it may be placed later than a {@link Sweep} would, and never earlier.
 */
final class Skyline {
    /** Jobs that can use the same kinds of node, and are of about one size. */
    private record Sort(Waiting.Lane lane, BitSet kinds, boolean gpus, int width, int size) {}

    private static final class Front {
        final List<Host> hosts = new ArrayList<>();
        final PriorityQueue<Opening> openings = new PriorityQueue<>();
    }

    private record Pick(int index, long time, Gang.Offer offer) {}

    private final Plan plan;
    private final long now;
    private final Map<Sort, Front> fronts = new HashMap<>();

    Skyline(Plan plan, long now) {
        this.plan = plan;
        this.now = now;
    }

    /** Empty if the job cannot be placed in this way. */
    Optional<Slot> next(Waiting job) {
        Demand demand = job.demand();
        if (!demand.shape().nodeList().names().isEmpty()) {
            return Optional.empty();
        }
        int nodes = demand.need().nodes();
        int each = (int) Math.ceilDiv(demand.leastUnits(), nodes);
        Portion portion = Need.portion(demand, each);
        Front front = frontFor(job, each, portion);
        return plan.withLicenses(now, demand, from -> new Search(front, demand, portion, each).first(from, nodes));
    }

    private Front frontFor(Waiting job, int each, Portion portion) {
        Demand demand = job.demand();
        List<List<Host>> kinds = demand.pool().kinds();
        var usable = new BitSet();
        for (int kind = 0; kind < kinds.size(); kind++) {
            usable.set(kind, demand.mostUnitsOn(kinds.get(kind).getFirst()) >= each);
        }
        var sort = new Sort(
                job.lane(), usable, portion.gpus() > 0, scale(demand.need().nodes()), scale(portion.cores()));
        return fronts.computeIfAbsent(sort, _ -> {
            var front = new Front();
            usable.stream().forEach(kind -> front.hosts.addAll(kinds.get(kind)));
            IntStream.range(0, front.hosts.size()).forEach(index -> front.openings.add(new Opening(now, index)));
            return front;
        });
    }

    /** 1, up to 8, up to 64, and so on. */
    private static int scale(int count) {
        return Math.ceilDiv(Integer.SIZE - Integer.numberOfLeadingZeros(count - 1), 3);
    }

    /** For one job's nodes, each of which must take so many units. */
    private final class Search {
        private final Front front;
        private final Demand demand;
        private final Portion portion;
        private final int each;

        /** Nodes that are of no use to this job, and may be to the next. */
        private final List<Opening> passed = new ArrayList<>();

        Search(Front front, Demand demand, Portion portion, int each) {
            this.front = front;
            this.demand = demand;
            this.portion = portion;
            this.each = each;
        }

        Optional<Slot> first(long from, int nodes) {
            var picks = new ArrayList<Pick>(nodes);
            long time = from;
            while (picks.size() < nodes && !front.openings.isEmpty()) {
                Opening opening = front.openings.remove();
                time = Math.max(time, opening.time());
                offer(opening.index(), time, picks);
                if (picks.size() == nodes && picks.getFirst().time() < time) {
                    // Those that opened earlier may by now run into something that is planned.
                    List<Pick> earlier = List.copyOf(picks);
                    picks.clear();
                    for (Pick pick : earlier) {
                        offer(pick.index(), time, picks);
                    }
                }
            }
            for (Pick pick : picks) {
                front.openings.add(new Opening(pick.time(), pick.index()));
            }
            front.openings.addAll(passed);
            return picks.size() < nodes
                    ? Optional.empty()
                    : Optional.of(new Slot(
                            time,
                            Gang.over(demand, picks.stream().map(Pick::offer).toList())));
        }

        /** Picks the node if it has room at that time, and else puts it back for when it may. */
        private void offer(int index, long time, List<Pick> picks) {
            Host host = front.hosts.get(index);
            long next = plan.opening(host, demand, portion, time, Profile.NEVER);
            if (next == time) {
                Room room = plan.room(host, demand, time);
                if (demand.holds(host, room, each)) {
                    picks.add(new Pick(index, time, new Gang.Offer(host, room, each)));
                    return;
                }
                next = plan.changeAfter(host, demand, time);
            }
            if (next != Profile.NEVER) {
                front.openings.add(new Opening(next, index));
            } else if (host.service() != Host.Service.OUT) {
                passed.add(new Opening(time, index));
            }
        }
    }
}
