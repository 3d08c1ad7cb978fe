package io.karve.core.backfill;

import io.karve.core.allocation.Choices;
import io.karve.core.allocation.Host;
import io.karve.core.allocation.Site;
import io.karve.core.job.Job;
import io.karve.core.job.Owner;
import io.karve.core.job.Start;
import io.karve.core.job.Why;
import io.karve.core.plan.Blueprint;
import io.karve.core.preemption.Tenants;
import io.karve.core.priority.Priorities;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.JobId;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Holds the jobs that may start, and decides which of them do. */
public final class Scheduler {
    public static final JobId IMAGINED = new JobId(Long.MAX_VALUE);

    /** How soon a pass is repeated if fair-share, which moves while jobs run, could change its outcome. */
    private static final Duration SECOND_LOOK = Duration.ofMinutes(5);

    private final Site site;
    private final Priorities priorities;
    private final Tenants tenants;
    private final Pledges pledges;
    private final Restraints restraints;
    private final Reservations reservations;
    private final Map<String, Optional<JobId>> firstByPartition = new HashMap<>();
    private WaitingJobs queue = new WaitingJobs();
    private Instant overdueBefore = Instant.MIN;
    private Instant lastPass = Instant.EPOCH;
    private Ranking lastRanking = Ranking.FLAT;
    private @Nullable Pass settled;
    private @Nullable Instant secondLook;
    private @Nullable Instant patienceEnds;
    private Effort effort = Effort.NONE;
    private boolean queueChanged;
    private long roomChanges;
    private long easings;
    private long tenantChanges;
    private List<JobId> unneededLenders = List.of();
    private Set<JobId> awaitingBoot = Set.of();

    public Scheduler(Site site) {
        this.site = site;
        restraints = new Restraints(site);
        reservations = new Reservations(restraints);
        priorities = new Priorities(site);
        tenants = new Tenants(site);
        pledges = new Pledges(site, restraints, tenants);
    }

    public Tenants tenants() {
        return tenants;
    }

    /** Present while room is being made for the job. */
    public Optional<List<JobId>> victimsOf(JobId id) {
        return pledges.has(id) ? Optional.of(tenants.victimsOf(id)) : Optional.empty();
    }

    /** The jobs that may go on if they have their cores back. Empty unless there was a pass since the last call. */
    public List<JobId> takeUnneededLenders() {
        List<JobId> taken = unneededLenders;
        unneededLenders = List.of();
        return taken;
    }

    public Priorities priorities() {
        return priorities;
    }

    public Effort effort() {
        return effort;
    }

    public void restrain(Restraint restraint) {
        restraints.add(restraint);
    }

    /** What keeps a job in the queue from starting in any of its partitions, other than room, as of the last pass. */
    public Optional<Why> heldBack(JobId id) {
        List<Waiting> entries = queue.entriesOf(id);
        if (entries.size() == 1 && !entries.getFirst().hasOthers()) {
            return objectionTo(entries.getFirst());
        }
        List<Optional<Why>> answers = entries.stream()
                .filter(job -> site.standing(job.demand()).isEmpty())
                .map(this::objectionTo)
                .toList();
        return unanimous(answers);
    }

    private Optional<Why> objectionTo(Waiting job) {
        // All of a line get one answer, and in a long listing its first is in the CPU's cache.
        return restraints
                .against(job.line().first(), lastPass)
                .or(() -> settled == null ? Optional.empty() : settled.objectionTo(job));
    }

    /** Why a job that fits some of its partitions would be held back in each of those for ever. */
    public Optional<Why> refusal(Job job, Instant now) {
        List<Optional<Why>> answers = choicesOf(job).stream()
                .filter(choice -> Choices.refusal(choice.request(), site).isEmpty())
                .map(choice -> restraints.refusal(choice, site.demand(choice.request()), now))
                .toList();
        return unanimous(answers);
    }

    private List<Job> choicesOf(Job job) {
        return Choices.of(job, site).stream().map(restraints::timed).toList();
    }

    private static Optional<Why> unanimous(List<Optional<Why>> answers) {
        return answers.isEmpty() || answers.contains(Optional.empty()) ? Optional.empty() : answers.getFirst();
    }

    /** A job that is already in the queue stays as it is. */
    public void add(Job job) {
        if (queue.entriesOf(job.id()).isEmpty()) {
            for (Waiting entry : enqueue(choicesOf(job))) {
                queueChanged = queueChanged || settled == null || settled.mayChangeWith(entry);
            }
        }
    }

    private List<Waiting> enqueue(List<Job> choices) {
        boolean overdue = choices.getFirst().agesFrom().isBefore(overdueBefore);
        List<Waiting> entries = Waiting.entriesOf(choices, site, priorities, tenants.ranks(), queue, overdue);
        queue.add(entries);
        return entries;
    }

    public void remove(JobId id) {
        for (Waiting job : queue.entriesOf(id)) {
            queueChanged = queueChanged || settled == null || settled.mayChangeWithout(job);
            firstByPartition.remove(job.partition(), Optional.of(id));
            reservations.remove(job);
        }
        queue.remove(id);
    }

    /** For when the site's layout has changed, after which every job must be added again. */
    public void clear() {
        queue = new WaitingJobs();
        reservations.clear();
        queueChanged = true;
    }

    /** For when past use has changed at a stroke. */
    public void reorder() {
        priorities.refresh();
        queueChanged = true;
    }

    /** When a pass is due even if nothing happens. */
    public Optional<Instant> nextAlarm() {
        Instant drift = secondLook != null && queue.hasSeveralMembers() ? secondLook : null;
        return Optional.ofNullable(
                patienceEnds == null || (drift != null && drift.isBefore(patienceEnds)) ? drift : patienceEnds);
    }

    /** Brings the queue up to date with the jobs that have ended, and with those that have become overdue. */
    private Ranking ranking(Instant now) {
        for (String user : site.charges().runTimes().takeChanged()) {
            queueChanged |= queue.rerank(
                    user,
                    job -> priorities.bonus(
                            job.job(), job.demand(), job.line().key.overdue()));
        }
        if (Priorities.overdueBefore(now).isAfter(overdueBefore)) {
            overdueBefore = Priorities.overdueBefore(now);
            for (List<Waiting> entries : queue.newlyOverdue(overdueBefore)) {
                queue.remove(entries.getFirst().id());
                enqueue(entries.stream().map(Waiting::job).toList());
                queueChanged = true;
            }
        }
        return new Ranking(priorities.boosts(now));
    }

    /**
     * The jobs that start now. They have left the queue, and their shares are in the ledgers.
     *
     * @param successor for a job that starts, the task of the same array that joins the queue in its place
     */
    public Map<JobId, Start> pass(Instant now, BiFunction<JobId, Start, Optional<Job>> successor) {
        boolean changed = queueChanged
                || roomChanges != site.roomChanges()
                || easings != restraints.easings()
                || tenantChanges != tenants.changes();
        // Under one order, time alone never lets a job start: it only shortens the gaps before reservations.
        if (!changed && nextAlarm().filter(due -> !now.isBefore(due)).isEmpty()) {
            return Map.of();
        }
        settled = null;
        Ranking ranking = ranking(now);
        var started = new LinkedHashMap<JobId, Start>();
        Pass pass;
        do {
            pledges.fulfil(queue, now).forEach((id, start) -> {
                started.put(id, start);
                successor.apply(id, start).ifPresent(this::add);
                remove(id);
            });
            pass = new Pass(site, restraints, pledges, reservations, queue, ranking, now);
            Map<JobId, Start> more =
                    pass.over((id, start) -> successor.apply(id, start).ifPresent(this::add));
            effort = effort.plus(pass.effort());
            more.keySet().forEach(this::remove);
            started.putAll(more);
        } while (pass.freedRoom());
        // Who is shown as first stays through a look that starts nothing, so that an idle cluster writes nothing.
        if (changed || !started.isEmpty()) {
            firstByPartition.clear();
            lastRanking = ranking;
            lastPass = now;
        }
        secondLook = pass.hingedOnOrder() && priorities.changesWithUse() ? now.plus(SECOND_LOOK) : null;
        patienceEnds = pass.awaitedFacts() ? site.charges().newUntil(now).orElse(null) : null;
        settled = pass;
        queueChanged = false;
        unneededLenders = pledges.unneededLenders();
        tenantChanges = tenants.changes();
        roomChanges = site.roomChanges();
        easings = restraints.easings();
        return started;
    }

    /** As of the last pass, each partition's first job that waits only for others to end. */
    public List<JobId> firstInLine() {
        return queue.partitions().stream()
                .flatMap(partition -> firstIn(partition).stream())
                .toList();
    }

    public boolean isFirstInLine(JobId id) {
        for (Waiting job : queue.entriesOf(id)) {
            if (firstIn(job.lane().partition()).equals(Optional.of(id))) {
                return true;
            }
        }
        return false;
    }

    private Optional<JobId> firstIn(String partition) {
        return firstByPartition.computeIfAbsent(
                partition,
                _ -> queue.firstIn(partition, lastRanking, job -> restraints.mayPlan(job, lastPass))
                        .map(Waiting::id));
    }

    /** The jobs of higher priority in the partitions that share nodes with this job's best, in order. */
    public List<JobId> ahead(JobId id, Instant now) {
        Ranking ranking = ranking(now);
        return queue.entriesOf(id).stream()
                .filter(job -> restraints.mayPlan(job, lastPass))
                .min(ranking)
                .map(job -> {
                    Set<Host> hosts = Set.copyOf(job.demand().pool().hosts());
                    var overlaps = new HashMap<String, Boolean>();
                    Ranked own = ranking.rank(job);
                    return queue.ranked(ranking).stream()
                            .filter(other -> other.compareTo(own) < 0 && restraints.mayPlan(other.job(), lastPass))
                            .filter(other -> overlaps.computeIfAbsent(
                                    other.job().partition(),
                                    _ -> !Collections.disjoint(
                                            hosts, other.job().demand().pool().hosts())))
                            .sorted()
                            .map(ranked -> ranked.job().id())
                            .distinct()
                            .toList();
                })
                .orElse(List.of());
    }

    private Outlook outlook(Reservations kept, Instant now) {
        return new Outlook(site, restraints, pledges, queue, ranking(now), kept, now);
    }

    public Outlook outlook(Instant now) {
        return outlook(reservations, now).ofAll(queue);
    }

    /**
     * Comes right after a pass. Another must follow, since the jobs are counted against their limits as if they had started.
     *
     * @param followers the tasks that would join the queue, one by one, after this one
     */
    public Needs needs(Duration boot, Function<JobId, Stream<JobId>> followers, Instant now) {
        queueChanged |= !queue.lanes().isEmpty();
        Needs needs = new Needs(site, restraints, boot, followers, now).of(queue, ranking(now), pledges, reservations);
        awaitingBoot = needs.awaitingBoot();
        return needs;
    }

    /** As of the last {@link #needs}. */
    public Set<JobId> awaitingBoot() {
        return awaitingBoot;
    }

    /** For when no node sleeps. */
    public void awaitNoBoot() {
        awaitingBoot = Set.of();
    }

    public Blueprint blueprint(String partition, Instant now) {
        return outlook(reservations, now).blueprintOf(partition);
    }

    /** Goes only as far as this job needs. */
    public Outlook outlookOf(JobId id, Instant now) {
        return outlook(reservations, now).of(id, queue);
    }

    /** The same for a job that is only imagined, as {@link #IMAGINED}. */
    public Outlook forecast(Owner owner, JobRequest request, Instant now) {
        enqueue(choicesOf(new Job(IMAGINED, owner, request, now, false)));
        try {
            // On a copy, so that it moves no real reservation.
            return outlook(reservations.copy(), now).of(IMAGINED, queue);
        } finally {
            queue.remove(IMAGINED);
        }
    }
}
