package io.karve.core.cluster;

import io.karve.core.allocation.Admission;
import io.karve.core.allocation.Demand;
import io.karve.core.allocation.Site;
import io.karve.core.backfill.Scheduler;
import io.karve.core.explain.CheckpointNotes;
import io.karve.core.explain.PreemptionNotes;
import io.karve.core.job.HetPart;
import io.karve.core.job.Hold;
import io.karve.core.job.Job;
import io.karve.core.job.JobReport;
import io.karve.core.job.JobStatus;
import io.karve.core.job.Phase;
import io.karve.core.job.Price;
import io.karve.core.job.Reason;
import io.karve.core.job.Size;
import io.karve.core.job.Start;
import io.karve.core.job.Why;
import io.karve.core.node.Holding;
import io.karve.core.priority.Priorities;
import io.karve.core.reservations.Obstacles;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.HostList;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.TimeLimit;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Works out what is shown of a job and never stored: its present phase and reason, its priority and size. */
final class Reports {

    private static final Why HELD_BY_ADMIN =
            new Why(Reason.JOB_HELD_ADMIN, "An admin has held it, and only an admin can release it.");
    private static final Why RESOURCES =
            new Why(Reason.RESOURCES, "It is first in its partition, and waits for enough to come free.");
    private static final Why PRIORITY =
            new Why(Reason.PRIORITY, "Jobs of higher priority are ahead of it, and it does not fit beside them.");

    private static final Why POWERING_UP = new Why(
            Reason.NODES_POWERING_UP,
            "Nodes that were off to save power are being woken for it. It starts once they have booted.");

    private final Site site;
    private final Scheduler scheduler;

    Reports(Site site, Scheduler scheduler) {
        this.site = site;
        this.scheduler = scheduler;
    }

    JobReport of(JobEntry entry, Instant now) {
        Phase phase = entry.status.phase();
        // An end is shown only once it is stored.
        boolean clearing = entry.closing ? phase != Phase.PENDING : entry.run != null && entry.run.isEnding();
        JobStatus shown = entry.status.shownAs(clearing ? Phase.COMPLETING : phase, why(entry));
        Parents parents = entry.array != null && phase == Phase.PENDING ? entry.array.head.parents : entry.parents;
        return of(
                sizingOf(entry),
                entry.array != null && entry.isHead() ? entry.array.shown(shown) : shown,
                parents == null ? "" : parents.unmet(),
                now);
    }

    JobReport of(Job job, JobStatus status, Instant now) {
        return of(sizingOf(job), status, "", now);
    }

    /** What the site makes of a request. It takes most of a report's time, and holds until the job or the site changes. */
    record Sized(Job job, long revision, Demand demand, String partition, TimeLimit timeLimit, Price price) {}

    private Sized sizingOf(JobEntry entry) {
        Sized known = entry.sized;
        if (known == null || known.revision() != site.revision() || !known.job().equals(entry.job)) {
            known = sizingOf(entry.job);
            entry.sized = known;
        }
        return known;
    }

    private Sized sizingOf(Job job) {
        JobRequest request = job.request();
        Demand demand = site.demand(request);
        if (demand.isHeterogeneous()) {
            List<HetPart> parts = demand.ensemble().least();
            return new Sized(
                    job,
                    site.revision(),
                    demand,
                    HetPart.partitionsOf(parts),
                    site.longestTime(request),
                    HetPart.priceOf(parts));
        }
        return new Sized(
                job,
                site.revision(),
                demand,
                site.partitionOf(request),
                site.longestTime(request),
                demand.partition().billing().priceOf(demand.leastSize()));
    }

    private JobReport of(Sized sized, JobStatus status, String dependency, Instant now) {
        Job job = sized.job();
        Demand demand = sized.demand();
        Start start = status.start();
        long priority = status.hold() == Hold.NONE ? priority(job, start, demand, now) : 0;
        return start == null
                ? new JobReport(
                        job,
                        status,
                        sized.partition(),
                        site.accounts().of(job),
                        sized.timeLimit(),
                        priority,
                        demand.leastSize(),
                        sized.price(),
                        dependency,
                        demand.isHeterogeneous() ? demand.ensemble().least() : List.of())
                : new JobReport(
                        job,
                        status,
                        start.parts().isEmpty() ? start.partition() : HetPart.partitionsOf(start.parts()),
                        start.association(),
                        start.timeLimit(),
                        priority,
                        Size.of(start.allocation()),
                        start.price(),
                        dependency,
                        start.parts());
    }

    private long priority(Job job, @Nullable Start start, Demand demand, Instant now) {
        Priorities priorities = scheduler.priorities();
        if (start == null) {
            return priorities.totalOf(job, site.accounts().of(job), demand, now, now);
        }
        Demand given = job.request().partitions().size() < 2
                ? demand
                : site.demand(job.request().with(Field.PARTITION, start.partition()));
        return priorities.totalOf(job, start.association(), given, start.at(), now);
    }

    Why why(JobEntry entry) {
        JobStatus status = entry.status;
        if (status.phase() == Phase.PENDING) {
            Why why = entry.array == null ? whyWaiting(entry) : entry.array.faults.explain(whyWaiting(entry));
            Reason stored = status.why().reason();
            boolean tellsWhyItIsBack = stored == Reason.PREEMPTED
                    || stored == Reason.CHECKPOINTED
                    || (stored == Reason.JOB_LAUNCH_FAILURE && status.hold() != Hold.NONE);
            return tellsWhyItIsBack && !why.reason().isRefusal()
                    ? new Why(why.reason(), (status.why().message() + " " + why.message()).strip())
                    : why;
        }
        if (entry.run == null || status.phase().isFinal()) {
            return status.why();
        }
        List<String> silent = entry.run.parts().stream()
                .filter(part -> !part.isClear() && part.node != null && part.node.unreachable)
                .map(part -> part.share.node())
                .toList();
        Optional<String> stall = entry.run.parts().stream()
                .filter(part -> !part.isClear())
                .flatMap(part -> Optional.ofNullable(part.stall).stream())
                .findFirst();
        if (silent.isEmpty() && stall.isPresent()) {
            return new Why(Reason.STALLED, stall.get());
        }
        if (silent.isEmpty()
                && status.outcome() == null
                && entry.run.parts().stream().anyMatch(part -> part.stage == Holding.Stage.PREPARING)) {
            return new Why(
                    Reason.PROLOG,
                    entry.job
                            .request()
                            .get(Field.IMAGE)
                            .map(image -> "It begins once each of its nodes has pulled " + image
                                    + ", after any prolog of the site's.")
                            .orElse("It begins once the site's prolog has passed on each of its nodes."));
        }
        if (silent.isEmpty()) {
            boolean undisturbed = status.outcome() == null && entry.run.start.preemption() == null;
            if (!undisturbed) {
                return status.why();
            }
            return CheckpointNotes.trouble(entry.run.start.checkpoint(), entry.run.first().checkpoint)
                    .orElse(status.why().reason() == Reason.NONE ? status.why() : Why.NONE);
        }
        return new Why(
                Reason.NODE_UNREACHABLE,
                "There is no word from " + new HostList(silent)
                        + ", where the job may well be running on. Wait for that, cancel the job, or have an admin mark the node down.");
    }

    static Why whyHeld(Hold hold, JobId job) {
        return hold == Hold.ADMIN
                ? HELD_BY_ADMIN
                : new Why(Reason.JOB_HELD_USER, "It is held. Release it with scontrol release " + job + ".");
    }

    private Why whyWaiting(JobEntry entry) {
        Demand demand = sizingOf(entry).demand();
        Optional<Why> barred = entry.barred ? Admission.draining(demand) : Optional.empty();
        return barred.orElseGet(() -> switch (entry.status.hold()) {
            case USER, ADMIN -> whyHeld(entry.status.hold(), entry.id());
            case NONE ->
                Optional.ofNullable(entry.gate)
                        .or(() -> Optional.ofNullable(entry.awaits))
                        .or(() -> Optional.ofNullable(entry.atDoor))
                        .or(() -> site.standing(demand))
                        .orElseGet(() -> {
                            if (entry.array != null && (entry.isHead() || entry.outOfTurn)) {
                                return new ArrayReports(entry.array, this).why(entry);
                            }
                            if (!entry.mayStart()) {
                                return Why.NONE;
                            }
                            return scheduler
                                    .victimsOf(entry.id())
                                    .map(PreemptionNotes::awaiting)
                                    .or(() -> scheduler.heldBack(entry.id()))
                                    .or(() -> site.licenses()
                                            .whyWaiting(demand.shape().licenses()))
                                    .or(() -> Obstacles.whyWaiting(site, demand, site.now()))
                                    .or(() -> scheduler.awaitingBoot().contains(entry.id())
                                            ? Optional.of(POWERING_UP)
                                            : Optional.empty())
                                    .orElseGet(() -> scheduler.isFirstInLine(entry.id()) ? RESOURCES : PRIORITY);
                        });
        });
    }
}
