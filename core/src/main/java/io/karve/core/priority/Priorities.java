package io.karve.core.priority;

import io.karve.core.allocation.Demand;
import io.karve.core.allocation.Host;
import io.karve.core.allocation.Site;
import io.karve.core.job.Association;
import io.karve.core.job.Job;
import io.karve.core.job.Priority;
import io.karve.core.job.Priority.Factor;
import io.karve.core.site.QosConfig;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * The one priority function: the weighted sum of a job's factors, less its nice. All jobs age alike, a user's jobs
 * of one shape share one prediction and a member's jobs one fair-share. So the queue keeps jobs sorted by {@link #lasting},
 * and only adds {@link #bonus} and {@link #boosts}.
 */
public final class Priorities {
    private static final double MINUTE = 60_000;
    private static final List<Factor> FACTORS = List.of(Factor.values());

    /** In seconds on a whole partition: the costs that give a run-time factor of 1 and of 0. */
    private static final double CHEAPEST = 1;

    private static final double DEAREST = 10_000;

    /** A job that has waited so long has at least this run-time factor, so that only truly short ones go on passing it. */
    private static final Duration OVERDUE_AFTER = Duration.ofDays(3);

    private static final double OVERDUE_FACTOR = 0.5;

    private static final Boosts NO_BOOSTS = new Boosts(_ -> 0, 0);

    private record Boosts(ToDoubleFunction<Member> factors, int weight) implements ToDoubleFunction<Member> {
        @Override
        public double applyAsDouble(Member member) {
            return weight * factors.applyAsDouble(member);
        }
    }

    private final Site site;
    private final FairShare fairShare;
    private Boosts boosts = NO_BOOSTS;

    public Priorities(Site site) {
        this.site = site;
        fairShare = new FairShare(site);
        site.charges().listen(fairShare);
    }

    /** The points that never change while the job waits, with its age as of 1970. */
    public double lasting(Job job, Association association, Demand demand) {
        double sum = -job.request().nice();
        for (Factor factor : FACTORS) {
            if (factor != Factor.RUN_TIME) {
                sum += weight(factor) * value(factor, job, association, demand, Instant.EPOCH, 0);
            }
        }
        return sum;
    }

    /** The points that fair-share gives each member's jobs now: the same object for as long as they are the same. */
    public ToDoubleFunction<Member> boosts(Instant now) {
        if (!changesWithUse()) {
            return NO_BOOSTS;
        }
        ToDoubleFunction<Member> factors = fairShare.at(now);
        if (!factors.equals(boosts.factors)) {
            boosts = new Boosts(factors, weight(Factor.FAIR_SHARE));
        }
        return boosts;
    }

    /** The points that its predicted run time gives a job. They change only when a job of that user ends. */
    public double bonus(Job job, Demand demand, boolean overdue) {
        int weight = weight(Factor.RUN_TIME);
        return weight == 0 ? 0 : weight * brevity(job, demand, overdue);
    }

    /** Jobs that were submitted before this are overdue. It moves in steps, since each costs a look at the whole queue. */
    public static Instant overdueBefore(Instant now) {
        return now.truncatedTo(ChronoUnit.HOURS).minus(OVERDUE_AFTER);
    }

    public boolean changesWithUse() {
        return weight(Factor.FAIR_SHARE) != 0;
    }

    /** After a change that must count at once. */
    public void refresh() {
        fairShare.forgetFactors();
    }

    /** The job's age is taken at one time, and its owner's fair-share at the other. */
    public Priority of(Job job, Association association, Demand demand, Instant aged, Instant now) {
        double share = shareOf(job, association, now);
        var factors = new EnumMap<Factor, Double>(Factor.class);
        var points = new EnumMap<Factor, Long>(Factor.class);
        for (Factor factor : FACTORS) {
            double shown = shown(factor, job, association, demand, aged, share);
            factors.put(factor, shown);
            points.put(factor, (long) (weight(factor) * shown));
        }
        return new Priority(
                demand.partition().name(), factors, points, job.request().nice());
    }

    /** The total of {@link #of} without its parts, which a long listing would spend much of its time on. */
    public long totalOf(Job job, Association association, Demand demand, Instant aged, Instant now) {
        double share = shareOf(job, association, now);
        long points = 0;
        for (Factor factor : FACTORS) {
            points += (long) (weight(factor) * shown(factor, job, association, demand, aged, share));
        }
        return Priority.total(points, job.request().nice());
    }

    private double shareOf(Job job, Association association, Instant now) {
        return fairShare
                .at(now)
                .applyAsDouble(new Member(association.account(), job.owner().name()));
    }

    private double shown(Factor factor, Job job, Association association, Demand demand, Instant at, double share) {
        double value = value(factor, job, association, demand, at, share);
        return factor == Factor.AGE ? Math.max(0, value) : value;
    }

    private double value(Factor factor, Job job, Association association, Demand demand, Instant at, double share) {
        if (weight(factor) == 0) {
            return 0;
        }
        return switch (factor) {
            case AGE -> (at.toEpochMilli() - job.agesFrom().toEpochMilli()) / MINUTE;
            case FAIR_SHARE -> share;
            case RUN_TIME -> brevity(job, demand, job.agesFrom().isBefore(overdueBefore(at)));
            case SIZE -> sizeOf(demand);
            case PARTITION -> demand.partition().priority();
            case QOS ->
                site.accounts().qos(association.qos()).map(QosConfig::priority).orElse(0);
        };
    }

    /** Taking first the jobs that cost the others least gives the least mean slowdown. */
    private double brevity(Job job, Demand demand, boolean overdue) {
        double cost =
                site.charges().runTimes().predict(job.owner().name(), demand.timeLimit()) * Math.sqrt(sizeOf(demand));
        double factor = Math.log(DEAREST / cost) / Math.log(DEAREST / CHEAPEST);
        return Math.clamp(factor, overdue ? OVERDUE_FACTOR : 0, 1);
    }

    private int weight(Factor factor) {
        return site.settings().priority().weight(factor);
    }

    private static double sizeOf(Demand demand) {
        double cpus = 0;
        for (List<Host> kind : demand.pool().kinds()) {
            cpus += (double) kind.size() * kind.getFirst().offered().cores() * demand.cpusPerCore(kind.getFirst());
        }
        return Math.min(1, Math.max(1, demand.leastSize().cpus()) / Math.max(1, cpus));
    }

    /** The whole tree, with these members even if they have used nothing. */
    public List<Standing> standings(Collection<Member> members, Instant now) {
        return fairShare.standings(members, now);
    }
}
