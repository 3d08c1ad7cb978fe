package io.karve.operator.jobs;

import io.karve.core.cluster.Event;
import io.karve.core.job.JobStatus;
import io.karve.core.job.Reason;
import io.karve.core.job.Why;
import io.karve.crds.job.EnvSource;
import io.karve.jobspec.value.Environment;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.operator.loop.Loop;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Keeps a job from starting while its spec suspends it or its envFrom cannot be read. Only the loop calls this. */
public final class Gates implements AutoCloseable {
    /** A watch would need the right to list every Secret. */
    private static final Duration READ_AGAIN = Duration.ofSeconds(5);

    private static final Why SUSPENDED =
            new Why(Reason.JOB_SUSPENDED, "It is suspended. Set its spec.suspend to false to let it start.");

    private record Wanted(String namespace, List<EnvSource> sources) {}

    private final Loop loop;
    private final EnvSources sources;
    private final ExecutorService reads = Executors.newSingleThreadExecutor(
            Thread.ofVirtual().name("env-from").factory());

    /** The jobs with an envFrom that have not ended. */
    private final Set<JobEntry> importers = new LinkedHashSet<>();

    private final Set<JobEntry> due = new LinkedHashSet<>();
    private boolean reading;

    /** What keeps every job from starting. */
    @Nullable
    Why common;

    public Gates(Loop loop, EnvSources sources) {
        this.loop = loop;
        this.sources = sources;
    }

    void requireReadable(JobEntry entry) {
        String namespace = Objects.requireNonNull(entry.slot.ref().namespace());
        if (entry.spec.envFrom() != null && sources.isClosed(namespace)) {
            throw new InvalidInputException(
                    "envFrom cannot be used in " + namespace + ", which is Karve's own; use a tenant's namespace");
        }
    }

    /** Blocks, since the first orders that go to the nodes need the variables. */
    void restored() {
        take(entry -> !entry.nodes.isEmpty())
                .forEach((wanted, entries) -> read(wanted, entries).run());
        readAgainLater();
    }

    /** After any change to the job's spec or status. */
    void review(JobEntry entry) {
        JobStatus status = entry.decided;
        if (status == null) {
            return;
        }
        if (entry.deleted || status.phase().isFinal()) {
            importers.remove(entry);
            due.remove(entry);
            entry.imported = null;
            entry.importProblem = null;
        } else if (entry.spec.envFrom() != null && importers.add(entry)) {
            due.add(entry);
            loop.execute(this::readDue);
        }
        Why gate = common == null || status.phase().isFinal() ? gateOf(entry) : common;
        if (!Objects.equals(gate, entry.gate)) {
            entry.gate = gate;
            loop.tell(new Event.JobGated(entry.admitted().job().id(), gate));
        }
    }

    private static @Nullable Why gateOf(JobEntry entry) {
        if (entry.isSuspended()) {
            return SUSPENDED;
        }
        if (entry.importProblem != null) {
            return new Why(Reason.ENVIRONMENT_MISSING, entry.importProblem);
        }
        return entry.spec.envFrom() != null && entry.imported == null ? Why.NONE : null;
    }

    /** So a waiting job starts with values that are seconds old, and not with those of its first day. */
    private void readAgainLater() {
        var _ = loop.after(READ_AGAIN, () -> {
            importers.stream().filter(entry -> entry.nodes.isEmpty()).forEach(due::add);
            readDue();
            readAgainLater();
        });
    }

    private void readDue() {
        if (reading || due.isEmpty() || reads.isShutdown()) {
            return;
        }
        reading = true;
        Map<Wanted, List<JobEntry>> round = take(_ -> true);
        reads.execute(() -> {
            try {
                round.forEach((wanted, entries) -> loop.execute(read(wanted, entries)));
            } finally {
                loop.execute(() -> {
                    reading = false;
                    readDue();
                });
            }
        });
    }

    private Map<Wanted, List<JobEntry>> take(Predicate<JobEntry> which) {
        Map<Wanted, List<JobEntry>> round = due.stream()
                .filter(which)
                .collect(Collectors.groupingBy(
                        entry -> new Wanted(
                                Objects.requireNonNull(entry.slot.ref().namespace()),
                                Objects.requireNonNull(entry.spec.envFrom())),
                        LinkedHashMap::new,
                        Collectors.toList()));
        due.removeIf(which);
        return round;
    }

    /** Blocks, and gives what the loop is to do with the result. */
    private Runnable read(Wanted wanted, List<JobEntry> entries) {
        try {
            Environment variables = sources.read(wanted.namespace(), wanted.sources());
            return () -> settle(entries, variables, null);
        } catch (InvalidInputException e) {
            return () -> settle(entries, null, e.getMessage());
        }
    }

    /** The last values are kept through a failure, since the job may have been placed meanwhile. */
    private void settle(List<JobEntry> entries, @Nullable Environment variables, @Nullable String problem) {
        for (JobEntry entry : entries) {
            if (importers.contains(entry)) {
                entry.imported = variables == null ? entry.imported : variables;
                entry.importProblem = problem;
                review(entry);
            }
        }
    }

    @Override
    public void close() {
        reads.shutdownNow();
    }
}
