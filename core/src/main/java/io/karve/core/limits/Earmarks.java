package io.karve.core.limits;

import io.karve.jobspec.value.JobId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The parts of limits and budgets that one pass keeps for jobs ahead, as a plan keeps nodes for them. A job behind may use
 * such a part of a limit only if it will have ended before that is due.
 */
final class Earmarks {
    private record Mark(JobId job, Limit limit, long amount, long from, long until) {}

    private record Sum(JobId job, Hours hours) {}

    private final Map<Circle, List<Mark>> marks = new HashMap<>();
    private final Map<Holder, List<Sum>> sums = new HashMap<>();
    private final Set<Limit> awaited = new HashSet<>();

    /** For a job with a reserved start. */
    void keep(JobId job, Terms terms, Amount amount, long from, long until) {
        terms.limits.stream().filter(Limit::isOnRunningJobs).forEach(limit -> mark(job, limit, amount, from, until));
        for (Purse purse : terms.purses) {
            sums.computeIfAbsent(purse.holder(), _ -> new ArrayList<>()).add(new Sum(job, amount.atMost()));
        }
    }

    /** For a job that these limits hold back. Only the first that waits for a limit has a part of it kept. */
    void await(JobId job, List<Limit> inTheWay, Amount amount, long span, Books books) {
        if (!awaited.containsAll(inTheWay)) {
            long from = inTheWay.stream()
                    .mapToLong(limit -> books.whenAtMost(limit, limit.most() - amount.of(limit)))
                    .max()
                    .orElseThrow();
            inTheWay.stream().filter(awaited::add).forEach(limit -> mark(job, limit, amount, from, from + span));
        }
    }

    private void mark(JobId job, Limit limit, Amount amount, long from, long until) {
        if (amount.of(limit) > 0) {
            marks.computeIfAbsent(limit.circle(), _ -> new ArrayList<>())
                    .add(new Mark(job, limit, amount.of(limit), from, until));
        }
    }

    /** The limit of which a job that ran until then would take what is kept for another. */
    Optional<Limit> against(JobId job, Terms terms, Amount amount, long until, Books books) {
        for (Circle circle : terms.circles) {
            List<Mark> others = marks.getOrDefault(circle, List.of()).stream()
                    .filter(mark -> !mark.job.equals(job))
                    .toList();
            for (Mark mark : others) {
                if (amount.of(mark.limit) > 0 && mark.from < until) {
                    long left = mark.limit.most() - amount.of(mark.limit) - keptBeside(mark, others);
                    if (left < 0 || books.whenAtMost(mark.limit, left) > mark.from) {
                        return Optional.of(mark.limit);
                    }
                }
            }
        }
        return Optional.empty();
    }

    /** Its own part too. A job that is under two limits on the same thing counts once. */
    private static long keptBeside(Mark mark, List<Mark> all) {
        var byJob = new HashMap<JobId, Long>();
        for (Mark other : all) {
            if (other.limit.measure() == mark.limit.measure() && other.from <= mark.from && mark.from < other.until) {
                byJob.put(other.job, other.amount);
            }
        }
        return byJob.values().stream().mapToLong(Long::longValue).sum();
    }

    /** What is spent does not come back, so here it does not matter when the job would end. */
    Hours keptFrom(JobId job, Holder holder) {
        return sums.getOrDefault(holder, List.of()).stream()
                .filter(sum -> !sum.job.equals(job))
                .map(Sum::hours)
                .reduce(Hours.NOTHING, Hours::plus);
    }
}
