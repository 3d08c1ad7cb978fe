package io.karve.core.backfill;

import io.karve.core.allocation.Demand;
import io.karve.core.allocation.Host;
import io.karve.core.allocation.Need;
import io.karve.core.allocation.Profile;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Goes through a plan in the order of time until a job's nodes are found. A node gains room only at a change of its own,
 * so its capacity as of its last change is an upper bound, and nodes are chosen only at times when those bounds add up.
 */
final class Sweep {
    private final Plan plan;
    private final Demand demand;
    private final Need need;
    private final List<Host> hosts;
    private final long before;
    private final Bounds bounds;

    /** The next of each node, but for those whose bound can rise no further. */
    private final Openings openings = new Openings();

    /** Over the times from one until before the other. */
    Sweep(Plan plan, Demand demand, List<Host> hosts, long from, long before) {
        this.plan = plan;
        this.demand = demand;
        this.hosts = hosts;
        this.before = before;
        need = demand.need();
        bounds = new Bounds(demand, hosts);

        for (int index = 0; index < hosts.size(); index++) {
            long time = plan.opening(hosts.get(index), demand, need.least(), from, before);
            if (time != Profile.NEVER) {
                openings.add(time, index);
            }
        }
    }

    Optional<Slot> firstSlot(@Nullable Slot kept) {
        while (!openings.isEmpty()) {
            long time = openings.firstTime();
            while (!openings.isEmpty() && openings.firstTime() == time) {
                int index = openings.removeFirst();
                measure(index, time);
                follow(index, time);
            }
            if (bounds.addUp()) {
                int[] offering = bounds.offering();
                Optional<Slot> slot = plan.onNodes(
                        time,
                        demand,
                        IntStream.of(offering).mapToObj(hosts::get).toList(),
                        kept);
                if (slot.isPresent()) {
                    return slot;
                }
                tighten(offering, time);
            }
        }
        return Optional.empty();
    }

    private void measure(int index, long time) {
        Host host = hosts.get(index);
        bounds.set(index, demand.capacity(host, plan.room(host, demand, time)));
    }

    private boolean isAtMost(int index) {
        return bounds.of(index) == need.growth().most();
    }

    private void follow(int index, long time) {
        Host host = hosts.get(index);
        if (!isAtMost(index) && (bounds.of(index) > 0 || demand.suits(host))) {
            long next = plan.opening(host, demand, need.least(), plan.changeAfter(host, demand, time), before);
            if (next != Profile.NEVER) {
                openings.add(next, index);
            }
        }
    }

    /** Some bounds were out of date, as the job would by now run into something that is planned. */
    private void tighten(int[] offering, long time) {
        for (int index : offering) {
            boolean wasLeft = isAtMost(index);
            measure(index, time);
            if (wasLeft) {
                follow(index, time);
            }
        }
    }
}
