package io.karve.core.backfill;

import io.karve.core.allocation.Claim;
import io.karve.core.allocation.Demand;
import io.karve.core.allocation.Host;
import io.karve.core.allocation.Profile;
import io.karve.core.allocation.Shape;
import io.karve.core.allocation.Site;
import io.karve.core.allocation.Sleep;
import io.karve.jobspec.value.JobId;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * When the queue needs which nodes. Reserved starts count however far off they are. The jobs behind them count if they could
 * start once a node that is woken now has booted, and within their limits.
 */
public final class Needs {
    private final Site site;
    private final Restraints restraints;
    private final Instant now;
    private final long booted;
    private final Function<JobId, Stream<JobId>> followers;
    private final Plan plan;
    private final Map<Host, Long> times = new HashMap<>();
    private final Set<JobId> placed = new HashSet<>();
    private final Set<JobId> awaitingBoot = new HashSet<>();
    /** By partition, those that are not known to be full. */
    private final Map<String, Deque<Host>> sleepers = new HashMap<>();

    private final Map<Shape, Slot> lastSlots = new HashMap<>();
    private long work;

    Needs(Site site, Restraints restraints, Duration boot, Function<JobId, Stream<JobId>> followers, Instant now) {
        this.site = site;
        this.restraints = restraints;
        this.followers = followers;
        this.now = now;
        booted = now.plus(boot).toEpochMilli();
        plan = new Plan(site, now.toEpochMilli());
    }

    /** In a plan's time; {@link Profile#NEVER} if nothing needs it. */
    public long timeOf(Host host) {
        return Math.min(times.getOrDefault(host, Profile.NEVER), host.reservedFrom(now.toEpochMilli()));
    }

    /** The jobs that wait for nothing but nodes to wake. */
    public Set<JobId> awaitingBoot() {
        return awaitingBoot;
    }

    /** In looks at a node. */
    public long work() {
        return work;
    }

    /** The reservations are brought up to date, so that passes hold the very nodes that are woken. */
    Needs of(WaitingJobs queue, Ranking ranking, Pledges pledges, Reservations reservations) {
        pledges.enterIn(plan);
        pledges.forEach(now, (job, slot) -> {
            placed.add(job.id());
            slot.claims().forEach(claim -> times.put(claim.host(), now.toEpochMilli()));
        });
        var counts = new HashMap<Waiting.Lane, Integer>();
        var walk = new Walk(queue, ranking, _ -> true);
        for (Waiting job = walk.next(); job != null; job = walk.next()) {
            boolean reserves =
                    counts.getOrDefault(job.lane(), 0) < site.settings().reservations();
            if (!reserves && sleepersFor(job).isEmpty()) {
                walk.leaveLane();
            } else if (placed.contains(job.id())) {
                walk.follow();
            } else if (restraints.mayPlan(job, now)) {
                if (reserves) {
                    counts.merge(job.lane(), 1, Integer::sum);
                    reserve(job, reservations);
                }
                if (reserves || place(job)) {
                    placeFollowers(job);
                    walk.follow();
                }
            }
        }
        return this;
    }

    private void reserve(Waiting job, Reservations reservations) {
        work += job.demand().candidates().size();
        reservations.renew(plan, job).ifPresent(slot -> note(job, slot));
    }

    private void placeFollowers(Waiting task) {
        if (placed.contains(task.id())) {
            var _ = followers.apply(task.id()).allMatch(id -> place(task.as(id)));
        }
    }

    private boolean place(Waiting job) {
        Demand demand = job.demand();
        if (sleepersFor(job).stream().noneMatch(host -> hasRoom(host, demand))) {
            return false;
        }
        // Trying the last job's nodes first makes the cost that of the nodes filled, and not of the jobs.
        Slot last = lastSlots.get(demand.shape());
        Slot slot = plan.at(booted, demand, demand.candidates(), last).orElse(null);
        work += slot != null && slot.equals(last) ? 1 : demand.candidates().size();
        if (slot == null || !restraints.allow(job, slot, now)) {
            return false;
        }
        lastSlots.put(demand.shape(), slot);
        plan.take(job.id(), slot, demand);
        note(job, slot);
        return true;
    }

    private boolean hasRoom(Host host, Demand demand) {
        work++;
        return demand.capacity(host, plan.room(host, demand, booted)) > 0;
    }

    private Deque<Host> sleepersFor(Waiting job) {
        Deque<Host> hosts = sleepers.computeIfAbsent(
                job.partition(),
                _ -> job.demand().pool().hosts().stream()
                        .filter(host -> host.sleep() != null && host.service() != Host.Service.OUT)
                        .collect(Collectors.toCollection(ArrayDeque::new)));
        while (!hosts.isEmpty()
                && plan.profile(hosts.getFirst()).during(booted, booted + 1).cores() <= 0) {
            hosts.removeFirst();
        }
        return hosts;
    }

    private void note(Waiting job, Slot slot) {
        boolean awaitsBoot = false;
        for (Claim claim : slot.claims()) {
            times.merge(claim.host(), slot.start(), Math::min);
            Sleep sleep = claim.host().sleep();
            awaitsBoot |= sleep != null && slot.start() <= Math.max(booted, sleep.opensAt(now.toEpochMilli()));
        }
        if (awaitsBoot) {
            awaitingBoot.add(job.id());
        }
        if (awaitsBoot || slot.start() <= booted) {
            placed.add(job.id());
            restraints.expect(job, slot.claims());
        }
    }
}
