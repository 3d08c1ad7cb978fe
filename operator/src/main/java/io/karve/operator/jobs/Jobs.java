package io.karve.operator.jobs;

import io.karve.core.array.ArrayStatus;
import io.karve.core.cluster.Event;
import io.karve.core.job.Hold;
import io.karve.core.job.Job;
import io.karve.core.job.JobStatus;
import io.karve.core.job.Owner;
import io.karve.core.job.Why;
import io.karve.crds.job.JobSubmission;
import io.karve.crds.job.KarveJob;
import io.karve.crds.job.KarveJobStatus;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.JobId;
import io.karve.operator.loop.Feed;
import io.karve.operator.loop.Loop;
import io.karve.operator.meters.Tallies;
import io.karve.operator.site.Site;
import io.karve.operator.store.Counters;
import io.karve.operator.store.Events;
import io.karve.operator.store.Flaws;
import io.karve.operator.store.Ref;
import io.karve.operator.store.ResourceApi;
import io.karve.operator.store.StatusWriter;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives the machine each Job that comes or goes. Only the loop calls this. */
public final class Jobs {
    /** What a job passes through besides the machine. */
    public record Services(
            ResourceApi api,
            StatusWriter writer,
            Events events,
            Admission admission,
            Ledger ledger,
            Expiry expiry,
            ScheduledRuns runs,
            Gates gates,
            Sweeps sweeps) {}

    private final Loop loop;
    private final Site site;
    private final Services services;
    private final JobTable table;
    private final Feed<KarveJob> feed;
    private final Turnstile turnstile = new Turnstile();
    private final Map<Owner, Owner> owners = new HashMap<>();
    private final JobWrites writes;

    public Jobs(Loop loop, Site site, JobTable table, Services services) {
        this.loop = loop;
        this.site = site;
        this.table = table;
        this.services = services;
        writes = new JobWrites(loop, table, services);
        feed = new Feed<>(loop, this::put, this::remove);
    }

    public Feed<KarveJob> feed() {
        return feed;
    }

    public JobWrites writes() {
        return writes;
    }

    public void restored(Counters counters) {

        table.byId.forEach(
                (id, entry) -> counters.skipPast(id, entry.admitted().job().request()));
        counters.flush();
        services.gates().restored();
        services.sweeps().restored();
    }

    /** Closes the open records of the jobs that have no Job, and of these. */
    public void closeRecords(Set<JobId> others) {
        var open = new HashSet<>(table.byId.keySet());
        open.removeAll(others);
        services.ledger().closeAllBut(open);
    }

    /** Keeps every job from starting, or with null lets them. */
    public void gateAll(@Nullable Why why) {
        services.gates().common = why;
        table.byId.values().forEach(services.gates()::review);
    }

    private void put(KarveJob resource) {
        String key = Ref.of(resource).key();
        JobEntry known = table.byKey.get(key);
        if (resource.isMarkedForDeletion()) {
            remove(key);
        } else if (known != null) {
            if (resource.specFlaw().isEmpty()) {
                known.update(resource);
            }
            services.gates().review(known);
            services.expiry().review(known);
        } else {
            Runnable deleted = feed.onDeletion(resource);
            var entry = new JobEntry(
                    resource, services.writer().slot(resource, () -> loop.execute(deleted)), services.events());
            entry.bytes = services.api().bytesOf(resource);
            table.byKey.put(key, entry);
            entry.tick = Tick.of(resource, site.jobsNamespace()).orElse(null);
            services.runs().note(entry);
            try {
                take(entry, resource);
            } catch (RuntimeException e) {
                // A stricter version must not rewrite what became of a job.
                if (resource.getStatus() == null || resource.getStatus().endTime() == null) {
                    entry.refuse(new Refusal(Refusal.INVALID_SPEC, Flaws.problemOf(e)));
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
        // With a part of its status missing, it might run again.
        resource.flaw().ifPresent(flaw -> {
            throw new InvalidInputException(flaw);
        });
        services.gates().requireReadable(entry);
        KarveJobStatus stored =
                resource.getStatus() == null || resource.getStatus().jobId() == null ? null : resource.getStatus();
        JobSubmission claims = entry.spec.submission();
        if (claims != null && site.jobsNamespace().equals(resource.getMetadata().getNamespace())) {
            var _ = Definition.unpack(claims.environment());
            var request = Definition.requestOf(entry.spec);
            define(
                    entry,
                    new Job(
                            new JobId(claims.jobId()),
                            shared(JobForms.restored(claims.owner())),
                            request,
                            submitted(resource),
                            false));
            enter(entry, stored);
        } else if (stored != null) {
            var id = new JobId(Objects.requireNonNull(stored.jobId()));
            Owner owner = shared(JobForms.restored(Objects.requireNonNull(stored.owner())));
            entry.ruled = Objects.requireNonNullElse(stored.ruled(), Map.of());
            JobRequest request = Definition.appliedRequest(entry.spec).changed(entry.ruled);
            define(entry, new Job(id, owner, request, submitted(resource), true));
            enter(entry, stored);
        } else {
            JobRequest request = Definition.acceptedRequest(entry.spec);
            services.api().requireRoom(resource, request);
            services.runs()
                    .admitInTurn(
                            entry, () -> services.admission().add(entry, resource, request, job -> admit(entry, job)));
        }
    }

    /** A listing looks at each job's owner several times, and a copy for each job would always be a cache miss. */
    private Owner shared(Owner owner) {
        return owners.computeIfAbsent(owner, Function.identity());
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
        entry.name = entry.definition.name();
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
            loop.afterDeciding(() -> writes.catchUp(entry, owed.get()));
        } else if (stored == null || status == null) {
            loop.afterDeciding(() -> writes.note(job.id()));
        } else {
            entry.restore(status, Objects.requireNonNullElse(stored.partition(), ""));
        }
        if (status != null && status.phase().isFinal()) {
            entry.settled = Objects.requireNonNullElseGet(status.ended(), Loop::now);
            services.expiry().review(entry);
        }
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
            loop.afterDeciding(() -> writes.forgetIfGone(id));
        }
    }
}
