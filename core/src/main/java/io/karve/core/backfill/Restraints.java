package io.karve.core.backfill;

import io.karve.core.allocation.Claim;
import io.karve.core.allocation.Demand;
import io.karve.core.allocation.Site;
import io.karve.core.job.Job;
import io.karve.core.job.Start;
import io.karve.core.job.Why;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The one place that says whether a waiting job may start now, room apart. */
final class Restraints {
    private final Site site;
    private final List<Restraint> all = new ArrayList<>();

    Restraints(Site site) {
        this.site = site;
    }

    void add(Restraint restraint) {
        all.add(restraint);
    }

    Job timed(Job asked) {
        Job job = asked;
        for (Restraint restraint : all) {
            job = restraint.timed(job);
        }
        return job;
    }

    Optional<Why> against(Waiting job, Instant now) {
        for (Restraint restraint : all) {
            Optional<Why> why = restraint.against(job.job(), job.demand(), now);
            if (why.isPresent()) {
                return why;
            }
        }
        return Optional.empty();
    }

    /** Whether it has nodes in service and nothing holds it back, so that only room is in its way. */
    boolean mayPlan(Waiting job, Instant now) {
        return site.standing(job.demand()).isEmpty() && against(job, now).isEmpty();
    }

    Optional<Why> refusal(Job job, Demand demand, Instant now) {
        return all.stream()
                .flatMap(restraint -> restraint.refusal(job, demand, now).stream())
                .findFirst();
    }

    boolean allow(Waiting job, Slot slot, Instant now) {
        return against(job, slot, now).isEmpty();
    }

    Optional<Why> against(Waiting job, Slot slot, Instant now) {
        for (Restraint restraint : all) {
            Optional<Why> why = restraint.against(job.job(), job.demand(), slot.claims(), now);
            if (why.isPresent()) {
                return why;
            }
        }
        return Optional.empty();
    }

    long allowFrom(Waiting job, Slot slot) {
        long from = 0;
        for (Restraint restraint : all) {
            from = Math.max(from, restraint.allowsFrom(job.job(), job.demand(), slot.claims()));
        }
        return from;
    }

    /** Whether all that hold it back only lack facts. */
    boolean awaitFacts(Waiting job, Instant now) {
        return all.stream()
                .allMatch(restraint -> restraint.awaitsFacts(job.job(), job.demand())
                        || restraint.against(job.job(), job.demand(), now).isEmpty());
    }

    void reserve(Waiting job, Slot slot) {
        all.forEach(restraint -> restraint.reserve(job.job(), job.demand(), slot.claims(), slot.start()));
    }

    void keepPlace(Waiting job) {
        all.forEach(restraint -> restraint.keepPlace(job.job(), job.demand()));
    }

    void expect(Waiting job, List<Claim> claims) {
        all.forEach(restraint -> restraint.expect(job.job(), job.demand(), claims));
    }

    void expectNone() {
        all.forEach(Restraint::expectNone);
    }

    void started(Waiting job, Start start) {
        all.forEach(restraint -> restraint.started(job.job(), start));
    }

    long easings() {
        return all.stream().mapToLong(Restraint::easings).sum();
    }
}
