package io.karve.operator.jobs;

import io.karve.core.array.Counts;
import io.karve.core.backfill.Estimate;
import io.karve.core.job.Attempt;
import io.karve.core.job.Hold;
import io.karve.core.job.Job;
import io.karve.core.job.JobReport;
import io.karve.core.job.JobStatus;
import io.karve.core.job.Owner;
import io.karve.core.job.Phase;
import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.JobName;
import io.karve.operator.loop.Loop;
import io.karve.protocol.gateway.ArrayViews;
import io.karve.protocol.gateway.BriefJobs;
import io.karve.protocol.gateway.JobView;
import io.karve.protocol.link.CallException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The Jobs that the loop holds, and the questions that can be asked of them there. */
public final class JobTable {
    /**
     * A job as one who waits for it sees it.
     *
     * @param settled whether its end is in accounting and in its status
     * @param nextChange completes when something new is stored of it
     */
    public record Watched(JobView view, boolean settled, CompletableFuture<Boolean> nextChange) {
        public void awaitChange(Duration longest) {
            try {
                nextChange.get(longest.toNanos(), TimeUnit.NANOSECONDS);
            } catch (TimeoutException | ExecutionException _) {
                // The caller looks at the job again either way.
            } catch (InterruptedException e) {
                throw new CallException(CallException.Kind.UNAVAILABLE, "the operator is stopping");
            }
        }
    }

    /** More than can end while one sbatch repeats its call. */
    private static final int REMEMBERED_DEPARTURES = 20_000;

    private final Loop loop;
    private final SequencedMap<String, JobId> departed = new LinkedHashMap<>();

    /** By namespace/name. */
    final Map<String, JobEntry> byKey = new HashMap<>();
    /** Those that the machine knows. A deleted Job stays here until its nodes are clear of it. */
    final NavigableMap<JobId, JobEntry> byId = new TreeMap<>();

    private final Map<String, Set<JobEntry>> byNode = new HashMap<>();
    private Consumer<String> emptied = _ -> {};

    public JobTable(Loop loop) {
        this.loop = loop;
    }

    /** A task's is that of its array. */
    JobEntry entry(JobId id) {
        return find(id).orElseThrow();
    }

    Optional<JobEntry> find(JobId id) {
        return Optional.ofNullable(byId.floorEntry(id))
                .filter(below -> below.getKey().equals(id)
                        || below.getValue().admitted().indexOf(id).isPresent())
                .map(Map.Entry::getValue);
    }

    public Optional<JobId> taskId(JobId array, int index) {
        Definition whole = entry(array).admitted();
        return Optional.ofNullable(whole.firstTask())
                .map(first -> first.sibling(index).id())
                .filter(id -> whole.indexOf(id).isPresent());
    }

    /** The id of a task as its array's and its index, and any other as it is. */
    public JobName nameOf(JobId id) {
        return definition(id)
                .flatMap(definition -> definition.job().request().arrayTask())
                .map(task -> new JobName(task.array(), IndexSet.of(task.index())))
                .orElse(new JobName(id, null));
    }

    /** The listener gets the name of each node that has lost its last job. */
    public void onNodeEmptied(Consumer<String> listener) {
        emptied = listener;
    }

    void place(JobEntry entry, JobStatus status) {
        entry.decided = status;
        Collection<JobStatus> runs =
                entry.tasks == null ? List.of(status) : entry.tasks.active().values();
        place(
                entry,
                runs.stream()
                        .filter(run -> !run.phase().isFinal())
                        .flatMap(run -> Stream.ofNullable(run.start()))
                        .flatMap(start -> start.allocation().nodes().stream())
                        .distinct()
                        .toList());
    }

    private void place(JobEntry entry, List<String> nodes) {
        List<String> before = entry.nodes;
        entry.nodes = nodes;
        before.forEach(node -> jobsOn(node).remove(entry));
        nodes.forEach(node -> jobsOn(node).add(entry));
        before.stream().filter(node -> !isBusy(node)).forEach(emptied);
    }

    private Set<JobEntry> jobsOn(String node) {
        return byNode.computeIfAbsent(node, _ -> new HashSet<>());
    }

    public boolean isBusy(String node) {
        return !jobsOn(node).isEmpty();
    }

    void forget(JobId id) {
        JobEntry entry = byId.remove(id);
        if (entry != null) {
            place(entry, List.of());
            entry.changed();
        }
    }

    public Optional<JobReport> report(JobId id) {
        return loop.machine().job(id, Loop.now());
    }

    public Optional<Definition> definition(JobId id) {
        return find(id).map(JobEntry::admitted)
                .map(whole -> whole.job().id().equals(id)
                        ? whole
                        : whole.task(whole.indexOf(id).orElseThrow()));
    }

    void departed(String key, Job job) {
        if (!job.applied()) {
            departed.put(key, job.id());
        }
        if (departed.size() > REMEMBERED_DEPARTURES) {
            departed.pollFirstEntry();
        }
    }

    /** Of a command's Job, also if it was deleted of late. */
    public Optional<JobId> idOf(String namespace, String name) {
        String key = namespace + "/" + name;
        return Optional.ofNullable(byKey.get(key))
                .map(entry -> entry.definition)
                .map(definition -> definition.job().id())
                .or(() -> Optional.ofNullable(departed.get(key)));
    }

    public Optional<Watched> watch(JobId id) {
        return report(id).map(report -> {
            JobEntry entry = entry(id);
            boolean settled = byId.containsKey(id)
                    ? entry.settled != null
                    : report.status().phase().isFinal();
            return new Watched(Views.of(entry.admitted().of(report.job()), report, null), settled, entry.nextChange());
        });
    }

    public JobView view(JobReport report) {
        return Views.of(entry(report.job().id()).admitted().of(report.job()), report, null);
    }

    /** The job's latest placement. */
    public Attempt attempt(JobId id) {
        return new Attempt(
                id, report(id).map(report -> report.status().attempt()).orElse(0));
    }

    /** In order, from the last that is not above this one, which may be an array that reaches beyond it. */
    public Stream<JobId> idsFrom(@Nullable JobId id) {
        JobId first = id == null ? null : Objects.requireNonNullElse(byId.floorKey(id), id);
        // A sub-map's own stream would count its keys first.
        return first == null
                ? byId.keySet().stream()
                : Stream.iterate(byId.ceilingKey(first), Objects::nonNull, byId::higherKey);
    }

    /** By id, with each array as one; all jobs if no id is given. */
    public List<JobView> views(List<JobId> ids, Map<JobId, Estimate> estimates) {
        Instant now = Loop.now();

        Stream<JobReport> reports = ids.isEmpty()
                ? loop.machine().jobs(now).stream()
                : ids.stream().distinct().sorted().flatMap(id -> report(id).stream());
        return reports.map(report -> Views.of(
                        entry(report.job().id()).admitted().of(report.job()),
                        report,
                        estimates.get(report.job().id())))
                .toList();
    }

    /** Those that have a brief form, and the ids of the others. */
    public record Briefly(List<BriefJobs.Row> rows, List<JobId> others) {}

    /** Of all jobs that are in one of these phases, or in any if none is given. */
    public Briefly briefly(List<Phase> phases) {
        boolean onlyLive = !phases.isEmpty() && phases.stream().noneMatch(Phase::isFinal);
        Instant now = Loop.now();
        var found = new Briefly(new ArrayList<>(), new ArrayList<>());
        byId.forEach((id, entry) -> {
            if (onlyLive && entry.settled != null) {
                return;
            }
            BriefJobs.Row row = entry.decided == null || entry.decided.phase() != Phase.PENDING
                    ? null
                    : loop.machine()
                            .job(id, now)
                            .map(report -> Views.brief(entry, report))
                            .orElse(null);
            if (row == null) {
                found.others().add(id);
            } else {
                found.rows().add(row);
            }
        });
        return found;
    }

    /** The lines that an array has in a list, for these of its tasks. */
    public List<JobView> folds(JobId array, @Nullable IndexSet tasks, Map<JobId, Estimate> estimates) {
        Definition whole =
                entry(array).admitted().of(report(array).orElseThrow().job());
        IndexSet named =
                tasks == null ? whole.job().request().array().orElseThrow().indices() : tasks;
        return loop.machine().folds(array, named, Loop.now()).stream()
                .map(fold -> {
                    Job first = fold.first().job();
                    // Many tasks have no one file, so the names are the array's.
                    JobView view = Views.of(
                            fold.tasks() == null ? whole.of(first) : whole, fold.first(), estimates.get(first.id()));
                    return fold.tasks() == null
                            ? view
                            : ArrayViews.folded(
                                    view, first.request().arrayTask().orElseThrow(), fold.tasks());
                })
                .toList();
    }

    /** A job that has not ended. It is eligible unless it is held, suspended, put off by its own wish or lacks its environment. */
    public record Live(Job job, JobStatus status, boolean eligible) {}

    /** Asks the machine for no report, so that it stays cheap with a long queue. */
    public Stream<Live> live() {
        return byId.values().stream()
                .flatMap(entry -> Stream.ofNullable(entry.decided)
                        .filter(status -> !status.phase().isFinal())
                        .map(status -> new Live(
                                entry.admitted().job(),
                                status,
                                entry.gate == null
                                        && !loop.machine()
                                                .isDeferred(
                                                        entry.admitted().job().id())
                                        && status.phase() == Phase.PENDING
                                        && status.hold() == Hold.NONE)));
    }

    /** Those that wait and those that hold nodes, with each task of an array as one. */
    public Counts countTasks() {
        int waiting = 0;
        int running = 0;
        for (JobEntry entry : byId.values()) {
            JobStatus status = entry.decided;
            if (entry.tasks != null) {
                Counts tasks = entry.tasks.counts(0);
                waiting += tasks.waiting();
                running += tasks.running();
            } else if (status != null && !status.phase().isFinal()) {
                waiting += status.start() == null ? 1 : 0;
                running += status.start() == null ? 0 : 1;
            }
        }
        return new Counts(waiting, running, 0, 0, 0);
    }

    public List<Owner> ownersOn(String node) {
        return jobsOn(node).stream()
                .map(entry -> entry.admitted().job().owner())
                .toList();
    }
}
