package io.karve.core.backfill;

import io.karve.core.allocation.Demand;
import io.karve.core.allocation.Host;
import io.karve.core.allocation.Shape;
import io.karve.core.allocation.Site;
import io.karve.jobspec.value.TimeLimit;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** The plan behind the estimates. In it a job needs room for its whole limit, and keeps it for as long as its owner's usually do. */
final class Foresight {
    /** So many jobs get the earliest slot there is, and the rest that of the {@link Skyline}. */
    private static final int PLANNED_EXACTLY = 200;

    /** A sweep looks at so many nodes in the time that placing a job on one takes. */
    private static final int NODES_SWEPT_FOR_EACH = 16;

    private final Site site;
    private final long now;
    private final Plan plan;
    private final Skyline skyline;
    private final Map<Shape, Long> latestOfShape = new HashMap<>();
    private int entered;
    private long work;

    Foresight(Site site, long now) {
        this.site = site;
        this.now = now;
        plan = new Plan(site, now);
        skyline = new Skyline(plan, now);
    }

    /** So far, in nodes that jobs were placed on. */
    long work() {
        return work;
    }

    /** Comes first, for each node. A job that has outlasted its usual time is taken to run to its limit. */
    void lookAt(Host host) {
        plan.foresee(
                host,
                (job, held) -> site.charges()
                        .usualEnd(job)
                        .map(Instant::toEpochMilli)
                        .filter(end -> end > now && end < held.until())
                        .orElse(held.until()));
    }

    /** Enters a job that has a reserved start, which goes by limits. */
    void bringForward(Waiting job, Slot reserved) {
        work += job.demand().candidates().size() / NODES_SWEPT_FOR_EACH;
        plan.earliest(now, job.demand(), reserved).ifPresent(slot -> enter(job, slot));
    }

    Optional<Slot> earliest(Waiting job) {
        work += job.line().need.nodes();
        return entered < PLANNED_EXACTLY
                ? sweep(job.demand())
                : skyline.next(job).or(() -> sweep(job.demand()));
    }

    /** The plan only fills up, so no job starts before an earlier one of its shape. */
    private Optional<Slot> sweep(Demand demand) {
        work += demand.candidates().size() / NODES_SWEPT_FOR_EACH;
        Optional<Slot> slot = plan.earliest(latestOfShape.getOrDefault(demand.shape(), now), demand, null);
        slot.ifPresent(found -> latestOfShape.put(demand.shape(), found.start()));
        return slot;
    }

    void enter(Waiting job, Slot slot) {
        entered++;
        TimeLimit limit = job.demand().timeLimit();
        TimeLimit usual =
                site.charges().runTimes().usual(job.line().key.member().user(), limit);
        long latest = slot.end(job.id(), job.demand());
        plan.take(
                slot,
                job.demand(),
                usual.equals(limit)
                        ? latest
                        : Math.min(
                                latest,
                                slot.start()
                                        + Duration.ofSeconds(usual.seconds()).toMillis()));
    }
}
