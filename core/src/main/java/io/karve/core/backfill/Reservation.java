package io.karve.core.backfill;

import io.karve.core.allocation.Claim;
import io.karve.core.allocation.Demand;
import io.karve.core.allocation.Horizon;
import io.karve.core.allocation.Host;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A waiting job's place in the last plan.
 *
 * <p>A job without a limit may never end, so a job that waits for one must not count on its nodes alone. Each time newer
 * jobs without a limit have been given as many cores as all its nodes have, it holds room on twice as many.
 *
 * @param since when it was first made
 * @param overtaken the cores that such jobs have got since, on nodes that would have done
 */
record Reservation(Slot slot, long since, long overtaken) {
    /** Finds the job's earliest slot and enters it in the plan. */
    static Optional<Reservation> make(Plan plan, Waiting job, Restraints restraints, @Nullable Reservation before) {
        long now = plan.now();
        Optional<Reservation> made = new Allowance(plan, job, restraints)
                .earliest(before == null ? null : before.slot)
                .map(slot -> before == null
                        ? new Reservation(slot, now, 0)
                        : new Reservation(slot, before.since, before.overtaken));
        made.ifPresent(reservation -> reservation.enter(plan, job, now));
        return made;
    }

    void enter(Plan plan, Waiting job, long now) {
        plan.take(job.id(), slot, job.demand());
        if (overtaken > 0 && !Horizon.isKnown(slot.start(), now)) {
            for (Demand part : job.demand().parts()) {
                List<Claim> own = slot.claims().stream()
                        .filter(claim -> job.demand().partOf(claim).equals(part))
                        .toList();
                spares(plan, part, own, Plan.hostsFor(part))
                        .forEach(spare -> plan.takeNodes(spare, spare.end(job.id(), job.demand())));
            }
        }
    }

    /** Only on nodes where newer jobs alone are in its way, so a job that lacks GPUs holds no cores in vain. */
    private List<Slot> spares(Plan plan, Demand demand, List<Claim> own, List<Host> hosts) {
        long rounds = overtaken
                / hosts.stream().mapToLong(host -> host.offered().cores()).sum();
        if (rounds == 0) {
            return List.of();
        }
        long count = own.size() * ((1L << Math.min(rounds, Integer.SIZE)) - 1);
        int units = own.stream().mapToInt(Claim::units).max().orElseThrow();
        Set<Host> planned = slot.claims().stream().map(Claim::host).collect(Collectors.toSet());
        return hosts.stream()
                .filter(host ->
                        !planned.contains(host) && demand.capacity(host, host.freeWithoutJobsAfter(since)) >= units)
                .flatMap(host -> plan.earliestOn(host, slot.start(), demand, units).stream())
                .sorted(Comparator.comparingLong(Slot::start))
                .limit(count)
                .toList();
    }

    /** Notes that a job behind this one has started with these claims, and has no limit. */
    Reservation overtakenBy(List<Claim> claims, Demand demand) {
        long cores = claims.stream()
                .filter(claim -> demand.parts().stream()
                        .anyMatch(part -> part.pool().contains(claim.host()) && part.suits(claim.host())))
                .mapToLong(claim -> claim.room().cores())
                .sum();
        return new Reservation(slot, since, overtaken + cores);
    }
}
