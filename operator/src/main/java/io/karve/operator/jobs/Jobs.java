package io.karve.operator.jobs;

import io.karve.core.array.ArrayStatus;
import io.karve.core.cluster.Effect;
import io.karve.core.cluster.Event;
import io.karve.core.job.Hold;
import io.karve.core.job.Job;
import io.karve.core.job.JobReport;
import io.karve.core.job.JobStatus;
import io.karve.core.job.Owner;
import io.karve.core.job.Phase;
import io.karve.core.job.Step;
import io.karve.core.job.Usage;
import io.karve.core.node.Holding;
import io.karve.crds.job.JobSubmission;
import io.karve.crds.job.KarveJob;
import io.karve.crds.job.KarveJobStatus;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.JobId;
import io.karve.operator.identity.Policy;
import io.karve.operator.loop.Feed;
import io.karve.operator.loop.Loop;
import io.karve.operator.meters.Tallies;
import io.karve.operator.site.Site;
import io.karve.operator.store.Counters;
import io.karve.operator.store.Events;
import io.karve.operator.store.Ref;
import io.karve.operator.store.ResourceApi;
import io.karve.operator.store.StatusWriter;
import io.karve.protocol.gateway.JobRecord;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives the machine each Job that comes or goes, and stores what it decides about them. Only the loop calls this. */
public final class Jobs {
    /** What a job passes through besides the machine. */
    public record Services(
            ResourceApi api,
            StatusWriter writer,
            Events events,
            Admission admission,
            Ledger ledger,
            Expiry expiry,
            Gates gates,
            Sweeps sweeps) {}

    /** An array is written with every pass, and its note matters only if it is deleted while no operator runs. */
    private static final Duration BETWEEN_NOTES_OF_AN_ARRAY = Duration.ofSeconds(1);

    private final Loop loop;
    private final Site site;
    private final Services services;
    private final JobTable table;
    private final Feed<KarveJob> feed;
    private final Turnstile turnstile = new Turnstile();
    private int unwrittenStarts;

    public Jobs(Loop loop, Site site, JobTable table, Services services) {
        this.loop = loop;
        this.site = site;
        this.table = table;
        this.services = services;
        feed = new Feed<>(loop, this::put, this::remove);
    }

    public Feed<KarveJob> feed() {
        return feed;
    }

    public void restored(Counters counters) {
        Set<JobId> ids = Set.copyOf(table.byId.keySet());
        table.byId.forEach(
                (id, entry) -> counters.skipPast(id, entry.admitted().job().request()));
        services.ledger().closeAllBut(ids);
        services.gates().restored();
        services.sweeps().restored();
    }

    /** A node's end of a job that has no Job is all that can be known of one deleted while no operator ran. */
    public void reported(String node, Holding holding) {
        if (holding.end() != null && table.find(holding.attempt().job()).isEmpty()) {
            services.ledger().amend(new LateEnd(holding.attempt().job(), node, holding.end()));
        }
    }

    private void put(KarveJob resource) {
        String key = Ref.of(resource).key();
        JobEntry known = table.byKey.get(key);
        if (resource.isMarkedForDeletion()) {
            remove(key);
        } else if (known != null) {
            known.update(resource);
            services.gates().review(known);
            services.expiry().review(known);
        } else {
            Runnable deleted = feed.onDeletion(resource);
            var entry = new JobEntry(
                    resource, services.writer().slot(resource, () -> loop.execute(deleted)), services.events());
            entry.bytes = services.api().bytesOf(resource);
            table.byKey.put(key, entry);
            try {
                take(entry, resource);
            } catch (InvalidInputException e) {
                // A stricter version must not rewrite what became of a job.
                if (resource.getStatus() == null || resource.getStatus().endTime() == null) {
                    entry.refuse(new Refusal(Refusal.INVALID_SPEC, String.valueOf(e.getMessage())));
                }
                entry.settled = Instant.parse(resource.getMetadata().getCreationTimestamp());
                services.expiry().review(entry);
            }
        }
    }

    /** Anyone who can create a Job can write its spec, so a submission's claims count in the jobs namespace only. */
    private void take(JobEntry entry, KarveJob resource) {
        if (resource.getStatus() != null
                && Refusal.INVALID_SPEC.equals(resource.getStatus().reason())) {
            // It has failed for good, even if a later version could run it.
            throw new InvalidInputException(String.valueOf(resource.getStatus().message()));
        }
        services.gates().requireReadable(entry);
        KarveJobStatus stored =
                resource.getStatus() == null || resource.getStatus().jobId() == null ? null : resource.getStatus();
        JobSubmission claims = entry.spec.submission();
        if (claims != null && site.jobsNamespace().equals(resource.getMetadata().getNamespace())) {
            var _ = Definition.unpack(claims.environment());
            var request = JobRequest.fromMap(entry.spec.request());
            define(
                    entry,
                    new Job(
                            new JobId(claims.jobId()),
                            JobForms.restored(claims.owner()),
                            request,
                            submitted(resource),
                            false));
            enter(entry, stored);
        } else if (stored != null) {
            var id = new JobId(Objects.requireNonNull(stored.jobId()));
            Owner owner = JobForms.restored(Objects.requireNonNull(stored.owner()));
            entry.ruled = Objects.requireNonNullElse(stored.ruled(), Map.of());
            JobRequest request = Definition.appliedRequest(entry.spec).changed(entry.ruled);
            define(entry, new Job(id, owner, request, submitted(resource), true));
            enter(entry, stored);
        } else {
            JobRequest request = Definition.appliedRequest(entry.spec);
            Policy.requireOrdinaryPriority(request);
            services.api().requireRoom(resource, request);
            services.admission().add(entry, resource, request, job -> admit(entry, job));
        }
    }

    private static Instant submitted(KarveJob resource) {
        return Optional.ofNullable(resource.getStatus())
                .map(KarveJobStatus::submitTime)
                .orElseGet(() -> Instant.parse(resource.getMetadata().getCreationTimestamp()));
    }

    private void define(JobEntry entry, Job job) {
        if (table.find(job.id()).isPresent()) {
            throw new InvalidInputException(
                    "another Job has the id " + job.id() + "; submit the job again with sbatch");
        }
        entry.definition = new Definition(job, entry.slot.ref(), entry.spec);
        services.admission().count(entry);
        entry.tasks = job.request()
                .array()
                .map(spec -> ArrayStatus.submitted(spec, job.request().hold()))
                .orElse(null);
    }

    /** The id is stored before anyone can learn it. */
    private void admit(JobEntry entry, Job job) {
        define(entry, job);

        Runnable stored = turnstile.join(String.valueOf(entry.slot.ref().namespace()), () -> {
            enter(entry, null);
            if (entry.deleted) {
                loop.tell(new Event.JobDeleted(job.id()));
            }
        });
        entry.write(initial(job), loop.machine().partitionOf(job.request()), () -> loop.execute(stored));
        Stream.concat(Definition.scriptOf(entry.spec).warnings().stream(), site.warningsFor(job.request()).stream())
                .limit(5)
                .forEach(warning -> services.events().post(entry.slot.ref(), true, "ScriptWarning", warning));
    }

    private static JobStatus initial(Job job) {
        return JobStatus.submitted(job.request().hold() && job.request().array().isEmpty() ? Hold.USER : Hold.NONE);
    }

    private void enter(JobEntry entry, @Nullable KarveJobStatus stored) {
        Job job = entry.admitted().job();
        JobStatus own = stored == null ? null : JobForms.restored(stored);
        Optional<Sweeps.Owed> owed = services.sweeps().owedTo(entry, own == null ? initial(job) : own);
        JobStatus status = owed.map(Sweeps.Owed::status).orElse(own);
        if (stored != null && stored.tasks() != null) {
            entry.tasks = ArrayForms.restored(stored.tasks());
        }
        Tallies.current().submitted(job);
        table.byId.put(job.id(), entry);
        loop.tell(new Event.JobPut(job, status, entry.tasks));
        if (job.applied()) {
            loop.tell(new Event.JobNamed(job.id(), entry.slot.ref().key()));
        }
        table.place(entry, status == null ? initial(job) : status);
        services.gates().review(entry);
        if (owed.isPresent()) {
            loop.afterDeciding(() -> catchUp(entry, owed.get()));
        } else if (stored == null || status == null) {
            loop.afterDeciding(() -> note(job.id()));
        } else {
            entry.restore(status, Objects.requireNonNullElse(stored.partition(), ""));
        }
        if (status != null && status.phase().isFinal()) {
            entry.settled = Objects.requireNonNullElseGet(status.ended(), Loop::now);
            services.expiry().review(entry);
        }
    }

    private void catchUp(JobEntry entry, Sweeps.Owed owed) {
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

    private void remove(String key) {
        JobEntry entry = table.byKey.remove(key);
        if (entry == null) {
            return;
        }
        entry.deleted = true;
        services.admission().withdraw(entry);
        services.gates().review(entry);
        services.expiry().review(entry);
        if (entry.definition != null) {
            JobId id = entry.definition.job().id();
            table.departed(key, entry.definition.job());
            loop.tell(new Event.JobDeleted(id));
            loop.afterDeciding(() -> forgetIfGone(id));
        }
    }

    private void forgetIfGone(JobId id) {
        if (table.report(id).isEmpty()) {
            table.forget(id);
        }
    }

    private void note(JobId id) {
        JobEntry entry = table.byId.get(id);
        if (entry == null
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
                if (before != null && before.attempt() < write.status().attempt()) {
                    Chronicle.started(entry.admitted(), write.status());
                }
                entry.changed();
                note(id);
            });
        });
        if (entry.tasks == null
                && before != null
                && before.phase() == Phase.PENDING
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
}
