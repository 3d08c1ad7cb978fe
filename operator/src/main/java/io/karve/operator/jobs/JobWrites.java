package io.karve.operator.jobs;

import io.karve.core.array.ArrayStatus;
import io.karve.core.cluster.Effect;
import io.karve.core.cluster.Event;
import io.karve.core.job.JobReport;
import io.karve.core.job.JobStatus;
import io.karve.core.job.Phase;
import io.karve.core.job.Step;
import io.karve.core.job.Usage;
import io.karve.jobspec.value.JobId;
import io.karve.operator.loop.Loop;
import io.karve.protocol.gateway.JobRecord;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

/** Stores what the machine decides about jobs: their statuses and their records. Only the loop calls this. */
public final class JobWrites {
    /** An array is written with every pass, and its note matters only if it is deleted while no operator runs. */
    private static final Duration BETWEEN_NOTES_OF_AN_ARRAY = Duration.ofSeconds(1);

    private final Loop loop;
    private final JobTable table;
    private final Jobs.Services services;
    private int unwrittenStarts;

    JobWrites(Loop loop, JobTable table, Jobs.Services services) {
        this.loop = loop;
        this.table = table;
        this.services = services;
    }

    void forgetIfGone(JobId id) {
        if (table.report(id).isEmpty()) {
            table.forget(id);
        }
    }

    void note(JobId id) {
        JobEntry entry = table.byId.get(id);
        // During a pause accounting may know more of the job than a note would say.
        if (entry == null
                || services.gates().common != null
                || (entry.tasks != null && Loop.now().isBefore(entry.noted.plus(BETWEEN_NOTES_OF_AN_ARRAY)))) {
            return;
        }
        entry.noted = Loop.now();
        table.report(id)
                .filter(report -> report.status().phase() == Phase.PENDING
                        || report.status().phase() == Phase.RUNNING
                        || report.status().phase() == Phase.SUSPENDED)
                .filter(_ -> !entry.closing)
                .ifPresent(report -> services.ledger().note(recordOf(report, Usage.UNKNOWN, List.of())));
    }

    private JobRecord recordOf(JobReport report, Usage usage, List<Step> steps) {
        JobId id = report.job().id();
        Definition definition = table.entry(id).admitted().of(report.job());
        JobRecord record = Views.record(definition, report, usage, steps);
        return loop.machine()
                .tasksOf(id)
                .map(tasks -> Views.record(definition, record, tasks))
                .orElse(record);
    }

    public void write(Effect.WriteArray write) {
        JobEntry entry = table.entry(write.job());
        ArrayStatus before = Objects.requireNonNull(entry.tasks);
        entry.tasks = write.tasks();
        write(new Effect.WriteJob(write.job(), write.status()));
        entry.slot.whenStored(() -> loop.execute(() -> Chronicle.started(entry.admitted(), before, write.tasks())));
    }

    public void write(Effect.WriteJob write) {
        JobId id = write.job();
        JobEntry entry = table.entry(id);
        // Tasks are written while the record of their array is on its way.
        entry.closing &= entry.tasks != null && !write.status().phase().isFinal();
        int starts = write.status().phase() == Phase.RUNNING ? 1 : 0;
        unwrittenStarts += starts;
        JobStatus before = entry.decided;
        table.place(entry, write.status());
        services.gates().review(entry);
        Runnable stored = () -> loop.execute(() -> {
            unwrittenStarts -= starts;
            loop.tell(new Event.JobWritten(id));
            loop.afterDeciding(() -> {
                if (before != null
                        && before.attempt() < write.status().attempt()
                        && write.status().phase() == Phase.RUNNING) {
                    Chronicle.started(entry.admitted(), write.status());
                }
                entry.changed();
                note(id);
            });
        });
        if (entry.tasks == null
                && before != null
                && before.phase() == Phase.PENDING
                && before.attempt() == write.status().attempt()
                && write.status().start() == null) {
            services.sweeps().add(entry, write.status(), partitionOf(entry, write.status()), stored);
        } else {
            entry.write(write.status(), partitionOf(entry, write.status()), stored);
        }
        if (entry.settled != null && !write.status().phase().isFinal()) {
            entry.settled = null;
            services.expiry().review(entry);
        }
    }

    public void show(Effect.ShowReason show) {
        JobEntry entry = table.entry(show.job());
        entry.writeLater(show.status(), partitionOf(entry, show.status()), () -> {});
    }

    private String partitionOf(JobEntry entry, JobStatus status) {
        return status.start() != null
                ? status.start().partition()
                : loop.machine()
                        .partitionOf(
                                entry.admitted().job().changed(status.changes()).request());
    }

    public void record(Effect.StoreRecord store) {
        JobId id = store.report().job().id();
        JobEntry entry = table.entry(id);
        entry.closing |= table.byId.containsKey(id);
        JobRecord record = recordOf(store.report(), store.usage(), store.steps());
        if (entry.tasks == null && !entry.deleted && store.report().status().start() == null) {
            // All of such a record follows from the status, so a sweep can stand for both.
            recordBeforeStatus(entry, record);
            loop.tell(new Event.RecordStored(id));
            return;
        }
        loop.afterDeciding(() ->
                services.ledger().store(record, unwrittenStarts > 0, () -> loop.post(new Event.RecordStored(id))));
    }

    public void ended(JobReport report) {
        JobId id = report.job().id();
        JobEntry entry = table.entry(id);
        // A requeue that was waiting its turn may already be on its way.
        if (table.byId.containsKey(id)
                && table.report(id)
                        .filter(present -> !present.status().phase().isFinal())
                        .isEmpty()) {
            entry.settled = Loop.now();
            services.expiry().review(entry);
        }
        Chronicle.ended(report);
        entry.changed();
        if (entry.deleted) {
            loop.afterDeciding(() -> forgetIfGone(id));
        }
    }

    /** For a status that an earlier operator has stored in a sweep only. */
    void catchUp(JobEntry entry, Sweeps.Owed owed) {
        if (owed.status().phase().isFinal()) {
            table.report(entry.admitted().job().id())
                    .ifPresent(report -> recordBeforeStatus(entry, recordOf(report, Usage.UNKNOWN, List.of())));
        }
        owed.sweep().catchUp(entry, owed.status(), partitionOf(entry, owed.status()));
    }

    private void recordBeforeStatus(JobEntry entry, JobRecord record) {
        var safe = new CompletableFuture<Boolean>();
        entry.slot.holdUntil(safe);
        services.ledger().store(record, unwrittenStarts > 0, () -> safe.complete(true));
    }
}
