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
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Places jobs deep in the queue at a cost that does not grow with the nodes. Each sort of job keeps the nodes in the order
 * of their next opening, and never goes back to a gap that one of its sort has passed over. A job is spread evenly over
 * the fewest nodes, under whichever switches. So it may be placed later than a {@link Sweep} would, and never earlier.
 */
final class Skyline {
    /** Jobs that can use the same kinds of node, and are of about one size. */
    private record Sort(Waiting.Lane lane, BitSet kinds, boolean gpus, boolean wide, int size) {}

    private static final class Front {
        final List<Host> hosts;
        final Profile[] profiles;
        final Openings openings = new Openings();

        Front(List<Host> hosts, Plan plan, long now) {
            this.hosts = hosts;
            profiles = hosts.stream().map(plan::profile).toArray(Profile[]::new);
            IntStream.range(0, hosts.size()).forEach(index -> openings.add(now, index));
        }
    }

    /** It lasts if nothing is planned or booked on the node that a later start could run into. */
    private record Pick(int index, long time, boolean lasts, Gang.Offer offer) {}

    private static final int WIDE = 8;

    private final Plan plan;
    private final long now;
    private final Map<Sort, Front> fronts = new HashMap<>();
    private @Nullable Search last;

    /** The plan must have a profile of its own for each node by the time of the first search. */
    Skyline(Plan plan, long now) {
        this.plan = plan;
        this.now = now;
    }

    /** Empty if the job cannot be placed in this way. */
    Optional<Slot> next(Waiting job) {
        Demand demand = job.demand();
        if (!demand.shape().nodeList().names().isEmpty() || demand.isHeterogeneous()) {
            return Optional.empty();
        }
        int nodes = demand.need().nodes();
        int each = (int) Math.ceilDiv(demand.leastUnits(), nodes);
        Portion portion = Need.portion(demand, each);
        Front front = frontFor(job, each, portion);
        return plan.withLicenses(now, demand, from -> {
            if (last != null) {
                last.putBack();
            }
            last = new Search(front, demand, portion, each);
            return last.first(from, nodes);
        });
    }

    private Front frontFor(Waiting job, int each, Portion portion) {
        Demand demand = job.demand();
        List<List<Host>> kinds = demand.pool().kinds();
        var usable = new BitSet();
        for (int kind = 0; kind < kinds.size(); kind++) {
            usable.set(kind, demand.mostUnitsOn(kinds.get(kind).getFirst()) >= each);
        }
        // Up to a sixteenth of a node, up to half, or more.
        long sixteenths = Math.ceilDiv(
                16L * portion.cores(),
                Math.max(1, kinds.getFirst().getFirst().offered().cores()));
        int size = sixteenths <= 1 ? 0 : sixteenths <= 8 ? 1 : 2;
        return fronts.computeIfAbsent(
                new Sort(job.lane(), usable, portion.gpus() > 0, demand.need().nodes() > WIDE, size),
                _ -> new Front(
                        usable.stream()
                                .mapToObj(kinds::get)
                                .flatMap(List::stream)
                                .toList(),
                        plan,
                        now));
    }

    /** For one job's nodes, each of which must take so many units. */
    private final class Search {
        private final Front front;
        private final Demand demand;
        private final Portion portion;
        private final int each;
        private final long window;
        private long start;
        private final List<Pick> picks = new ArrayList<>();

        /** Nodes that are of no use to this job, and may be to the next. */
        private final List<Integer> passed = new ArrayList<>();

        Search(Front front, Demand demand, Portion portion, int each) {
            this.front = front;
            this.demand = demand;
            this.portion = portion;
            this.each = each;
            window = demand.need().window();
        }

        Optional<Slot> first(long from, int nodes) {

            long time = from;
            while (picks.size() < nodes && !front.openings.isEmpty()) {
                time = Math.max(time, front.openings.firstTime());
                offer(front.openings.removeFirst(), time);
                if (picks.size() == nodes && picks.getFirst().time() < time) {
                    // Those that opened earlier may by now run into something that is planned.
                    List<Pick> earlier = List.copyOf(picks);
                    picks.clear();
                    for (Pick pick : earlier) {
                        if (pick.lasts() || pick.time() == time) {
                            picks.add(pick);
                        } else {
                            offer(pick.index(), time);
                        }
                    }
                }
            }

            start = time;
            passed.forEach(index -> front.openings.add(from, index));
            return picks.size() < nodes
                    ? Optional.empty()
                    : Optional.of(new Slot(
                            time,
                            Gang.over(demand, picks.stream().map(Pick::offer).toList())));
        }

        /** Comes once the job is in the plan, when it is known how soon its nodes have room for another like it. */
        void putBack() {
            for (Pick pick : picks) {
                long next = front.profiles[pick.index()].firstFit(portion, 1, start, Profile.NEVER);
                front.openings.add(next == Profile.NEVER ? start : next, pick.index());
            }
        }

        /** Picks the node if it has room at that time, and else puts it back for when it may. */
        private void offer(int index, long time) {
            Host host = front.hosts.get(index);
            // Most nodes are known to be busy without a look at the node itself.
            long next = front.profiles[index].firstFit(portion, window, time, Profile.NEVER);
            next = next == time ? plan.opening(host, demand, portion, time, Profile.NEVER) : next;
            if (next == time) {
                Room room = plan.room(host, demand, time);
                if (demand.holds(host, room, each)) {
                    boolean lasts = front.profiles[index].risesAfter(time) && host.reservedFrom(now) == Profile.NEVER;
                    picks.add(new Pick(index, time, lasts, new Gang.Offer(host, room, each)));
                    return;
                }
                next = plan.changeAfter(host, demand, time);
            }
            if (next != Profile.NEVER) {
                front.openings.add(next, index);
            } else if (host.service() != Host.Service.OUT) {
                passed.add(index);
            }
        }
    }
}
