package io.karve.core.backfill;

import io.karve.core.preemption.Due;
import io.karve.jobspec.value.JobId;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** The reservations of one pass. They are worked out only once a job behind them could use what is free. */
final class Holds {
    private final Reservations reservations;
    private final Restraints restraints;
    private final long now;
    private final Supplier<Plan> emptyPlan;
    private final List<Waiting> owed = new ArrayList<>();
    private final List<Waiting> made = new ArrayList<>();
    private final Map<Waiting.Lane, Integer> counts = new HashMap<>();
    private final Map<Waiting.Lane, Waiting> lasts = new HashMap<>();
    private Plan plan;
    private int starts;
    private int reserved;

    /** The reservations are those of earlier passes, and are brought up to date. */
    Holds(Reservations reservations, Restraints restraints, Instant now, Supplier<Plan> emptyPlan) {
        this.reservations = reservations;
        this.restraints = restraints;
        this.now = now.toEpochMilli();
        this.emptyPlan = emptyPlan;
        plan = emptyPlan.get();
    }

    Plan plan() {
        return plan;
    }

    int countIn(Waiting.Lane lane) {
        return counts.getOrDefault(lane, 0);
    }

    void owe(Waiting job) {
        counts.merge(job.lane(), 1, Integer::sum);
        lasts.put(job.lane(), job);
        owed.add(job);
    }

    /** The last that was given a reservation. */
    Optional<Waiting> lastIn(Waiting.Lane lane) {
        return Optional.ofNullable(lasts.get(lane));
    }

    /** Grows with each start and reservation in the plan. */
    int changes() {
        return starts + reserved;
    }

    boolean owesAny() {
        return !owed.isEmpty();
    }

    int madeSoFar() {
        return made.size();
    }

    /** Whether the job holds room in another of its partitions. */
    boolean hasOwn(Waiting job) {
        return job.hasOthers() && made.stream().anyMatch(other -> other.id().equals(job.id()));
    }

    /** The lines of the jobs that hold room in another of their partitions, which the gaps of this one lack. */
    Set<Line> linesWithOwnIn(Waiting.Lane lane, WaitingJobs queue) {
        var lines = new HashSet<Line>();
        for (Waiting holder : made) {
            if (holder.hasOthers()) {
                queue.entriesOf(holder.id()).stream()
                        .filter(job -> job.lane().equals(lane) && job.choice() != holder.choice())
                        .forEach(job -> lines.add(job.line()));
            }
        }
        return lines;
    }

    /** What the jobs ahead of this one are planned to get. */
    List<Due> aheadOf(Waiting job) {
        makeThoseAheadOf(job);
        return made.stream()
                .filter(ahead -> !ahead.id().equals(job.id()))
                .map(ahead -> {
                    Slot slot = reservations.of(ahead).slot();
                    return new Due(
                            slot.start(), slot.claims(), ahead.demand().shape().licenses());
                })
                .toList();
    }

    private void makeThoseAheadOf(Waiting job) {
        int others = owed.size();
        while (others > 0 && owed.get(others - 1).id().equals(job.id())) {
            others--;
        }
        List<Waiting> due = owed.subList(0, others);
        for (Waiting ahead : due) {
            reservations.renew(plan, ahead).ifPresent(slot -> {
                made.add(ahead);
                reserved++;
                restraints.reserve(ahead, slot);
            });
        }
        due.clear();
    }

    /** With the reservations of all that are ahead of the job, but none of its own. */
    Plan planFor(Waiting job) {
        makeThoseAheadOf(job);
        if (!hasOwn(job)) {
            return plan;
        }
        Plan without = emptyPlan.get();
        made.stream()
                .filter(ahead -> !ahead.id().equals(job.id()))
                .forEach(ahead -> reservations.of(ahead).enter(without, ahead, now));
        return without;
    }

    /** The job starts in a slot of the plan that was made for it, and gives up what it held. */
    void start(Waiting job, Plan own, Stretch stretch) {
        starts++;
        plan = own;
        plan.take(job.id(), stretch.slot(), stretch.demand());
        if (job.hasOthers()) {
            release(owed, job.id());
            release(made, job.id());
        }
        if (stretch.demand().timeLimit().isUnlimited()) {
            made.forEach(ahead -> reservations.overtake(ahead, stretch.slot().claims()));
        }
    }

    private void release(List<Waiting> holders, JobId id) {
        List<Waiting> own = holders.stream().filter(job -> job.id().equals(id)).toList();
        own.forEach(job -> counts.merge(job.lane(), -1, Integer::sum));
        holders.removeIf(job -> job.id().equals(id));
    }
}
