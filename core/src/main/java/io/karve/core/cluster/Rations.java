package io.karve.core.cluster;

import io.karve.core.allocation.Site;
import io.karve.core.job.Association;
import io.karve.core.job.Job;
import io.karve.core.job.Phase;
import io.karve.core.job.Reason;
import io.karve.core.limits.Quotas;
import io.karve.jobspec.value.JobId;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Keeps the limits' counts in step with the jobs, and keeps outside the queue those that a limit on submitted jobs has no room for. */
final class Rations {
    private static final int REASONS_PER_MILLISECOND = 10;

    /** Jobs that go through the door in order. */
    private record Line(String user, Association association, String partition, long jobs) {}

    private final Site site;
    private final Quotas quotas;
    private final Agenda<JobId> agenda;
    private final Map<Line, NavigableSet<JobId>> outside = new HashMap<>();
    private final Map<JobId, Line> lineOf = new HashMap<>();

    /** Those inside whose dependency is unmet. They keep out no earlier job, which may be what they wait for. */
    private final NavigableSet<JobId> dependents = new TreeSet<>();

    private long seen;
    private long reviewed;
    private Instant notBefore = Instant.EPOCH;
    private boolean reviewOwed;

    Rations(Site site, Quotas quotas, Agenda<JobId> agenda) {
        this.site = site;
        this.quotas = quotas;
        this.agenda = agenda;
    }

    /** For when the site's layout has changed. */
    void recount(Collection<JobEntry> all) {
        quotas.clear();
        all.forEach(this::count);
    }

    /** Whether so many shown reasons should be worked out again. The more there are, the less often. */
    boolean isReviewDue(int reasons, Instant now) {
        reviewOwed = reasons > 0 && reviewed != quotas.easings();
        if (!reviewOwed || now.isBefore(notBefore)) {
            return false;
        }
        reviewOwed = false;
        reviewed = quotas.easings();
        notBefore = now.plusMillis(reasons / REASONS_PER_MILLISECOND);
        return true;
    }

    Optional<Instant> nextReview() {
        return Stream.concat(
                        Stream.of(notBefore).filter(_ -> reviewOwed),
                        quotas.awaitsPastUseUntil().filter(_ -> !quotas.isIdle()).stream())
                .min(Comparator.naturalOrder());
    }

    /** Counts it as it stands. One that has yet to pass the door counts for nothing. */
    void count(JobEntry entry) {
        if (quotas.isIdle()) {
            return;
        }
        Run run = entry.run;
        if (run != null && !entry.closing) {
            quotas.started(entry.job, run.start);
        } else {
            quotas.countWaiting(entry.job, entry.inside ? waiting(entry) : 0);
        }
    }

    /** An array's head stands for the tasks that have no status of their own. */
    static long waiting(JobEntry entry) {
        ArrayEntry array = entry.array;
        if (array != null && entry.isHead()) {
            return array.tally.waiting();
        }
        boolean own =
                array == null || array.tally.isActive(array.indexOf(entry.id()).orElseThrow());
        return own && entry.status.phase() == Phase.PENDING ? 1 : 0;
    }

    /** The gateway has let a command's job in already, and an array's tasks come in with it. */
    void enter(JobEntry entry) {
        ArrayEntry array = entry.array;
        entry.inside = !entry.job.applied()
                || entry.status.attempt() > 0
                || (array != null && (!entry.isHead() || array.tally.hasBegun()));
        count(entry);
    }

    /** Says whether the job's time limit has changed with its terms. */
    boolean retime(JobEntry entry) {
        if (entry.status.phase() != Phase.PENDING || (quotas.isIdle() && !entry.timed)) {
            return false;
        }
        Job before = entry.job;
        Job asked = entry.timed ? entry.submitted.changed(entry.status.changes()) : before;
        entry.job = quotas.timed(asked);
        entry.timed = !entry.job.equals(asked);
        return !entry.job.equals(before);
    }

    void review(JobEntry entry) {
        leave(entry.id());
        entry.atDoor = null;
        if (entry.status.phase().isFinal()) {
            entry.inside = entry.array != null && !entry.isHead();
        } else if (awaitsOthers(entry)) {
            if (entry.inside && (entry.array == null || entry.isHead())) {
                dependents.add(entry.id());
            }
        } else if (!entry.inside) {
            entry.atDoor = quotas.waitAtDoor(entry.job, waiting(entry), dependents.tailSet(entry.id(), false))
                    .orElse(null);
            entry.inside = entry.atDoor == null
                    && site.accounts().knows(entry.job.owner().name());
            if (entry.atDoor != null) {
                var line = new Line(
                        entry.job.owner().name(),
                        site.accounts().of(entry.job),
                        site.partitionOf(entry.job.request()),
                        waiting(entry));
                lineOf.put(entry.id(), line);
                outside.computeIfAbsent(line, _ -> new TreeSet<>()).add(entry.id());
            }
        }
        count(entry);
    }

    /** It does not try the door meanwhile, or it could take the place that the job it waits for needs. */
    private static boolean awaitsOthers(JobEntry entry) {
        return entry.awaits != null && entry.awaits.reason() == Reason.DEPENDENCY;
    }

    private void leave(JobId id) {
        dependents.remove(id);
        Line line = lineOf.remove(id);
        if (line != null) {
            outside.computeIfPresent(line, (_, ids) -> ids.remove(id) && ids.isEmpty() ? null : ids);
        }
    }

    /** Has the first of each line try the door again if any count has moved, and says whether there was one. */
    boolean knock() {
        boolean moved = seen != quotas.easings();
        seen = quotas.easings();
        if (moved) {
            outside.values().stream().map(NavigableSet::first).sorted().forEach(agenda::add);
        }
        return moved && !outside.isEmpty();
    }
}
