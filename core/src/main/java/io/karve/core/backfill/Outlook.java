package io.karve.core.backfill;

import io.karve.core.allocation.Site;
import io.karve.core.plan.Blueprint;
import io.karve.jobspec.value.JobId;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.function.Predicate;

/**
 * A plan of the whole queue as it was at one moment: first the reservations as a pass would make them, then all the rest.
 * It is made in slices of a few milliseconds, on the machine's thread, which may take in events between them.
 */
public final class Outlook {

    /** In jobs, and nodes that they are placed on. */
    private static final int SLICE = 2000;

    private final Site site;
    private final long layout;
    private final Restraints restraints;
    private final Ranking ranking;
    private final Instant now;
    private final Plan reserved;
    private final List<ReservedStart> reservedStarts = new ArrayList<>();
    private final Foresight foresight;

    private final Map<JobId, Estimate> estimates = new HashMap<>();

    /** The entries of each job with several partitions, until its turn, and the soonest start that it has so far. */
    private final Map<JobId, List<Waiting>> choices = new HashMap<>();

    private final Map<JobId, Long> starts = new HashMap<>();

    private PriorityQueue<Ranked> rest = new PriorityQueue<>();
    private final Deque<Runnable> firstSteps = new ArrayDeque<>();

    /** The reservations are brought up to date, since a start that is shown as reserved is kept only with the same claims. */
    Outlook(
            Site site,
            Restraints restraints,
            Pledges pledges,
            WaitingJobs queue,
            Ranking ranking,
            Reservations reservations,
            Instant now) {
        this.site = site;
        this.restraints = restraints;
        this.ranking = ranking;
        this.now = now;
        layout = site.layout();
        reserved = new Plan(site, now.toEpochMilli());
        foresight = new Foresight(site, now.toEpochMilli());
        site.hosts().forEach(host -> firstSteps.add(() -> foresight.lookAt(host)));
        pledges.forEach(now, (job, slot) -> {
            reserved.take(job.id(), slot, job.demand());
            firstSteps.add(() -> foresight.enter(job, slot));
            note(job, slot, true);
            reservedStarts.add(new ReservedStart(job, slot, true));
        });
        var counts = new HashMap<Waiting.Lane, Integer>();
        var walk = new Walk(queue, ranking, _ -> true);
        for (Waiting job = walk.next(); job != null; job = walk.next()) {
            if (pledges.has(job.id())) {
                walk.follow();
            } else if (isPlanned(job) || (site.standing(job.demand()).isEmpty() && reservations.outlastsLimit(job))) {
                if (counts.merge(job.lane(), 1, Integer::sum) > site.settings().reservations()) {
                    walk.leaveLane();
                } else {
                    reserve(job, reservations);
                    walk.follow();
                }
            }
        }
    }

    private void reserve(Waiting job, Reservations reservations) {
        reservations.renew(reserved, job).ifPresent(slot -> {
            firstSteps.add(() -> foresight.bringForward(job, slot));
            note(job, slot, true);
            reservedStarts.add(new ReservedStart(job, slot, false));
        });
    }

    Blueprint blueprintOf(String partition) {
        return Blueprints.of(site, reserved, reservedStarts, partition, now);
    }

    Outlook ofAll(WaitingJobs queue) {
        return upTo(queue, _ -> true);
    }

    /** Goes only as far as one job needs. */
    Outlook of(JobId id, WaitingJobs queue) {
        List<Waiting> entries = planned(queue.entriesOf(id));
        for (Waiting job : entries) {
            if (!estimates.containsKey(id)) {
                // Only reservations keep a job from starting now; mere estimates do not.
                reserved.at(now.toEpochMilli(), job.demand(), job.demand().candidates(), null)
                        .ifPresent(slot -> note(job, slot, false));
            }
        }
        if (entries.isEmpty() || (entries.size() == 1 && estimates.containsKey(id))) {
            firstSteps.clear();
            return this;
        }
        Ranked last = ranking.rank(entries.getLast());
        return upTo(queue, job -> job.compareTo(last) <= 0);
    }

    private Outlook upTo(WaitingJobs queue, Predicate<Ranked> wanted) {
        rest = new PriorityQueue<>(queue.ranked(ranking).stream().filter(wanted).toList());
        for (Ranked ranked : rest) {
            if (ranked.job().hasOthers()) {
                choices.put(ranked.job().id(), queue.entriesOf(ranked.job().id()));
            }
        }
        return this;
    }

    /** Plans one more slice, and says whether any is left. A change of the site's layout ends it where it is. */
    public boolean advance() {
        long until = foresight.work() + SLICE;
        for (int steps = 0; foresight.work() + steps < until; steps++) {
            if (layout != site.layout() || (firstSteps.isEmpty() && rest.isEmpty())) {
                return false;
            } else if (!firstSteps.isEmpty()) {
                firstSteps.remove().run();
            } else {
                plan(rest.remove().job());
            }
        }
        return true;
    }

    private void plan(Waiting job) {
        if (job.hasOthers()) {
            enterSoonest(planned(Objects.requireNonNullElse(choices.remove(job.id()), List.of())));
        } else if (!estimates.containsKey(job.id()) && isPlanned(job)) {
            foresight.earliest(job).ifPresent(slot -> enter(job, slot));
        }
    }

    /** Plans all that is left. A job that is held, or lacks nodes in service, has no estimate. */
    public Map<JobId, Estimate> estimates() {
        while (advance()) {
            // Each call does its part.
        }
        return estimates;
    }

    private boolean isPlanned(Waiting job) {
        return restraints.mayPlan(job, now);
    }

    private List<Waiting> planned(List<Waiting> entries) {
        return entries.stream().filter(this::isPlanned).sorted(ranking).toList();
    }

    private void enterSoonest(List<Waiting> entries) {
        record Option(Waiting job, Slot slot) {}
        entries.stream()
                .flatMap(job -> foresight.earliest(job).map(slot -> new Option(job, slot)).stream())
                .min(Comparator.comparingLong(option -> option.slot.start()))
                .filter(best -> best.slot.start() < starts.getOrDefault(best.job.id(), Long.MAX_VALUE))
                .ifPresent(best -> enter(best.job, best.slot));
    }

    private void enter(Waiting job, Slot slot) {
        foresight.enter(job, slot);
        note(job, slot, false);
    }

    /** Of a job's partitions, the one with the soonest start is shown. */
    private void note(Waiting job, Slot slot, boolean binding) {
        if (!job.hasOthers() || starts.merge(job.id(), slot.start(), Math::min) == slot.start()) {
            estimates.put(job.id(), Estimate.of(job, slot, binding, now));
        }
    }
}
