package io.karve.core.backfill;

import io.karve.core.allocation.Demand;
import io.karve.core.allocation.Gang;
import io.karve.core.allocation.Host;
import io.karve.core.allocation.Shape;
import io.karve.core.allocation.Site;
import io.karve.core.job.Start;
import io.karve.core.job.Why;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.value.JobId;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;

/**
 * One walk over the queue that starts what may start. Past the jobs that hold reservations it comes only to those that the
 * gaps may hold, so over a full cluster it costs next to nothing.
 */
final class Pass {
    private enum Next {
        SAME_SHAPE_TOO,
        OTHER_SHAPES,
        OTHER_LANES
    }

    /** @param isTooMuch whether what is free would put it over a limit, so that it needs other room reserved */
    private record Objection(Why why, boolean isTooMuch) {}

    private final Site site;
    private final Restraints restraints;
    private final WaitingJobs queue;
    private final Ranking ranking;
    private final Instant now;
    private final boolean isNewOperator;
    private final Reservations reservations;
    private final Holds holds;
    private final Pledges pledges;
    private final Map<Waiting.Lane, Vacancies> vacancies = new HashMap<>();
    private int depth;
    private int backfilled;

    /** For a shape without its time, the shortest span that could not start. */
    private final Map<Shape, Long> tooLong = new HashMap<>();

    /** Lines in which a job with several partitions waits. The next must not pass it by giving up a reservation. */
    private final Set<Line> stuck = new HashSet<>();

    private final Map<JobId, Start> started = new LinkedHashMap<>();

    /** Lines whose job fits now, but only in more than it is allowed, or in what is kept for a job ahead. */
    private final Map<Line, Objection> disallowed = new HashMap<>();

    private boolean freedRoom;
    private boolean awaitedFacts;

    /** The reservations are those of earlier passes, and are brought up to date. */
    Pass(
            Site site,
            Restraints restraints,
            Pledges pledges,
            Reservations reservations,
            WaitingJobs queue,
            Ranking ranking,
            Instant now) {
        this.site = site;
        this.restraints = restraints;
        this.queue = queue;
        this.ranking = ranking;
        this.now = now;
        isNewOperator = site.charges().newUntil(now).isPresent();
        this.pledges = pledges;
        this.reservations = reservations;
        holds = new Holds(reservations, restraints, now, () -> pledges.enterIn(new Plan(site, now.toEpochMilli())));
    }

    /** The listener may queue jobs of the same shape behind the one that has started, and they are visited too. */
    Map<JobId, Start> over(BiConsumer<JobId, Start> onStart) {
        var walk = new Walk(queue, ranking, _ -> true);
        for (Waiting job = walk.next(); job != null; job = walk.next()) {
            if (started.containsKey(job.id())) {
                walk.follow();
                continue;
            }
            Next next = visit(job);
            Start start = started.get(job.id());
            if (start != null) {
                onStart.accept(job.id(), start);
            }
            switch (next) {
                case SAME_SHAPE_TOO -> walk.follow();
                case OTHER_SHAPES -> missed(job, walk);
                case OTHER_LANES -> walk.leaveLane();
            }
        }
        return started;
    }

    /** Once the rest of a lane can neither reserve nor preempt, only those count that might start. */
    private void missed(Waiting job, Walk walk) {
        if (!mayReserve(job) && !pledges.mayPreempt(job)) {
            walk.narrowLane(rest -> rest.nextWithin(vacanciesOf(job).exact(), holds.linesWithOwnIn(job.lane(), queue)));
        }
    }

    /** Whether a job started that may have held room elsewhere, or one can start on lent cores, so that another pass is due. */
    boolean freedRoom() {
        return freedRoom;
    }

    /** Whether reservations stood between a job and free room, so that another order might start more. */
    boolean hingedOnOrder() {
        return holds.madeSoFar() > 0 || !disallowed.isEmpty();
    }

    /** Whether a job held a reservation only because the operator is new. */
    boolean awaitedFacts() {
        return awaitedFacts;
    }

    /** Why the job did not start though there was room for it. */
    Optional<Why> objectionTo(Waiting job) {
        return Optional.ofNullable(disallowed.get(job.line())).map(Objection::why);
    }

    Effort effort() {
        return new Effort(1, backfilled, depth, depth);
    }

    /** Afterwards: false only if all would have gone the same way had this job been in the queue too. */
    boolean mayChangeWith(Waiting job) {
        return hasReach(job)
                || mayReserve(job)
                || holds.lastIn(job.lane())
                        .filter(last -> ranking.compare(job, last) > 0)
                        .isEmpty()
                || vacanciesOf(job).atMost().mayHold(job.line().need);
    }

    /** Afterwards: the same for a job that leaves the queue without having started. */
    boolean mayChangeWithout(Waiting job) {
        return hasReach(job)
                || holds.lastIn(job.lane())
                        .filter(last -> ranking.compare(job, last) <= 0)
                        .isPresent();
    }

    private boolean hasReach(Waiting job) {
        return job.hasOthers() || pledges.has(job.id()) || pledges.hasVictimsFor(job);
    }

    private boolean mayReserve(Waiting job) {
        return holds.countIn(job.lane()) < site.settings().reservations();
    }

    private Vacancies vacanciesOf(Waiting job) {
        return vacancies.computeIfAbsent(job.lane(), _ -> new Vacancies(job, holds));
    }

    private Next visit(Waiting job) {
        depth++;
        Demand demand = job.demand();
        boolean mayReserve = mayReserve(job);
        boolean mayPreempt = pledges.mayPreempt(job);
        boolean worthTrying = isWorthTrying(job);
        if (!worthTrying && !mayReserve && !mayPreempt && !pledges.has(job.id())) {
            return vacanciesOf(job).atMost().isEmpty()
                            && holds.linesWithOwnIn(job.lane(), queue).isEmpty()
                    ? Next.OTHER_LANES
                    : Next.OTHER_SHAPES;
        }
        if (restraints.against(job, now).isPresent()) {
            return passOver(job, mayReserve);
        }
        if (worthTrying && tryToStart(job)) {
            return Next.SAME_SHAPE_TOO;
        }
        if (job.hasOthers()) {
            stuck.add(job.line());
        }
        if (pledges.has(job.id())) {
            return Next.SAME_SHAPE_TOO;
        }
        Objection objection = disallowed.get(job.line());
        if (objection != null) {
            return objection.isTooMuch() && mayReserve ? reserve(job) : Next.OTHER_SHAPES;
        }
        Pledges.Outcome preempting = mayPreempt ? pledges.preemptFor(job, holds) : Pledges.Outcome.NONE;
        freedRoom |= preempting == Pledges.Outcome.READY;
        if (pledges.has(job.id()) || (preempting == Pledges.Outcome.NOT_NEEDED && !mayReserve)) {
            return Next.SAME_SHAPE_TOO;
        }
        return mayReserve && site.standing(demand).isEmpty() ? reserve(job) : Next.OTHER_SHAPES;
    }

    private Next reserve(Waiting job) {
        holds.owe(job);
        return Next.SAME_SHAPE_TOO;
    }

    /** For a job that is held back. Neither a restart nor backfill must cost it its reservation. */
    private Next passOver(Waiting job, boolean mayReserve) {
        if (site.standing(job.demand()).isPresent()) {
            return Next.OTHER_SHAPES;
        }
        if (mayReserve && isNewOperator && restraints.awaitFacts(job, now)) {
            awaitedFacts = true;
            return reserve(job);
        }
        if (mayReserve && reservations.outlastsLimit(job)) {
            return reserve(job);
        }
        restraints.keepPlace(job);
        return Next.OTHER_SHAPES;
    }

    private boolean isWorthTrying(Waiting job) {
        if (job.hasOthers() && stuck.contains(job.line())) {
            return false;
        }
        Demand demand = job.demand();
        return holds.hasOwn(job)
                || (vacanciesOf(job).atMost().mayHold(job.line().need)
                        && demand.leeway().isOnAt(now.toEpochMilli())
                        && (tooLong.isEmpty()
                                || demand.span()
                                        < tooLong.getOrDefault(demand.shape().withoutTime(), Long.MAX_VALUE)));
    }

    private boolean tryToStart(Waiting job) {
        Demand demand = job.demand();
        if (site.standing(demand).isPresent()) {
            return false;
        }
        // The gaps lack what the job itself holds.
        List<Host> hosts = holds.hasOwn(job)
                ? demand.candidates()
                : vacanciesOf(job).atMost().hostsFor(job.line().need);
        if (holds.owesAny() && !Gang.fits(demand, hosts, Host::free)) {
            noteTooLong(job, hosts);
            return false;
        }
        Plan plan = holds.planFor(job);
        Optional<Slot> found = plan.at(now.toEpochMilli(), demand, hosts, reservations.lastSlotOf(job));
        Optional<Why> objection = found.flatMap(slot -> restraints.against(job, slot, now));
        if (objection.isPresent()) {
            boolean isTooMuch = restraints.allowFrom(job, found.orElseThrow()) > 0;
            found = new Allowance(plan, job, restraints).now(hosts);
            if (found.isEmpty()) {
                disallowed.put(job.line(), new Objection(objection.get(), isTooMuch));
                return false;
            }
        }
        found.ifPresentOrElse(slot -> start(job, plan, longest(job, plan, slot, hosts)), () -> noteTooLong(job, hosts));
        return found.isPresent();
    }

    private void noteTooLong(Waiting job, List<Host> tried) {
        tooLong.merge(job.demand().shape().withoutTime(), job.demand().span(), Math::min);
        vacanciesOf(job).triedInVain(tried.size());
    }

    private Stretch longest(Waiting job, Plan plan, Slot slot, List<Host> hosts) {
        var least = new Stretch(job.demand(), slot);
        return job.request().get(Field.TIME_MIN).isEmpty()
                ? least
                : least.toLongest(
                        job.request(),
                        site,
                        longer -> plan.at(now.toEpochMilli(), longer, hosts, slot)
                                .filter(found -> restraints.allow(job.with(longer), found, now)));
    }

    private void start(Waiting job, Plan plan, Stretch stretch) {
        Demand demand = stretch.demand();
        Slot slot = stretch.slot();
        if (holds.hasOwn(job)) {
            vacancies.clear();
            tooLong.clear();
        }
        holds.start(job, plan, stretch);
        Start start = job.start(demand, slot.claims(), Set.of(), now);
        site.occupy(job.id(), start);
        started.put(job.id(), start);
        backfilled += holds.countIn(job.lane()) > 0 ? 1 : 0;
        restraints.started(job, start);
        freedRoom |= job.hasOthers() || pledges.has(job.id());
    }
}
