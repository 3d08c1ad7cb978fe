package io.karve.operator.jobs;

import io.karve.crds.job.JobSpec;
import io.karve.jobspec.request.JobRequest;
import io.karve.operator.store.Ref;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The Jobs that were made on a schedule, by the namespace/name of their CronJob. Only the loop calls this. */
public final class ScheduledRuns {
    public record Run(
            Ref ref, Tick tick, boolean ended, @Nullable String refusal) {}

    private final Expiry expiry;
    private final Map<String, Set<JobEntry>> byCronJob = new HashMap<>();
    private final Map<JobEntry, Runnable> heldBack = new HashMap<>();
    private Consumer<String> listener = _ -> {};

    public ScheduledRuns(Expiry expiry) {
        this.expiry = expiry;
        expiry.onReview(this::note);
    }

    /** The listener hears the CronJob's key when a run comes, ends or goes. */
    public void onChange(Consumer<String> next) {
        listener = next;
    }

    /** The request of a Job with this spec. Refuses what would fail the Job. */
    public static JobRequest requestOf(JobSpec spec) {
        return Definition.acceptedRequest(spec);
    }

    void note(JobEntry entry) {
        if (entry.tick == null) {
            return;
        }
        String key = entry.slot.ref().namespace() + "/" + entry.tick.cronJob();
        if (entry.deleted) {
            heldBack.remove(entry);
            byCronJob.computeIfPresent(key, (_, runs) -> runs.remove(entry) && runs.isEmpty() ? null : runs);
        } else {
            byCronJob.computeIfAbsent(key, _ -> new HashSet<>()).add(entry);
        }
        listener.accept(key);
    }

    /**
     * A run is let in only once its CronJob has stored that its tick is over. One that is deleted before that has not
     * run, so the next operator may make it again.
     */
    void admitInTurn(JobEntry entry, Runnable admit) {
        if (entry.tick == null) {
            admit.run();
        } else {
            entry.onRefusal = () -> note(entry);
            heldBack.put(entry, admit);
        }
    }

    /** Lets in all but the runs of ticks that are still owed, by the stored status. */
    public void release(String cronJob, Map<String, Instant> owed) {
        entriesOf(cronJob)
                .filter(entry -> tickOf(entry)
                        .time()
                        .isBefore(owed.getOrDefault(tickOf(entry).entry(), Instant.MAX)))
                .flatMap(entry -> Stream.ofNullable(heldBack.remove(entry)))
                .toList()
                .forEach(Runnable::run);
    }

    /** Has a scrontab's refused runs deleted, but for those of these entries. With no id, their user could not cancel them. */
    public void dropRefused(String cronJob, Set<String> entries) {
        List<JobEntry> stranded = entriesOf(cronJob)
                .filter(entry -> tickOf(entry).user() != null
                        && entry.refusal() != null
                        && !entries.contains(tickOf(entry).entry()))
                .toList();
        for (JobEntry entry : stranded) {
            entry.surplus = true;
            entry.settled = tickOf(entry).time();
            expiry.review(entry);
        }
    }

    public List<Run> of(String cronJob) {
        return entriesOf(cronJob)
                .map(entry -> new Run(entry.slot.ref(), tickOf(entry), entry.settled != null, entry.refusal()))
                .toList();
    }

    /** Has all but the newest so many deleted, of those that completed and of those that ended otherwise. */
    public void keep(String cronJob, int completed, int failed) {
        Map<Boolean, List<JobEntry>> ended = entriesOf(cronJob)
                .filter(entry -> entry.settled != null && !entry.surplus)
                .sorted(Comparator.<JobEntry, Instant>comparing(
                                entry -> tickOf(entry).time())
                        .reversed())
                .collect(Collectors.partitioningBy(JobEntry::hasCompleted));
        ended.forEach(
                (well, runs) -> runs.stream().skip(well ? completed : failed).forEach(entry -> {
                    entry.surplus = true;
                    expiry.review(entry);
                }));
    }

    private Stream<JobEntry> entriesOf(String cronJob) {
        return byCronJob.getOrDefault(cronJob, Set.of()).stream();
    }

    private static Tick tickOf(JobEntry entry) {
        return Objects.requireNonNull(entry.tick);
    }
}
