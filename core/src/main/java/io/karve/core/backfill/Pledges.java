package io.karve.core.backfill;

import io.karve.core.allocation.Claim;
import io.karve.core.allocation.Host;
import io.karve.core.allocation.Site;
import io.karve.core.job.Start;
import io.karve.core.preemption.Due;
import io.karve.core.preemption.Prospect;
import io.karve.core.preemption.Tenants;
import io.karve.core.preemption.Way;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.value.JobId;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;

/**
 * The waiting jobs that others are preempted for, and the room that each is to get. The victims name the job, so after a
 * restart the same search finds the same room, and needs no new victim.
 */
final class Pledges {
    /** Bounds what a pass spends on jobs that no victim helps. */
    private static final int MOST_VAIN_SEARCHES = 32;

    private record Pledge(Waiting job, Way way) {
        Slot from(long time) {
            return new Slot(time, way.claims());
        }
    }

    private final Site site;
    private final Restraints restraints;
    private final Tenants tenants;
    private final Map<JobId, Pledge> pledges = new LinkedHashMap<>();
    private final Set<JobId> fresh = new HashSet<>();
    private WaitingJobs queue = new WaitingJobs();
    private Instant now = Instant.EPOCH;
    private Prospect prospect;
    private int deepestTier;
    private int vainSearches;

    Pledges(Site site, Restraints restraints, Tenants tenants) {
        this.site = site;
        this.restraints = restraints;
        this.tenants = tenants;
        prospect = new Prospect(site, tenants, now);
    }

    boolean has(JobId id) {
        return !pledges.isEmpty() && pledges.containsKey(id);
    }

    /** Comes before each pass: starts the jobs whose room is there, and renews or drops the other pledges. */
    Map<JobId, Start> fulfil(WaitingJobs waiting, Instant time) {
        queue = waiting;
        now = time;
        prospect = new Prospect(site, tenants, now);
        deepestTier = tenants.deepestTier();
        vainSearches = 0;
        var before = new LinkedHashMap<JobId, List<Claim>>();
        pledges.forEach((id, pledge) -> before.put(id, pledge.way().claims()));
        tenants.preemptors().forEach(id -> before.putIfAbsent(id, List.of()));
        pledges.clear();
        restraints.expectNone();
        var started = new LinkedHashMap<JobId, Start>();
        before.forEach((id, claims) -> best(id, claims, List.of()).ifPresent(pledge -> {
            if (isReady(pledge)) {
                started.put(id, start(pledge));
            } else {
                keep(pledge);
            }
        }));
        return started;
    }

    private Optional<Pledge> best(JobId id, List<Claim> before, List<Due> ahead) {
        return queue.entriesOf(id).stream()
                .filter(job -> restraints.mayPlan(job, now))
                .flatMap(job -> prospect
                        .wayFor(
                                job.demand(),
                                job.rank(),
                                before,
                                ahead,
                                claims -> restraints.allow(job, new Slot(now.toEpochMilli(), claims), now))
                        .map(way -> new Pledge(job, way))
                        .stream())
                // Started in the weaker of its partitions, it could be preempted by its own victim, without end.
                .min(Comparator.comparing(Pledge::way, Way.BEST_FIRST)
                        .thenComparingInt(pledge -> pledge.job().tier()));
    }

    private boolean isReady(Pledge pledge) {
        Set<JobId> lenders = pledge.way().lenders();
        return lenders.stream().allMatch(tenants::hasLent)
                && site.licenses()
                        .lacking(pledge.job().demand().shape().licenses())
                        .isEmpty()
                && pledge.way().claims().stream()
                        .allMatch(claim -> claim.host().service() == Host.Service.OPEN
                                && claim.host()
                                        .freeIf(_ -> false, lenders::contains)
                                        .covers(claim.room()));
    }

    private Start start(Pledge pledge) {
        Waiting job = pledge.job();
        Slot slot = pledge.from(now.toEpochMilli());
        var stretch = new Stretch(job.demand(), slot);
        if (job.request().get(Field.TIME_MIN).isPresent()) {
            stretch = stretch.toLongest(
                    job.request(),
                    site,
                    longer -> Optional.of(slot)
                            .filter(_ -> slot.claims().stream()
                                            .allMatch(claim -> longer.mayStartOn(claim.host(), slot.start()))
                                    && restraints.allow(job.with(longer), slot, now)));
        }
        Start start = job.start(stretch.demand(), slot.claims(), pledge.way().lenders(), now);
        site.occupy(job.id(), start);
        restraints.started(job, start);
        return start;
    }

    private void keep(Pledge pledge) {
        Waiting job = pledge.job();
        pledges.put(job.id(), pledge);
        tenants.evict(pledge.way(), job.id(), now);
        prospect.pledge(job.demand(), pledge.way());
        restraints.expect(job, pledge.way().claims());
    }

    /** False from some point of the queue on. */
    boolean mayPreempt(Waiting job) {
        return hasVictimsFor(job) && vainSearches < MOST_VAIN_SEARCHES;
    }

    boolean hasVictimsFor(Waiting job) {
        return job.tier() < deepestTier;
    }

    /** What came of looking for a job's victims. */
    enum Outcome {
        /** There is no way, or it is not room that the job lacks. */
        NONE,
        /** Jobs that are ending anyway leave it room. It waits its turn for that. */
        NOT_NEEDED,
        PLEDGED,
        /** It borrows cores that are lent already, and so can start before the next pass. */
        READY
    }

    /** For a job that cannot start now. What it is pledged is taken from the plan. Nobody makes way for a heterogeneous job. */
    Outcome preemptFor(Waiting job, Holds holds) {
        if (job.demand().isHeterogeneous()) {
            return Outcome.NONE;
        }
        Pledge pledge = best(job.id(), List.of(), holds.aheadOf(job)).orElse(null);
        if (pledge == null || (pledge.way().victims().isEmpty() && isReady(pledge))) {
            vainSearches++;
            return Outcome.NONE;
        }
        if (pledge.way().victims().isEmpty()) {
            prospect.pledge(pledge.job().demand(), pledge.way());
            return Outcome.NOT_NEEDED;
        }
        keep(pledge);
        holds.plan()
                .take(job.id(), pledge.from(now.toEpochMilli()), pledge.job().demand());
        return isReady(pledge) && fresh.add(job.id()) ? Outcome.READY : Outcome.PLEDGED;
    }

    /** From now on, so that nothing else starts on what the first victims leave. */
    Plan enterIn(Plan plan) {
        pledges.forEach((id, pledge) ->
                plan.take(id, pledge.from(plan.now()), pledge.job().demand()));
        return plan;
    }

    /** Each job with the slot that it has when the last job in its way has left. */
    void forEach(Instant time, BiConsumer<Waiting, Slot> action) {
        pledges.values()
                .forEach(pledge -> action.accept(
                        pledge.job(),
                        pledge.from(Math.max(
                                time.toEpochMilli(),
                                tenants.clearBy(pledge.way().claims())))));
    }

    /** Comes after the last pass. The suspended jobs whose cores no job has, or is to get. */
    List<JobId> unneededLenders() {
        fresh.clear();
        return tenants.repaidLenders().stream()
                .filter(id -> !prospect.needs(id))
                .toList();
    }
}
