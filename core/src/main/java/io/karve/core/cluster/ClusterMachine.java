package io.karve.core.cluster;

import io.karve.core.accounts.Accounts;
import io.karve.core.allocation.LicensePool;
import io.karve.core.allocation.Site;
import io.karve.core.allocation.Suitability;
import io.karve.core.array.ArrayStatus;
import io.karve.core.array.Fold;
import io.karve.core.backfill.Effort;
import io.karve.core.backfill.Estimate;
import io.karve.core.backfill.Outlook;
import io.karve.core.backfill.Scheduler;
import io.karve.core.charges.Unknown;
import io.karve.core.explain.EndExplanation;
import io.karve.core.explain.RunExplanation;
import io.karve.core.explain.WaitExplanation;
import io.karve.core.job.Association;
import io.karve.core.job.Job;
import io.karve.core.job.JobReport;
import io.karve.core.job.JobStatus;
import io.karve.core.job.Owner;
import io.karve.core.job.Phase;
import io.karve.core.limits.Quotas;
import io.karve.core.limits.Spending;
import io.karve.core.node.FromNode;
import io.karve.core.plan.Blueprint;
import io.karve.core.reservations.Doorkeeper;
import io.karve.core.reservations.Surveyor;
import io.karve.core.site.PartitionConfig;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.JobId;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Every decision of the cluster, as a function of the events and times that it is given. One thread owns it, feeds it
 * whatever has arrived as one batch, and carries out the effects. The questions change nothing.
 */
public final class ClusterMachine {
    private final Site site = new Site();
    private final Scheduler scheduler = new Scheduler(site);
    private final Spending spending = new Spending(site);
    private final Quotas quotas = new Quotas(site, spending);
    private final Doorkeeper doorkeeper = new Doorkeeper(site);
    private final Strays strays = new Strays(site, quotas);
    private final Outbox outbox;
    private final Nodes nodes;
    private final Jobs jobs;
    private final Reports reports;
    private final PowerSaving power;
    private final List<Event> early = new ArrayList<>();
    private boolean loaded;

    /** The term must be higher than that of every earlier machine. */
    public ClusterMachine(long term) {
        outbox = new Outbox(term);
        var jobAgenda = new Agenda<JobId>();
        nodes = new Nodes(site, outbox, jobAgenda);
        scheduler.restrain(doorkeeper);
        reports = new Reports(site, scheduler);
        jobs = new Jobs(site, scheduler, nodes, reports, outbox, jobAgenda, quotas);
        power = new PowerSaving(site, nodes, jobs, scheduler);
        scheduler.restrain(quotas);
        site.charges().listen(spending);
    }

    /** Takes in the events, which may be none, and then decides once. */
    public List<Effect> on(List<? extends Event> events, Instant now) {
        if (loaded) {
            events.forEach(event -> apply(event, now));
        } else {
            early.addAll(events);
            if (events.stream().noneMatch(Event.Loaded.class::isInstance)) {
                return List.of();
            }
            loaded = true;
            early.sort(Comparator.comparingInt(ClusterMachine::loadOrder));
            early.forEach(event -> apply(event, now));
            early.clear();
            strays.callRoll(nodes.all(), now);
        }
        site.advance(now);
        nodes.noteSilence(now);
        jobs.advance(now);
        strays.review(
                nodes,
                id -> jobs.find(id).isPresent() || jobs.arrays().owning(id).isPresent(),
                now);
        nodes.holdBack(strays.rollCallEnds().isPresent());
        nodes.settle(jobs::runOf, now);
        jobs.startWhatFits(now);
        if (power.review(now)) {
            nodes.settle(jobs::runOf, now);
            jobs.startWhatFits(now);
        }
        return outbox.drain();
    }

    /** When {@link #on} is due even if no event comes. */
    public Optional<Instant> nextWakeUp() {
        return Stream.of(
                        jobs.nextAlarm(),
                        nodes.nextAlarm(),
                        power.nextAlarm(),
                        strays.rollCallEnds(),
                        site.bookings().nextEdge())
                .flatMap(Optional::stream)
                .min(Comparator.naturalOrder());
    }

    private static int loadOrder(Event event) {
        return switch (event) {
            case Event.SettingsPut _,
                    Event.PowerPut _,
                    Event.PartitionPut _,
                    Event.PartitionRemoved _,
                    Event.ReservationsPut _,
                    Event.SwitchesPut _,
                    Event.AccountPut _,
                    Event.AccountRemoved _,
                    Event.QosPut _,
                    Event.QosRemoved _,
                    Event.GroupsFound _,
                    Event.NodePut _,
                    Event.NodeRemoved _ -> 0;
            case Event.JobPut _ -> 1;
            default -> 2;
        };
    }

    private void apply(Event event, Instant now) {
        switch (event) {
            case Event.Loaded _ -> {}
            case Event.SettingsPut put -> {
                site.put(put.settings());
                nodes.reviewAll();
            }
            case Event.PowerPut put -> power.put(put.policy());
            case Event.NodeKeptOn kept -> power.keepOn(kept.node(), kept.why());
            case Event.PartitionPut put -> site.put(put.partition());
            case Event.ReservationsPut put -> site.putReservations(put.reservations());
            case Event.SwitchesPut put -> site.putSwitches(put.byNode());
            case Event.PartitionRemoved removed -> site.removePartition(removed.name());
            case Event.AccountPut put -> site.accounts().put(put.account());
            case Event.AccountRemoved removed -> site.accounts().removeAccount(removed.name());
            case Event.QosPut put -> site.accounts().put(put.qos());
            case Event.QosRemoved removed -> site.accounts().removeQos(removed.name());
            case Event.GroupsFound found -> {
                if (site.accounts().putGroups(found.user(), found.groups())) {
                    quotas.groupsFound(found.user());
                    jobs.regroup(found.user());
                }
            }
            case Event.NodePut put -> {
                nodes.put(put.node(), put.stored(), now);
                power.enter(put.node().name());
            }
            case Event.NodeRemoved removed -> nodes.remove(removed.node());
            case Event.NodeSaid said -> {
                nodes.hear(said.node(), said.message(), now);
                if (said.message() instanceof FromNode.AllHoldings all) {
                    strays.hear(said.node(), all, now);
                }
            }
            case Event.NodeHealth health -> nodes.health(health.node(), health.problem(), now);
            case Event.NodeDisconnected gone -> nodes.disconnect(gone.node(), now);
            case Event.ChangeNode change ->
                power.refusal(change.node(), change.turn())
                        .ifPresentOrElse(
                                why -> outbox.add(new Effect.Answer(change.ticket(), why)),
                                () -> nodes.command(change.ticket(), change.node(), change.turn(), now));

            case Event.NodeTurned turned -> nodes.turn(turned.node(), turned.turn(), now);
            case Event.NodeWritten written -> nodes.written(written.node());
            case Event.JobPut put -> jobs.put(put.job(), put.stored(), put.tasks());
            case Event.JobNamed named -> jobs.name(named.job(), named.resource());
            case Event.JobRecalled recalled -> jobs.recall(recalled);
            case Event.JobGated gated -> jobs.gate(gated.job(), gated.why());
            case Event.JobIdled idled -> jobs.idled(idled);
            case Event.JobOvertaken overtaken -> jobs.overtake(overtaken);
            case Event.StoreInDoubt _ -> strays.insistOnRollCall();
            case Event.JobDeleted deleted -> jobs.delete(deleted.job());
            case Event.ChangeJob change -> jobs.change(change, null, now);
            case Event.ChangeTasks change -> jobs.change(change.command(), change.tasks(), now);
            case Event.UseRecalled recalled -> {
                site.charges().recall(recalled.past(), recalled.ends());
                scheduler.reorder();
            }
            case Event.UseImported imported -> {
                site.charges().add(imported.past(), imported.ends());
                scheduler.reorder();
            }
            case Event.JobWritten written -> jobs.written(written.job());
            case Event.RecordStored stored -> jobs.recorded(stored.job());
        }
    }

    /**
     * Why a command's job is refused, with the numbers; empty if it could run some day.
     *
     * @param underWay those that were not refused, and have yet to be put
     */
    public Optional<String> refusal(Job job, Collection<Job> underWay) {
        return new Entrance(site, scheduler, quotas).ofNew(job, underWay, job.submitted());
    }

    /** The same for a job that is submitted later, whatever the queue holds now. */
    public Optional<String> lastingRefusal(Job job) {
        return new Entrance(site, scheduler, quotas).refusal(job, job.submitted());
    }

    /** The owners of jobs that wait, or may again, whose Unix groups matter, and should be told with {@link Event.GroupsFound}. */
    public Set<String> usersToGroup() {
        return jobs.where(entry -> !entry.status.phase().isFinal() && quotas.needsGroups(entry.job))
                .map(entry -> entry.job.owner().name())
                .collect(Collectors.toSet());
    }

    public Spending budgetUse() {
        return spending;
    }

    /** Where a job submitted now would start; it has no estimate if its partition or too many of its nodes are out of service. */
    public Outlook forecast(Owner owner, JobRequest request, Instant now) {
        return scheduler.forecast(
                owner,
                quotas.timed(new Job(new JobId(0), owner, request, now, false)).request(),
                now);
    }

    /** The partition that a request goes to, or its list; empty if it names none and there is no default. */
    public String partitionOf(JobRequest request) {
        return site.partitionOf(request);
    }

    /** The account and QOS that such a job would have. */
    public Association associationOf(Owner owner, JobRequest request) {
        return site.accounts().of(owner, request);
    }

    public PriorityReports priorities() {
        return new PriorityReports(site, scheduler.priorities(), jobs);
    }

    /** What fair-share and budgets lack until an {@link Event.UseRecalled} comes. */
    public Optional<Unknown> unknownUse() {
        return site.charges().unknown();
    }

    /** For the whole queue. */
    public Outlook outlook(Instant now) {
        return scheduler.outlook(now);
    }

    /** The running jobs, reserved starts and gaps of one partition. */
    public Blueprint blueprint(String partition, Instant now) {
        return scheduler.blueprint(partition, now);
    }

    public Optional<String> partitionSuiting(JobRequest request) {
        return Suitability.bestFor(request, site);
    }

    /** For as much of the queue as explaining this job takes; empty if it does not wait. */
    public Optional<Outlook> outlookOf(JobId id, Instant now) {
        if (jobs.arrays().find(id).filter(array -> array.tally.waiting() > 0).isPresent()) {
            return Optional.of(outlook(now));
        }
        return jobs.find(id).filter(JobEntry::mayStart).map(_ -> scheduler.outlookOf(id, now));
    }

    public Optional<JobReport> job(JobId id, Instant now) {
        return jobs.find(id).or(() -> jobs.arrays().peek(id)).map(entry -> reports.of(entry, now));
    }

    /** Those of an array's tasks that have not ended, or that accounting does not know singly. */
    public List<Fold> folds(JobId array, IndexSet tasks, Instant now) {
        return jobs.arrays()
                .find(array)
                .map(entry -> new ArrayReports(entry, reports).folds(tasks, now))
                .orElse(List.of());
    }

    /** The latest that was decided. */
    public Optional<ArrayStatus> tasksOf(JobId array) {
        return jobs.arrays().find(array).map(entry -> entry.tally.status());
    }

    /** Whether its own dependency or begin time keeps it from starting. Costs one look-up. */
    public boolean isDeferred(JobId id) {
        return jobs.find(id).filter(entry -> entry.awaits != null).isPresent();
    }

    /** By id, with each array as one. */
    public List<JobReport> jobs(Instant now) {
        return jobs.all().stream()
                .filter(entry -> entry.array == null || entry.isHead())
                .map(entry -> reports.of(entry, now))
                .toList();
    }

    public Surveyor surveyor() {
        return new Surveyor(site, id -> jobs.find(id).map(entry -> entry.job));
    }

    /** In host list order. */
    public List<NodeReport> nodes() {
        return site.hosts().stream()
                .flatMap(host -> nodes.find(host.name()).stream())
                .map(NodeEntry::report)
                .toList();
    }

    public Accounts accounts() {
        return site.accounts();
    }

    public Effort effort() {
        return scheduler.effort();
    }

    /** By name, each with the nodes that exist, in host list order. */
    public List<PartitionConfig> partitions() {
        return site.partitions();
    }

    public LicensePool licenses() {
        return site.licenses();
    }

    /** Whole sentences, given the estimates of {@link #outlookOf}. For a job that only accounting knows, see {@link EndExplanation}. */
    public Optional<List<String>> explain(JobId id, Map<JobId, Estimate> estimates, Instant now) {
        return job(id, now).map(report -> {
            JobStatus status = report.status();
            Optional<ArrayEntry> array =
                    jobs.arrays().find(id).filter(_ -> !status.phase().isFinal());
            if (array.isPresent()) {
                return new ArrayReports(array.get(), reports)
                        .explain(task -> explain(task, estimates, now).orElse(List.of()));
            }
            if (status.phase() == Phase.PENDING) {
                return WaitExplanation.of(report, site, scheduler, estimates.get(id), now);
            }
            return status.phase().isFinal()
                    ? EndExplanation.of(id, status.phase(), status.why().message(), status.exit(), report.nodes())
                    : RunExplanation.of(
                            report,
                            jobs.runOf(id).map(run -> run.first().checkpoint).orElse(null),
                            now);
        });
    }
}
