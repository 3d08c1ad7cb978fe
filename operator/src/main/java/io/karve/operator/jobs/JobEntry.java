package io.karve.operator.jobs;

import io.karve.core.array.ArrayStatus;
import io.karve.core.job.JobStatus;
import io.karve.core.job.Phase;
import io.karve.core.job.Why;
import io.karve.crds.job.JobSpec;
import io.karve.crds.job.JobTasks;
import io.karve.crds.job.KarveJob;
import io.karve.crds.job.KarveJobStatus;
import io.karve.jobspec.value.Environment;
import io.karve.operator.store.Conditions;
import io.karve.operator.store.Events;
import io.karve.operator.store.StatusWriter;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One Job resource. Only the loop touches it. */
final class JobEntry {
    final StatusWriter.Slot slot;
    private final Events events;
    JobSpec spec;
    private long generation;
    /** As last written, or about to be. */
    private @Nullable KarveJobStatus published;

    private @Nullable Function<JobForms.Observed, KarveJobStatus> status;

    /** Absent until the job is admitted. */
    @Nullable
    Definition definition;
    /** What the submit rules changed of an applied Job's request. */
    Map<String, String> ruled = Map.of();

    /** Present if it was made on a schedule. */
    @Nullable
    Tick tick;
    /** Runs when it is refused, and when the reason for that changes. */
    Runnable onRefusal = () -> {};
    /** Whether its CronJob keeps it no longer. */
    boolean surplus;
    /** When its end was stored; absent again after a requeue. */
    @Nullable
    Instant settled;

    @Nullable
    Future<?> expiry;

    /** The latest that was decided; absent until the machine knows the job. */
    @Nullable
    JobStatus decided;

    /** What the machine was last told keeps it from starting. */
    @Nullable
    Why gate;

    /** Its envFrom's variables as last read; absent before that, and after its end. */
    @Nullable
    Environment imported;

    /** Why they could not be read at the last try. */
    @Nullable
    String importProblem;

    /** Those that its latest status gives it. */
    List<String> nodes = List.of();

    /** The latest that was decided of an array's tasks. */
    @Nullable
    ArrayStatus tasks;

    /** When accounting was last told that it has not ended. */
    Instant noted = Instant.EPOCH;

    /** Of its spec, labels and annotations, when it was first seen. */
    int bytes;

    /** The number of the last sweep that changed it, or 0. */
    long sweep;

    Dispatcher.@Nullable PackedCrew crew;

    /** As it was submitted. A long listing would spend a third of its time finding it in each request. */
    String name = "";

    boolean deleted;
    /** Whether the record of its end is on its way, which no note of its earlier state may replace. */
    boolean closing;

    private CompletableFuture<Boolean> nextChange = new CompletableFuture<>();

    JobEntry(KarveJob resource, StatusWriter.Slot slot, Events events) {
        this.slot = slot;
        this.events = events;
        spec = resource.getSpec();
        generation = resource.getMetadata().getGeneration();
        published = resource.getStatus();
        sweep = published == null || published.sweep() == null ? 0 : published.sweep();
    }

    Definition admitted() {
        return Objects.requireNonNull(definition);
    }

    boolean hasCompleted() {
        return published != null && Phase.COMPLETED.resourceName().equals(published.phase());
    }

    boolean isSuspended() {
        return Boolean.TRUE.equals(spec.suspend());
    }

    /** Only the time to live and the suspension can change. */
    void update(KarveJob resource) {
        spec = resource.getSpec();
        generation = resource.getMetadata().getGeneration();
        observe();
        slot.putBack(published, resource.getStatus());
    }

    /** Takes over a stored status, without a write unless the spec has changed since. */
    void restore(JobStatus stored, String partition) {
        status = statusOf(stored, partition);
        observe();
    }

    private void observe() {
        if (status != null && published != null && published.observedGeneration() != generation) {
            store(status, () -> {});
        }
    }

    void write(JobStatus changed, String partition, Runnable stored) {
        store(statusOf(changed, partition), stored);
    }

    /** For a status that nothing waits for. */
    void writeLater(JobStatus changed, String partition, Runnable stored) {
        store(statusOf(changed, partition), stored, slot::writeLater);
    }

    void refuse(Refusal refusal) {
        status = observed -> JobForms.refused(refusal, observed);
        if (!present(status).equals(published)) {
            store(status, () -> {});
            onRefusal.run();
        }
    }

    /** Why it waits to be admitted, if it was turned away. A wait for the first agent passes by itself. */
    @Nullable
    String refusal() {
        return definition == null
                        && settled == null
                        && published != null
                        && !Refusal.NO_AGENT.equals(published.reason())
                ? published.message()
                : null;
    }

    private Function<JobForms.Observed, KarveJobStatus> statusOf(JobStatus of, String partition) {
        var job = admitted().job();
        JobTasks form = tasks == null ? null : ArrayForms.stored(job, tasks);
        if (form != null) {
            slot.weigh(ArrayForms.bytesOf(spec, form), form.running());
        }
        return observed -> JobForms.stored(job, of, partition, form, observed);
    }

    private KarveJobStatus present(Function<JobForms.Observed, KarveJobStatus> source) {
        return source.apply(new JobForms.Observed(
                generation,
                ruled,
                sweep,
                isSuspended(),
                new Conditions(published == null ? null : published.conditions())));
    }

    private void store(Function<JobForms.Observed, KarveJobStatus> source, Runnable stored) {
        store(source, stored, slot::write);
    }

    private void store(
            Function<JobForms.Observed, KarveJobStatus> source, Runnable stored, BiConsumer<Object, Runnable> write) {
        status = source;
        KarveJobStatus before = published;
        KarveJobStatus after = present(source);
        published = after;
        boolean applied = definition == null || definition.job().applied();
        write.accept(after, () -> {
            stored.run();
            if (applied) {
                StateChange.between(before, after)
                        .ifPresent(
                                change -> events.post(slot.ref(), change.warning(), change.reason(), change.message()));
            }
        });
    }

    /** Completes when the job's next change is stored. */
    CompletableFuture<Boolean> nextChange() {
        return nextChange;
    }

    void changed() {
        nextChange.complete(true);
        nextChange = new CompletableFuture<>();
    }
}
