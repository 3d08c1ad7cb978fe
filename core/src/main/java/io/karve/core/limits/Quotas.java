package io.karve.core.limits;

import io.karve.core.allocation.Choices;
import io.karve.core.allocation.Claim;
import io.karve.core.allocation.Demand;
import io.karve.core.allocation.Horizon;
import io.karve.core.allocation.Profile;
import io.karve.core.allocation.Site;
import io.karve.core.allocation.Totals;
import io.karve.core.backfill.Restraint;
import io.karve.core.job.Job;
import io.karve.core.job.Reason;
import io.karve.core.job.Size;
import io.karve.core.job.Start;
import io.karve.core.job.Why;
import io.karve.core.node.Stake;
import io.karve.core.site.Measure;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.TimeLimit;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/** Holds jobs to their limits and budgets: at the door, in the queue, and in what they get. */
public final class Quotas implements Restraint {
    private static final Why PAST_USE_AWAITED = new Why(
            Reason.ACCOUNTING_POLICY,
            "It is under a budget, and a new operator is reading past use from accounting. That takes a minute at most.");

    private final Site site;
    private final Rulebook rulebook;
    private final Spending spending;
    private Books books = new Books();
    private Books expected = new Books();
    private Earmarks earmarks = new Earmarks();
    private long changes;

    public Quotas(Site site, Spending spending) {
        this.site = site;
        this.spending = spending;
        rulebook = new Rulebook(site);
    }

    /** Whether nothing is configured, so that nothing need be counted. */
    public boolean isIdle() {
        return rulebook.isEmpty();
    }

    /** For when the site's layout has changed, after which every job must be counted again. */
    public void clear() {
        books = new Books();
        changes++;
    }

    /** Whether the job's terms may turn on its owner's Unix groups. */
    public boolean needsGroups(Job job) {
        return rulebook.namesGroups() || job.request().get(Field.RESERVATION).isPresent();
    }

    public void groupsFound(String user) {
        rulebook.forget(user);
    }

    /** It stands for so many waiting jobs: itself, an array's tasks, or none. */
    public void countWaiting(Job job, long jobs) {
        enter(job.id(), submittedUnder(job), Amount.submitted(jobs), 0);
    }

    @Override
    public void started(Job job, Start start) {
        if (!isIdle()) {
            enter(
                    job.id(),
                    rulebook.of(job, start),
                    Amount.running(Size.of(start.allocation()), start.timeLimit())
                            .split(start.parts()),
                    site.endOf(job.id(), start));
        }
    }

    /** It is being stopped, so it is no submitted job, and sets nothing aside of a budget. */
    public void countStray(Stake stake) {
        Size size = stake.size();
        Terms terms = rulebook.of(stake.user(), stake.association(), stake.partition(), stake.parts());
        enter(
                stake.attempt().job(),
                terms,
                new Amount(1, 0, size.cpus(), size.gpus(), size.nodes(), 0).split(stake.parts()),
                0);
    }

    public void forgetStray(JobId job) {
        changes += books.remove(job) ? 1 : 0;
    }

    @Override
    public void expect(Job job, Demand demand, List<Claim> claims) {
        expected.enter(job.id(), rulebook.of(job, demand), amountOf(demand, claims), 0);
    }

    private static Amount amountOf(Demand demand, List<Claim> claims) {
        Amount whole = Amount.running(Totals.of(demand, claims), demand.timeLimit());
        return demand.isHeterogeneous() ? whole.split(demand.ensemble().partsOf(claims)) : whole;
    }

    @Override
    public void expectNone() {
        expected = new Books();
        earmarks = new Earmarks();
    }

    @Override
    public void reserve(Job job, Demand demand, List<Claim> claims, long start) {
        if (!isIdle()) {
            earmarks.keep(job.id(), rulebook.of(job, demand), amountOf(demand, claims), start, start + demand.span());
        }
    }

    @Override
    public void keepPlace(Job job, Demand demand) {
        Terms terms = rulebook.of(job, demand);
        if (refusal(terms, least(demand)).isEmpty()) {
            earmarks.await(job.id(), inTheWay(terms, least(demand)).toList(), least(demand), demand.span(), books);
        }
    }

    @Override
    public boolean awaitsFacts(Job job, Demand demand) {
        return against(job, demand, site.now())
                .filter(why -> why.reason() == Reason.ACCOUNTING_POLICY)
                .isPresent();
    }

    /** With several partitions, the terms of each where it could run. */
    private Terms submittedUnder(Job job) {
        List<Terms> each = job.request().partitions().size() < 2
                ? List.of()
                : Choices.of(job, site).stream()
                        .filter(choice -> couldRun(timed(choice)))
                        .map(this::termsOf)
                        .toList();
        return each.isEmpty() ? termsOf(job) : rulebook.allOf(each);
    }

    private Terms termsOf(Job job) {
        return rulebook.of(job, site.demand(job.request()));
    }

    private boolean couldRun(Job job) {
        return Choices.refusal(job.request(), site).isEmpty()
                && refusal(termsOf(job), least(site.demand(job.request()))).isEmpty();
    }

    private void enter(JobId job, Terms terms, Amount amount, long end) {
        changes += books.enter(job, terms, amount, end) ? 1 : 0;
    }

    @Override
    public long easings() {
        return changes + spending.changes() + (awaitsPastUseUntil().isPresent() ? 0 : 1);
    }

    /** Until then a budget that is spent would look whole. */
    public Optional<Instant> awaitsPastUseUntil() {
        return site.charges().awaitedUntil(site.now());
    }

    /** A list of partitions is left alone, since each of them is asked about singly. */
    @Override
    public Job timed(Job job) {
        if (isIdle()
                || job.request().timeLimit().isPresent()
                || job.request().partitions().size() > 1) {
            return job;
        }
        Demand demand = site.demand(job.request());
        TimeLimit most = rulebook.of(job, demand).longestTime();
        return site.longestTime(job.request()).exceeds(most)
                ? job.changed(Map.of(Field.TIME_LIMIT.name(), most.toString()))
                : job;
    }

    @Override
    public Optional<Why> refusal(Job job, Demand demand, Instant now) {
        return isFree(job) ? Optional.empty() : refusal(rulebook.of(job, demand), least(demand));
    }

    private boolean isFree(Job job) {
        return isIdle() && job.request().get(Field.QOS).isEmpty();
    }

    private static Amount least(Demand demand) {
        Amount whole = Amount.running(demand.floor(), demand.timeLimit());
        return demand.isHeterogeneous() ? whole.split(demand.ensemble().least()) : whole;
    }

    private Optional<Why> refusal(Terms terms, Amount amount) {
        if (terms.barred.isPresent()) {
            return terms.barred;
        }
        for (Limit limit : terms.limits) {
            if (amount.of(limit) > limit.most()) {
                return Optional.of(limit.refusal(amount.of(limit)));
            }
        }
        return shortfall(terms, amount, _ -> Hours.NOTHING);
    }

    private Optional<Why> shortfall(Terms terms, Amount amount, Function<Holder, Hours> promised) {
        for (Purse purse : terms.purses) {
            Optional<Why> why = purse.against(amount, spending.of(purse), promised.apply(purse.holder()));
            if (why.isPresent()) {
                return why;
            }
        }
        return Optional.empty();
    }

    @Override
    public Optional<Why> against(Job job, Demand demand, Instant now) {
        return isFree(job) ? Optional.empty() : against(rulebook.of(job, demand), least(demand));
    }

    @Override
    public Optional<Why> against(Job job, Demand demand, List<Claim> claims, Instant now) {
        if (isIdle()) {
            return Optional.empty();
        }
        Terms terms = rulebook.of(job, demand);
        Amount amount = amountOf(demand, claims);
        long end = now.toEpochMilli() + Horizon.window(demand.leeway().spanFrom(now.toEpochMilli()));
        return against(terms, amount)
                .or(() -> earmarks.against(job.id(), terms, amount, end, books).map(Limit::kept))
                .or(() -> shortfall(
                        terms, amount, holder -> promisedBy(holder).plus(earmarks.keptFrom(job.id(), holder))));
    }

    @Override
    public long allowsFrom(Job job, Demand demand, List<Claim> claims) {
        if (isIdle()) {
            return 0;
        }
        Terms terms = rulebook.of(job, demand);
        Amount amount = amountOf(demand, claims);
        if (refusal(terms, amount).isPresent()) {
            // If its least size is refused too, that is for want of facts, and no choice of nodes is at fault.
            return refusal(terms, least(demand)).isPresent() ? 0 : Profile.NEVER;
        }
        return inTheWay(terms, amount)
                .mapToLong(limit -> books.whenAtMost(limit, limit.most() - amount.of(limit)))
                .max()
                .orElse(0);
    }

    private Optional<Why> against(Terms terms, Amount amount) {
        Optional<Why> refusal = refusal(terms, amount);
        if (refusal.isPresent()) {
            return refusal;
        }
        if (!terms.purses.isEmpty() && awaitsPastUseUntil().isPresent()) {
            return Optional.of(PAST_USE_AWAITED);
        }
        return inTheWay(terms, amount)
                .findFirst()
                .map(limit -> limit.waiting(amount.of(limit)))
                .or(() -> shortfall(terms, amount, this::promisedBy));
    }

    private Stream<Limit> inTheWay(Terms terms, Amount amount) {
        return terms.limits.stream()
                .filter(limit -> limit.isOnRunningJobs()
                        && amount.of(limit)
                                > Math.max(
                                        0,
                                        limit.most()
                                                - books.heldBy(limit.circle()).of(limit.measure())
                                                - expected.heldBy(limit.circle())
                                                        .of(limit.measure())));
    }

    private Hours promisedBy(Holder holder) {
        return books.promisedBy(holder).plus(expected.promisedBy(holder));
    }

    /**
     * Why so many more jobs like this one may not join the queue now.
     *
     * @param underWay those that were accepted and are not counted yet
     */
    public Optional<String> overflow(Job job, long jobs, Collection<Job> underWay) {
        return full(
                job,
                jobs,
                underWay,
                List.of(),
                (limit, held) -> jobs > limit.most() ? limit.refusal(jobs).message() : limit.overflow(held, jobs));
    }

    /**
     * The same for a job that nobody can be told to bring again, and that waits outside the queue instead.
     *
     * @param yielding those inside that do not count against it
     */
    public Optional<Why> waitAtDoor(Job job, long jobs, Collection<JobId> yielding) {
        return full(
                job,
                jobs,
                List.of(),
                yielding,
                (limit, _) -> jobs > limit.most() ? limit.refusal(jobs) : limit.waiting(jobs));
    }

    private <T> Optional<T> full(
            Job job,
            long jobs,
            Collection<Job> underWay,
            Collection<JobId> yielding,
            BiFunction<Limit, Long, T> words) {
        if (isIdle()) {
            return Optional.empty();
        }
        for (Limit limit : submittedUnder(job).limits) {
            if (limit.measure() == Measure.SUBMITTED_JOBS) {
                Circle circle = limit.circle();
                long held = books.heldBy(circle).submitted()
                        - books.partOf(job.id(), circle).submitted()
                        - yielding.stream()
                                .mapToLong(other -> books.partOf(other, circle).submitted())
                                .sum()
                        + underWay.stream()
                                .filter(other -> submittedUnder(other).circles.contains(circle))
                                .mapToLong(Quotas::jobsIn)
                                .sum();
                if (jobs > books.partOf(job.id(), circle).submitted() && held + jobs > limit.most()) {
                    return Optional.of(words.apply(limit, held));
                }
            }
        }
        return Optional.empty();
    }

    /** How many a new job counts for. */
    public static long jobsIn(Job job) {
        return job.request().array().map(array -> (long) array.indices().size()).orElse(1L);
    }
}
