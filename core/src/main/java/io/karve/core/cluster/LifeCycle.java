package io.karve.core.cluster;

import io.karve.core.allocation.Site;
import io.karve.core.job.Attempt;
import io.karve.core.job.JobStatus;
import io.karve.core.job.Phase;
import io.karve.core.job.Reason;
import io.karve.core.job.Start;
import io.karve.core.job.Timetable;
import io.karve.core.job.Usage;
import io.karve.core.job.Why;
import io.karve.core.lease.Leases;
import io.karve.core.node.Holding;
import io.karve.core.node.Order;
import io.karve.core.waste.Waste;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.JobId;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A job's life: from what is known of it now to the next write, record or orders. Nothing is ordered while a write is awaited. */
final class LifeCycle {
    private final Site site;
    private final Nodes nodes;
    private final Reports reports;
    private final Outbox outbox;
    private final Agenda<JobId> agenda;
    private final Updates updates;

    LifeCycle(Site site, Nodes nodes, Reports reports, Outbox outbox, Agenda<JobId> agenda, Updates updates) {
        this.site = site;
        this.nodes = nodes;
        this.reports = reports;
        this.outbox = outbox;
        this.agenda = agenda;
        this.updates = updates;
    }

    void start(JobEntry entry, Start given) {
        Start start = withinReservation(entry, Timetable.of(entry.job).fitted(given));
        entry.queuedAt = null;
        if (!start.equals(given)) {
            site.occupy(entry.id(), start);
        }
        JobStatus status = entry.status.started(start);
        entry.run = new Run(new Attempt(entry.id(), status.attempt()), start, nodes, false);
        write(entry, status);
    }

    private Start withinReservation(JobEntry entry, Start start) {
        JobRequest request = entry.job.request();
        return request.get(Field.RESERVATION).isEmpty()
                ? start
                : site.demand(request).leeway().fitted(start);
    }

    void advance(JobEntry entry, Instant now) {
        Run run = entry.run;
        if (run != null) {
            // A share is free once its node says so, whatever is being written: the node keeps that end until it is
            // stored.
            run.parts().forEach(Part::observe);
            releaseLicenses(run);
        }
        if (entry.overtaken != null && entry.isIdle()) {
            catchUp(entry, entry.overtaken, now);
        }
        while (entry.isIdle() && !entry.commands.isEmpty()) {
            obey(entry, entry.commands.removeFirst(), now);
        }
        if (entry.deleted
                && entry.isIdle()
                && !entry.status.phase().isFinal()
                && entry.status.outcome() != Phase.CANCELLED) {
            cancel(entry, "Its Job resource was deleted.", null, now);
        }
        if (run == null) {
            return;
        }
        if (entry.isIdle() && entry.status.outcome() == null && !run.isEnding()) {
            // Its reservation may have been cut short, or the job suspended for a part of it.
            Start fitted = withinReservation(entry, run.start);
            if (!fitted.equals(run.start)) {
                write(entry, entry.status.withStart(fitted));
            }
        }
        if (entry.isIdle()) {
            giveUpWhatIsLost(entry, run, now);
        }
        if (entry.isIdle() && entry.status.outcome() == null && !run.isEnding()) {
            write(entry, Migrations.followingDrains(entry, run));
        }
        releaseLicenses(run);
        if (entry.isIdle() && run.isClear()) {
            if (entry.array != null) {
                entry.array.faults.note(run);
            }
            Verdict.Closing closing = new Verdict(entry.job, entry.status, run, now).closing();
            close(entry, Migrations.makingWay(entry, run, closing, now), now);
        } else if (entry.isIdle()) {
            order(run, entry.status.outcome() != null || run.isEnding(), now);
        }
    }

    private void catchUp(JobEntry entry, Event.JobOvertaken news, Instant now) {
        entry.overtaken = null;
        if (entry.status.isBehind(news.outcome())) {
            if (entry.run != null) {
                entry.run.parts().stream()
                        .filter(part -> !part.isClear())
                        .forEach(part -> part.lose("ran on without etcd"));
            }
            JobStatus next = entry.status.overtakenBy(news.outcome(), now);
            close(entry, new Verdict.Closing(news.recorded() ? null : next, next), now);
        }
    }

    private void releaseLicenses(Run run) {
        if (!run.start.licenses().isEmpty() && run.isClear()) {
            site.licenses().release(run.attempt.job());
        }
    }

    private void obey(JobEntry entry, Event.ChangeJob command, Instant now) {
        String refusal = null;
        try {
            if (command.change() == Event.JobChange.CANCEL) {
                cancel(entry, whoCancelled(command), command.uid(), now);
            } else {
                write(entry, updates.after(entry, command, now));
            }
        } catch (InvalidInputException e) {
            refusal = "job " + entry.id() + " " + e.getMessage();
        }
        if (entry.isIdle()) {
            outbox.add(new Effect.Answer(command.ticket(), refusal));
        } else {
            entry.ticket = command.ticket();
        }
    }

    private static String whoCancelled(Event.ChangeJob command) {
        if (command.uid() != null) {
            return "The user with uid " + command.uid() + " cancelled it.";
        }
        return command.admin()
                ? "An admin cancelled it."
                : "The srun or salloc that held it was silent for " + Leases.TERM.toMinutes() + " minutes.";
    }

    /** Passed over while anything else is happening to the job, since the next sample says it again. */
    void endIfIdle(JobEntry entry, Event.JobIdled idled) {
        Run run = entry.run;
        if (run != null
                && run.attempt.equals(idled.attempt())
                && entry.isIdle()
                && entry.commands.isEmpty()
                && entry.status.phase() == Phase.RUNNING
                && run.first().stage == Holding.Stage.RUNNING
                && run.start.preemption() == null
                && !run.isEnding()) {
            Waste.end(run.start, idled.watch(), idled.terms())
                    .ifPresent(why -> write(entry, entry.status.stopping(Phase.CANCELLED, why)));
        }
    }

    void surrender(JobEntry entry, Waits.Surrender surrender, Instant now) {
        if (entry.isIdle()) {
            JobStatus last = entry.status.finished(surrender.phase(), surrender.why(), now, null);
            close(entry, new Verdict.Closing(last, last), now);
        }
    }

    private void cancel(JobEntry entry, String message, @Nullable Long uid, Instant now) {
        JobStatus status = entry.status.withCanceller(uid);
        var why = new Why(Reason.NONE, message);
        if (status.phase() == Phase.PENDING) {
            JobStatus cancelled = status.finished(Phase.CANCELLED, why, now, null);
            close(entry, new Verdict.Closing(cancelled, cancelled), now);
        } else if (!status.phase().isFinal() && status.outcome() != Phase.CANCELLED) {
            write(entry, status.stopping(Phase.CANCELLED, why));
        }
    }

    /** A script that may be running is stopped, or written off, only for an outcome that is stored. */
    private void giveUpWhatIsLost(JobEntry entry, Run run, Instant now) {
        for (Part part : run.parts()) {
            Optional<Silence.Patience> patience =
                    Silence.patience(entry, run, part, site.settings(), nodes.calmSince());
            if (patience.isPresent() && now.isBefore(patience.get().until())) {
                agenda.addAt(patience.get().until(), entry.id());
            } else if (patience.isPresent()) {
                switch (patience.get()) {
                    case Silence.WriteOff _ -> {
                        part.lose("stopped responding");
                        nodes.touch(part);
                    }
                    case Silence.Stop stop -> write(entry, entry.status.stopping(stop.outcome(), stop.why()));
                }
            }
            if (entry.isIdle() && part.lost != null && entry.status.outcome() == null && !run.isEnding()) {
                write(entry, entry.status.stopping(Phase.NODE_FAIL, Verdict.nodeFailure(part.share.node(), part.lost)));
            }
            if (!entry.isIdle()) {
                return;
            }
        }
    }

    private void order(Run run, boolean stopping, Instant now) {
        for (Part part : run.parts()) {
            Order.Want want = run.wantOf(part, stopping);
            NodeEntry node = part.node;
            if (part.isClear() || (part.want == want && Objects.equals(part.timing, run.timing())) || node == null) {
                continue;
            }
            part.want = want;
            part.timing = run.timing();
            nodes.touch(part);
            if (stopping) {
                Instant by = now.plus(site.settings().killGrace());
                node.host.expectBy(run.attempt.job(), by);
                site.licenses().expectBy(run.attempt.job(), by);
            }
            if (node.isConnected() && !node.owedAllOrders) {
                part.order().ifPresent(order -> outbox.order(node.name(), order));
            }
        }
    }

    /** The record comes first, so an end that is in a Job's status is in accounting too. */
    void close(JobEntry entry, Verdict.Closing closing, Instant now) {
        if (entry.array != null && entry.isHead() && !entry.array.tally.isOver()) {
            // An array ends only with its last task.
            entry.array.drop(entry.array.indices, closing.next().cancelledBy(), now);
            return;
        }
        entry.closing = true;
        JobStatus recorded = closing.recorded();
        if (entry.run != null) {
            site.charges().note(entry.job, recorded == null ? closing.next() : recorded);
        }
        if (recorded == null) {
            write(entry, closing.next());
            return;
        }
        entry.awaiting = JobEntry.Awaiting.RECORD;
        entry.afterRecord = closing.next();
        Run run = entry.run;
        outbox.add(new Effect.StoreRecord(
                reports.of(entry.job, recorded, now),
                run == null ? Usage.UNKNOWN : Steps.usageOf(run),
                run == null ? List.of() : Steps.of(entry.job, run, recorded)));
    }

    void recorded(JobEntry entry) {
        JobStatus next = entry.afterRecord;
        if (next != null) {
            entry.afterRecord = null;
            write(entry, next);
        }
    }

    void write(JobEntry entry, JobStatus status) {
        if (status.equals(entry.status)) {
            return;
        }
        JobStatus before = entry.status;
        if (!status.changes().equals(entry.status.changes())) {
            entry.job = entry.submitted.changed(status.changes());
        }
        Start start = status.start();
        if (entry.run != null && !entry.closing && start != null && !start.equals(entry.run.start)) {
            retime(entry.run, start);
        }
        if (entry.run != null && !entry.closing) {
            site.charges().note(entry.job, status);
        }
        entry.status = status;
        entry.shown = status.why();
        entry.awaiting = JobEntry.Awaiting.WRITE;
        if (entry.array != null) {
            entry.array.decided(entry, before);
        } else if (entry.deleted) {
            agenda.add(entry.id());
        } else {
            outbox.add(new Effect.WriteJob(entry.id(), status));
        }
    }

    /** What the run has given back is not taken again, since nothing would release it a second time. */
    private void retime(Run run, Start start) {
        run.retime(start);
        site.occupy(
                run.attempt.job(),
                start,
                share -> run.partOn(share.node()).filter(Part::isClear).isEmpty());
        releaseLicenses(run);
    }

    void written(JobEntry entry, Instant now) {
        entry.awaiting = JobEntry.Awaiting.NOTHING;
        if (entry.ticket != null) {
            outbox.add(new Effect.Answer(entry.ticket, null));
            entry.ticket = null;
        }
        if (entry.closing) {
            entry.closing = false;
            if (entry.run != null) {
                entry.run.parts().forEach(nodes::touch);
                entry.run = null;
            }
            if (entry.status.phase().isFinal()) {
                outbox.add(new Effect.Ended(reports.of(entry, now)));
            }
        }
    }
}
