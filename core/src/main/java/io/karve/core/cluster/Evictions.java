package io.karve.core.cluster;

import io.karve.core.allocation.Site;
import io.karve.core.explain.PreemptionNotes;
import io.karve.core.job.JobStatus;
import io.karve.core.job.Phase;
import io.karve.core.job.Preemption;
import io.karve.core.job.Start;
import io.karve.core.preemption.Tenant;
import io.karve.core.preemption.Tenants;
import io.karve.core.reservations.Obstacles;
import io.karve.jobspec.request.Checkpointing;
import io.karve.jobspec.value.JobId;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Objects;

/** Takes preempted jobs through their notice and their stop, or their suspension and back. Each step is stored first. */
final class Evictions {

    private final Site site;
    private final Tenants tenants;
    private final LifeCycle lifeCycle;
    private final Agenda<JobId> agenda;
    private boolean wasOn;

    Evictions(Site site, Tenants tenants, LifeCycle lifeCycle, Agenda<JobId> agenda) {
        this.site = site;

        this.tenants = tenants;
        this.lifeCycle = lifeCycle;
        this.agenda = agenda;
    }

    /** For when the site's layout has changed, which may have turned preemption on. */
    void recount(Collection<JobEntry> all) {
        boolean on = tenants.ranks().isOn();
        if (on != wasOn) {
            all.stream().filter(entry -> entry.run != null).forEach(entry -> agenda.add(entry.id()));
        }
        wasOn = on;
    }

    void review(JobEntry entry, Instant now) {
        Run run = entry.run;
        Preemption preemption =
                run == null ? null : tenants.decidedOf(entry.id()).orElse(run.start.preemption());
        if (run == null
                || entry.closing
                || (preemption == null && !tenants.ranks().isOn())) {
            tenants.remove(entry.id());
            return;
        }
        if (preemption != null && entry.isIdle() && !isEnding(entry, run)) {
            lifeCycle.write(entry, next(entry, run.start, preemption, now));
        }
        boolean hasLent = entry.isIdle() && run.start.lendsCores();
        Duration checkpoint = Checkpointing.of(entry.job.request())
                .map(Checkpointing::timeout)
                .orElse(Duration.ZERO);
        tenants.put(new Tenant(entry.id(), run.start, preemption, isEnding(entry, run), hasLent, checkpoint));
    }

    private static boolean isEnding(JobEntry entry, Run run) {
        return entry.status.outcome() != null || run.isEnding();
    }

    private JobStatus next(JobEntry entry, Start start, Preemption preemption, Instant now) {
        Start marked = start.withPreemption(preemption);
        JobStatus status = entry.status.withStart(
                preemption.lends() ? marked.withPauses(marked.pauses().turned(true, now)) : marked);
        if (!preemption.lends() && !now.isBefore(preemption.due())) {
            return status.stopping(Phase.PREEMPTED, PreemptionNotes.stopped(entry.job, preemption));
        }
        if (!preemption.lends()) {
            agenda.addAt(preemption.due(), entry.id());
        }
        return status.shownAs(status.phase(), PreemptionNotes.warned(entry.job, preemption));
    }

    /** For a suspended job that has all its cores back. */
    void resume(JobEntry entry, Instant now) {
        Start lent = Objects.requireNonNull(entry.run).start;
        Start start = lent.withPreemption(null).withPauses(lent.pauses().turned(false, now));
        Obstacles.Resumed resumed = Obstacles.onResuming(site, site.demand(entry.job.request()), start, now);
        lifeCycle.write(entry, entry.status.withStart(resumed.start()).shownAs(Phase.RUNNING, resumed.why()));
        tenants.remove(entry.id());
    }
}
