package io.karve.core.backfill;

import io.karve.core.allocation.Claim;
import io.karve.core.allocation.Demand;
import io.karve.core.allocation.Locality;
import io.karve.core.allocation.Site;
import io.karve.core.hardware.Allocation;
import io.karve.core.job.Association;
import io.karve.core.job.Job;
import io.karve.core.job.Size;
import io.karve.core.job.Start;
import io.karve.core.preemption.Rank;
import io.karve.core.preemption.Ranks;
import io.karve.core.priority.Member;
import io.karve.core.priority.Priorities;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.JobId;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * A job in the queue of one partition. One that names several has an entry in each, whose request names only that one.
 * Of one line's entries, the lesser is ahead.
 *
 * @param tier jobs wait behind all of a lower one, and so behind those that could preempt them
 * @param points those of its priority that never change
 * @param choice the partition's place in the job's list
 */
record Waiting(Job job, Line line, Demand demand, int tier, double points, int choice, boolean hasOthers)
        implements Comparable<Waiting> {

    record Key(JobId job, int choice) {}

    /** The first few jobs of each have a reserved start: a partition's, and those of a reservation within it. */
    record Lane(String partition, String reservation) {}

    /** The choices are one job, once for each of its partitions. */
    static List<Waiting> entriesOf(
            List<Job> choices, Site site, Priorities priorities, Ranks ranks, WaitingJobs queue, boolean overdue) {
        Job job = choices.getFirst();
        Association association = site.accounts().of(job);
        var member = new Member(association.account(), job.owner().name());

        var entries = new ArrayList<Waiting>(choices.size());
        for (Job choice : choices) {
            Demand demand = site.demand(choice.request());
            entries.add(new Waiting(
                    choice,
                    queue.lineFor(
                            new Line.Key(demand.shape(), member, job.owner().uid(), association, overdue),
                            demand,
                            () -> priorities.bonus(job, demand, overdue)),
                    demand,
                    ranks.tier(Rank.of(demand.shape().partition(), association)),
                    priorities.lasting(job, association, demand),
                    entries.size(),
                    choices.size() > 1));
        }
        return entries;
    }

    JobId id() {
        return job.id();
    }

    Key key() {
        return new Key(job.id(), choice);
    }

    Lane lane() {
        return line.lane;
    }

    JobRequest request() {
        return job.request();
    }

    Association association() {
        return line.key.association();
    }

    String partition() {
        return demand.shape().partition();
    }

    Rank rank() {
        return Rank.of(partition(), association());
    }

    /** A later task of its array, as far as limits can tell. */
    Waiting as(JobId task) {
        var sibling = new Job(task, job.owner(), job.request(), job.submitted(), job.applied());
        return new Waiting(sibling, line, demand, tier, points, choice, hasOthers);
    }

    /** With another time limit. */
    Waiting with(Demand stretched) {
        return new Waiting(job, line, stretched, tier, points, choice, hasOthers);
    }

    /** The cores of the lenders count as free. */
    Start start(Demand given, List<Claim> claims, Set<JobId> lenders, Instant now) {
        Allocation allocation = Locality.carve(given, claims, lenders);
        Start start = new Start(now, partition(), given.timeLimit(), allocation)
                .withPrice(given.partition().billing().priceOf(Size.of(allocation)))
                .withAssociation(association())
                .withLicenses(given.shape().licenses());
        return given.isHeterogeneous() ? start.withParts(given.ensemble().partsOf(claims)) : start;
    }

    @Override
    public int compareTo(Waiting other) {
        int order = tier != other.tier ? Integer.compare(tier, other.tier) : Double.compare(other.points, points);
        order = order != 0 ? order : id().compareTo(other.id());
        return order != 0 ? order : Integer.compare(choice, other.choice);
    }
}
