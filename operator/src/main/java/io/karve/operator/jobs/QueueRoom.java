package io.karve.operator.jobs;

import io.karve.core.job.Job;
import io.karve.core.job.Owner;
import io.karve.crds.cluster.QueueLimits;
import io.karve.operator.site.Site;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** How much of etcd the admitted Jobs take, ended ones too, and whether one more may join them. Only the loop calls this. */
public final class QueueRoom {
    /** A Job's metadata, with the API server's record of who wrote which field, and its status. */
    private static final int BYTES_BESIDE_SPEC = 3 << 10;

    private static final class Stock {
        int jobs;
        long bytes;
    }

    private final Site site;
    private final Stock all = new Stock();
    private final Map<Long, Stock> byUid = new HashMap<>();

    public QueueRoom(Site site) {
        this.site = site;
    }

    void enter(JobEntry entry) {
        count(entry, 1);
    }

    void leave(JobEntry entry) {
        count(entry, -1);
    }

    private void count(JobEntry entry, int sign) {
        for (Stock stock : List.of(all, stockOf(entry.admitted().job().owner()))) {
            stock.jobs += sign;
            stock.bytes += (long) sign * (entry.bytes + BYTES_BESIDE_SPEC);
        }
    }

    private Stock stockOf(Owner owner) {
        return byUid.computeIfAbsent(owner.uid(), _ -> new Stock());
    }

    /** The words hold no present count, so that the status of a Job that waits for room is written once. */
    public Optional<String> refusal(Owner owner, Collection<Job> underWay) {
        QueueLimits limits = site.spec().queue();
        Stock own = stockOf(owner);
        long coming = underWay.stream()
                .filter(job -> job.owner().uid() == owner.uid())
                .count();
        String user = "the jobs of " + owner.name();
        if (own.jobs + coming >= limits.jobsPerUser()) {
            return full(user, limits.jobsPerUser() + " jobs", "jobsPerUser");
        }
        if (own.bytes >> 20 >= limits.megabytesPerUser()) {
            return full(
                    user, limits.megabytesPerUser() + " MB with their scripts and environments", "megabytesPerUser");
        }
        if (all.jobs + underWay.size() >= limits.jobs()) {
            return full("all users' jobs", limits.jobs() + " jobs", "jobs");
        }
        return all.bytes >> 20 >= limits.megabytes()
                ? full("all users' jobs", limits.megabytes() + " MB with their scripts and environments", "megabytes")
                : Optional.empty();
    }

    private Optional<String> full(String whose, String limit, String setting) {
        return Optional.of("the queue is full: " + whose + " have reached the limit of " + limit + " (queue." + setting
                + " in the Cluster). Wait for some to go, or use --array, which counts as one job. An ended job counts for "
                + site.spec().timeouts().finishedJobSeconds() + " s more, or if it was applied until it is deleted");
    }
}
