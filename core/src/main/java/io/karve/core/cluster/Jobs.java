package io.karve.core.cluster;

import io.karve.core.allocation.Admission;
import io.karve.core.allocation.Site;
import io.karve.core.array.ArrayStatus;
import io.karve.core.backfill.Scheduler;
import io.karve.core.job.Attempt;
import io.karve.core.job.Hold;
import io.karve.core.job.Job;
import io.karve.core.job.JobStatus;
import io.karve.core.job.Phase;
import io.karve.core.job.Reason;
import io.karve.core.job.Start;
import io.karve.core.job.Why;
import io.karve.core.limits.Quotas;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.Switches;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The table of jobs. It moves on those that an event has touched, and keeps the queue and the shown reasons in step. */
final class Jobs implements TaskArrays.Table {
    private final Site site;
    private final Scheduler scheduler;
    private final Nodes nodes;
    private final Reports reports;
    private final Outbox outbox;
    private final Agenda<JobId> agenda;
    private final LifeCycle lifeCycle;
    private final Dependents dependents;
    private final Waits waits;
    private final Rations rations;
    private final Evictions evictions;
    private final Mailings mailings;
    private final TaskArrays arrays;
    private final ArrayCommands arrayCommands;
    private final Map<JobId, JobEntry> entries = new HashMap<>();
    private final Set<JobId> confirmed = new HashSet<>();
    private final Agenda<JobId> reasonsToCheck = new Agenda<>();
    private final Set<JobId> appliedWaiting = new TreeSet<>();
    private List<JobId> firstInLine = List.of();
    private long layout;
    private long revision;

    Jobs(
            Site site,
            Scheduler scheduler,
            Nodes nodes,
            Reports reports,
            Outbox outbox,
            Agenda<JobId> agenda,
            Quotas quotas) {
        this.site = site;
        this.scheduler = scheduler;
        this.nodes = nodes;
        this.reports = reports;
        this.outbox = outbox;
        this.agenda = agenda;
        dependents = new Dependents(id -> find(resourceOf(id)), outbox, agenda);
        rations = new Rations(site, quotas, agenda);
        waits = new Waits(dependents, agenda);
        mailings = new Mailings(reports, outbox, agenda);
        lifeCycle = new LifeCycle(
                site,
                nodes,
                reports,
                outbox,
                agenda,
                new Updates(site, dependents, new Entrance(site, scheduler, quotas)));
        evictions = new Evictions(site, scheduler.tenants(), lifeCycle, agenda);
        arrays = new TaskArrays(site, outbox, agenda, lifeCycle, this);
        arrayCommands = new ArrayCommands(arrays, outbox, agenda, quotas);
    }

    TaskArrays arrays() {
        return arrays;
    }

    Optional<JobEntry> find(JobId id) {
        return Optional.ofNullable(entries.get(id));
    }

    /** By id. */
    List<JobEntry> all() {
        return where(_ -> true).toList();
    }

    Stream<JobEntry> where(Predicate<JobEntry> wanted) {
        return entries.values().stream().filter(wanted).sorted(Comparator.comparing(JobEntry::id));
    }

    Optional<Run> runOf(JobId id) {
        return find(id).map(entry -> entry.run);
    }

    Optional<Instant> nextAlarm() {
        return Stream.of(agenda.nextAlarm(), rations.nextReview(), scheduler.nextAlarm())
                .flatMap(Optional::stream)
                .min(Comparator.naturalOrder());
    }

    void put(Job job, @Nullable JobStatus stored, @Nullable ArrayStatus tasks) {
        if (entries.containsKey(job.id())) {
            return;
        }
        var entry = new JobEntry(
                job, stored != null ? stored : JobStatus.submitted(job.request().hold() ? Hold.USER : Hold.NONE));
        entry.barred = job.applied() && (stored == null || stored.why().reason() == Reason.PARTITION_INACTIVE);
        job.request().array().ifPresent(spec -> arrays.put(entry, spec, tasks));
        enter(entry);
    }

    @Override
    public void enter(JobEntry entry) {
        Job job = entry.job;
        Start start = entry.status.start();
        if (start != null && !entry.status.phase().isFinal()) {
            entry.run = new Run(new Attempt(job.id(), entry.status.attempt()), start, nodes, true);
            site.occupy(job.id(), start);
        }
        site.charges().enter(job, entry.status);
        entries.put(job.id(), entry);
        rations.enter(entry);
        mailings.enter(entry);
        dependents.enter(entry);
        agenda.add(job.id());
    }

    @Override
    public void forget(JobId id) {
        entries.remove(id);
        scheduler.remove(id);
    }

    @Override
    public void recount(JobEntry head) {
        rations.count(head);
    }

    @Override
    public void confirm(JobId id) {
        touch(id, _ -> confirmed.add(id));
    }

    void name(JobId id, String resource) {
        touch(id, entry -> dependents.name(entry, resource));
    }

    void recall(Event.JobRecalled recalled) {
        dependents.recall(recalled);
    }

    void gate(JobId id, @Nullable Why why) {
        touch(id, entry -> entry.gate = why);
    }

    /** For the jobs that could not be placed in an account before. */
    void regroup(String user) {
        where(entry -> entry.job.owner().name().equals(user)).forEach(entry -> {
            scheduler.remove(entry.id());
            agenda.add(entry.id());
        });
    }

    void idled(Event.JobIdled idled) {
        touch(idled.attempt().job(), entry -> lifeCycle.endIfIdle(entry, idled));
    }

    void overtake(Event.JobOvertaken news) {
        JobId id = news.job();
        if (arrays.peek(id).isPresent()) {
            arrays.owning(id)
                    .ifPresent(array -> arrays.wake(array, array.indexOf(id).orElseThrow()));
        }
        touch(id, entry -> entry.overtaken = news);
    }

    void delete(JobId id) {
        arrays.find(id).ifPresentOrElse(arrays::delete, () -> touch(id, entry -> entry.deleted = true));
    }

    /** The tasks are those of an array that the command is for; absent for all. */
    void change(Event.ChangeJob command, @Nullable IndexSet tasks, Instant now) {
        if (arrayCommands.takes(command, tasks, now)) {
            return;
        }
        if (!entries.containsKey(command.job())) {
            outbox.add(new Effect.Answer(command.ticket(), "there is no job " + command.job()));
        }
        touch(command.job(), entry -> entry.commands.add(command));
    }

    void written(JobId id) {
        arrays.find(id).ifPresentOrElse(arrays::written, () -> confirm(id));
        arrays.find(id).ifPresent(array -> dependents.tasksMoved(array.head));
    }

    void recorded(JobId id) {
        touch(id, lifeCycle::recorded);
    }

    private void touch(JobId id, Consumer<JobEntry> action) {
        find(id).ifPresent(action);
        agenda.add(id);
    }

    void advance(Instant now) {
        site.charges().loaded(now);
        if (layout != site.layout()) {
            layout = site.layout();
            scheduler.clear();
            List<JobEntry> all = all();
            rations.recount(all);
            evictions.recount(all);
            all.stream()
                    .filter(entry -> entry.status.phase() == Phase.PENDING
                            || entry.job.request().get(Field.RESERVATION).isPresent())
                    .forEach(entry -> agenda.add(entry.id()));
        }
        do {
            for (List<JobId> due = agenda.take(now); !due.isEmpty(); due = agenda.take(now)) {
                due.forEach(id -> find(id).ifPresent(entry -> advance(entry, now)));
                dependents.findCycles();
            }
        } while (arrays.settle(now) || rations.knock());
    }

    private void advance(JobEntry entry, Instant now) {
        JobId id = entry.id();
        if ((confirmed.remove(id) || (entry.deleted && entry.array == null))
                && entry.awaiting == JobEntry.Awaiting.WRITE) {
            lifeCycle.written(entry, now);
        }
        mailings.review(entry, now);
        lifeCycle.advance(entry, now);
        evictions.review(entry, now);
        if (rations.retime(entry)) {
            scheduler.remove(id);
            if (entry.array != null && entry.isHead()) {
                arrays.clearLine(entry.array);
            }
        }
        waits.review(entry, now).ifPresent(surrender -> lifeCycle.surrender(entry, surrender, now));
        mailings.review(entry, now);
        mailings.toStore(entry).ifPresent(status -> lifeCycle.write(entry, status));
        rations.review(entry);
        entry.barred = entry.barred
                && Admission.draining(site.demand(entry.job.request())).isPresent();
        if (entry.array != null) {
            arrays.touch(entry.array);
        }
        if (entry.mayStart() && !entry.isHead()) {
            enqueue(entry, now);
        } else {
            scheduler.remove(id);
        }
        if (entry.deleted
                && (entry.array == null || entry.isHead())
                && entry.isIdle()
                && entry.status.phase().isFinal()) {
            entries.remove(id);
        }
        if (entry.job.applied()) {
            reasonsToCheck.add(resourceOf(id));
        }
    }

    /** A job's wait for few switches counts from when it could first have started. After that it is queued without the wish. */
    private void enqueue(JobEntry entry, Instant now) {
        Switches wish = entry.job.request().get(Field.SWITCHES).orElse(null);
        if (wish == null) {
            scheduler.add(entry.job);
            return;
        }
        if (entry.queuedAt == null) {
            entry.queuedAt = now;
        }
        Instant until = entry.queuedAt.plusSeconds(wish.patience().seconds());
        if (now.isBefore(until)) {
            agenda.addAt(until, entry.id());
            scheduler.add(entry.job);
        } else {
            scheduler.remove(entry.id());
            scheduler.add(entry.job.changed(Map.of(Field.SWITCHES.name(), "")));
        }
    }

    void startWhatFits(Instant now) {
        scheduler
                .pass(
                        now,
                        (id, start) -> find(id).map(entry -> entry.array)
                                .flatMap(array -> arrays.successor(array, start))
                                .map(task -> task.job))
                .forEach((id, start) -> find(id).ifPresent(entry -> start(entry, start, now)));
        for (JobId id : scheduler.takeUnneededLenders()) {
            find(id).ifPresent(entry -> {
                evictions.resume(entry, now);
                reviewTenant(entry, now);
            });
        }
        for (JobId id : scheduler.tenants().takeEvicted()) {
            scheduler.tenants().decidedOf(id).ifPresent(preemption -> reasonsToCheck.add(resourceOf(preemption.by())));
            find(id).ifPresent(entry -> reviewTenant(entry, now));
        }
        arrays.write();
        showReasons(now);
    }

    private void reviewTenant(JobEntry entry, Instant now) {
        evictions.review(entry, now);
        if (entry.array != null) {
            arrays.touch(entry.array);
        }
    }

    private void start(JobEntry entry, Start start, Instant now) {
        lifeCycle.start(entry, start);
        evictions.review(entry, now);
        if (entry.array != null) {
            rations.count(entry.array.head);
            arrays.touch(entry.array);
        }
    }

    Stream<JobId> tasksBehind(JobId id) {
        return find(id).map(entry -> entry.array).map(array -> array.behind(id)).orElseGet(Stream::empty);
    }

    void checkReasonOf(JobId id) {
        reasonsToCheck.add(resourceOf(id));
    }

    private JobId resourceOf(JobId id) {
        return arrays.owning(id).map(array -> array.head.id()).orElse(id);
    }

    /** A waiting job's reason changes only with the job, the site, the limits' counts, or who is first in line. */
    private void showReasons(Instant now) {
        List<JobId> first = appliedWaiting.isEmpty() ? List.of() : scheduler.firstInLine();
        if (!first.equals(firstInLine)) {
            Stream.concat(first.stream(), firstInLine.stream())
                    .map(this::resourceOf)
                    .forEach(reasonsToCheck::add);
        }
        if (rations.isReviewDue(appliedWaiting.size(), now) || revision != site.revision()) {
            revision = site.revision();
            appliedWaiting.forEach(reasonsToCheck::add);
        }
        for (JobId id : reasonsToCheck.take(now)) {
            appliedWaiting.remove(id);
            find(id).filter(entry -> entry.job.applied() && entry.isIdle() && !entry.deleted)
                    .ifPresent(this::showReason);
        }
        firstInLine = appliedWaiting.isEmpty() ? List.of() : scheduler.firstInLine();
    }

    private void showReason(JobEntry entry) {
        if (entry.array != null && (entry.array.deleted || entry.array.tally.hasBegun())) {
            return;
        }
        if (entry.status.phase() == Phase.PENDING) {
            appliedWaiting.add(entry.id());
        }
        Why why = reports.why(entry);
        // A stopping job's stored reason is the one that it will end with.
        if (entry.status.outcome() == null && !why.equals(entry.shown)) {
            entry.shown = why;
            outbox.add(new Effect.ShowReason(entry.id(), entry.status.shownAs(entry.status.phase(), why)));
        }
    }
}
