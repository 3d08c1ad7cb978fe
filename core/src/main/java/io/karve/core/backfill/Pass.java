package io.karve.core.backfill;

import io.karve.core.allocation.Demand;
import io.karve.core.allocation.Gang;
import io.karve.core.allocation.Host;
import io.karve.core.allocation.Locality;
import io.karve.core.allocation.Shape;
import io.karve.core.allocation.Site;
import io.karve.core.job.Start;
import io.karve.jobspec.value.JobId;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One walk over the queue that starts what may start. Reservations are worked out only once a job behind them could
 * use what is free, so a pass over a full cluster costs next to nothing.
 */
final class Pass {
    private final Site site;
    private final Instant now;
    private final Plan plan;
    private final Map<JobId, Slot> reservations;
    private final List<Waiting> owedReservation = new ArrayList<>();
    private final Map<String, Integer> blocked = new HashMap<>();
    private final Map<String, List<Host>> open = new HashMap<>();

    /** For a shape without its time, the shortest span that could not start. Room only shrinks during a pass. */
    private final Map<Shape, Long> tooLong = new HashMap<>();

    private final Map<JobId, Start> started = new LinkedHashMap<>();

    /** The reservations are those of earlier passes, and are brought up to date. */
    Pass(Site site, Map<JobId, Slot> reservations, Instant now) {
        this.site = site;
        this.reservations = reservations;
        this.now = now;
        plan = new Plan(now.toEpochMilli());
    }

    Map<JobId, Start> over(WaitingJobs queue) {
        queue.walk(this::visit);
        return started;
    }

    private WaitingJobs.Next visit(Waiting job) {
        Demand demand = job.demand();
        List<Host> hosts = open.computeIfAbsent(
                job.partition(),
                _ -> demand.pool().hosts().stream().filter(Host::takesJobsNow).toList());
        boolean mayReserve =
                blocked.getOrDefault(job.partition(), 0) < site.settings().reservations();
        if (hosts.isEmpty() && !mayReserve) {
            return WaitingJobs.Next.OTHER_PARTITIONS;
        }
        Shape untimed = demand.shape().withoutTime();
        if (demand.span() < tooLong.getOrDefault(untimed, Long.MAX_VALUE)) {
            if (!Gang.fits(demand, hosts, Host::free)) {
                tooLong.put(untimed, 0L);
            } else if (site.standing(demand).isEmpty()) {
                if (start(job, hosts)) {
                    return WaitingJobs.Next.SAME_SHAPE_TOO;
                }
                tooLong.put(untimed, demand.span());
            }
        }
        if (!mayReserve || site.standing(demand).isPresent()) {
            return WaitingJobs.Next.OTHER_SHAPES;
        }
        blocked.merge(job.partition(), 1, Integer::sum);
        owedReservation.add(job);
        return WaitingJobs.Next.SAME_SHAPE_TOO;
    }

    private boolean start(Waiting job, List<Host> hosts) {
        for (Waiting ahead : owedReservation) {
            plan.earliest(now.toEpochMilli(), ahead.demand(), reservations.get(ahead.id()))
                    .ifPresent(slot -> {
                        plan.take(ahead.id(), slot, ahead.demand());
                        reservations.put(ahead.id(), slot);
                    });
        }
        owedReservation.clear();
        Demand demand = job.demand();
        Optional<Slot> found = plan.at(now.toEpochMilli(), demand, hosts, reservations.get(job.id()));
        found.ifPresent(slot -> {
            plan.take(job.id(), slot, demand);
            var start = new Start(now, job.partition(), demand.timeLimit(), Locality.carve(demand, slot.claims()));
            site.occupy(job.id(), start);
            started.put(job.id(), start);
            if (slot.claims().stream().anyMatch(claim -> !claim.host().takesJobsNow())) {
                open.clear();
            }
        });
        return found.isPresent();
    }
}
