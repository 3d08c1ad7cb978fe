package io.karve.core.cluster;

import io.karve.core.dependencies.Cycles;
import io.karve.core.dependencies.Fate;
import io.karve.core.dependencies.Standing;
import io.karve.core.job.Phase;
import io.karve.core.job.Why;
import io.karve.jobspec.value.Dependency;
import io.karve.jobspec.value.Dependency.Term;
import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.JobId;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Who waits for whom. A job is looked at again only when one that it names has moved on. */
final class Dependents {
    private static final int LONGEST_CYCLE_SHOWN = 8;

    /** For a task's id, its array's head. */
    private final Function<JobId, Optional<JobEntry>> jobs;

    private final Outbox outbox;
    private final Agenda<JobId> agenda;
    private final Namesakes namesakes;

    /** By namespace/name, as are the jobs that wait for a name. */
    private final Map<String, JobEntry> named = new HashMap<>();

    private final Map<String, Set<JobEntry>> byName = new HashMap<>();
    private final Map<JobEntry, Set<JobEntry>> byParent = new HashMap<>();
    private final Set<JobEntry> rewired = new LinkedHashSet<>();
    private Map<JobEntry, JobEntry> inCycles = Map.of();

    Dependents(Function<JobId, Optional<JobEntry>> jobs, Outbox outbox, Agenda<JobId> agenda) {
        this.jobs = jobs;
        this.outbox = outbox;
        this.agenda = agenda;
        namesakes = new Namesakes(
                id -> jobs.apply(id).filter(entry -> entry.parents != null).ifPresent(this::wake));
    }

    /** The name passes to this job, also for those that have waited for an earlier one. */
    void name(JobEntry entry, String resource) {
        entry.resource = resource;
        named.put(resource, entry);
        enter(entry);
        for (JobEntry child : byName.getOrDefault(resource, Set.of())) {
            bind(child, entry.resourceName(), entry);
            wake(child);
        }
    }

    void recall(Event.JobRecalled recalled) {
        jobs.apply(recalled.asker()).ifPresent(child -> {
            if (child.parents != null) {
                child.parents.recalled.put(recalled.job(), recalled);
                wake(child);
            }
        });
    }

    /** Some of this array's tasks have started or ended. */
    void tasksMoved(JobEntry head) {
        wake(head);
        byParent.getOrDefault(head, Set.of()).forEach(this::wake);
    }

    /** Before any job is judged, so that no singleton starts beside a namesake that is yet to be seen. */
    void enter(JobEntry entry) {
        namesakes.review(entry);
    }

    /** Tells those that wait for the job what has become of it, and gives what it waits for itself. */
    Optional<Why> review(JobEntry entry, Instant now) {
        announce(entry, now);
        Dependency wanted =
                entry.status.phase() == Phase.PENDING ? entry.job.request().dependency() : Dependency.NONE;
        if (entry.parents != null && !entry.parents.dependency.equals(wanted)) {
            leave(entry, entry.parents);
        }
        if (wanted.isNone()) {
            return Optional.empty();
        }
        Parents parents = entry.parents != null ? entry.parents : join(entry, wanted);
        Standing standing = parents.judge(() -> namesakes.aheadOf(entry), now);
        // With one way out closed, the others may be a cycle.
        if (wanted.any() && !standing.failed().isEmpty() && !inCycles.containsKey(entry)) {
            rewired.add(entry);
        }
        if (entry.array != null) {
            entry.array.unmatched = parents.unmatched(entry.array.indices);
        }
        standing.changesAt().ifPresent(time -> agenda.addAt(time, entry.id()));
        return inCycles.containsKey(entry) && !standing.isMet()
                ? Optional.of(Standing.never("it leads into a cycle, " + cycleFrom(entry)))
                : standing.why();
    }

    /** A run's end counts before it is stored, as it does for the cores: the nodes keep it until then. */
    private void announce(JobEntry entry, Instant now) {
        Fate before = entry.fate;
        if (entry.array != null && entry.isHead() && entry.status.phase() == Phase.PENDING) {
            // As in Slurm, an array has started when all of its tasks have.
            Instant since = Objects.requireNonNullElse(before.since(), now);
            entry.fate = entry.array.haveAllStarted() ? new Fate(Fate.Stage.STARTED, since) : Fate.WAITING;
        } else if (entry.isIdle() || (entry.closing && entry.run != null)) {
            entry.fate = Fate.of(Objects.requireNonNullElse(entry.afterRecord, entry.status));
        }
        if (!entry.fate.equals(before)) {
            byParent.getOrDefault(entry, Set.of()).forEach(this::wake);
        }
        namesakes.review(entry);
        if (entry.deleted || (entry.array != null && entry.array.deleted)) {
            named.remove(entry.resource, entry);
        }
    }

    private Parents join(JobEntry child, Dependency dependency) {
        var parents = new Parents(child, dependency);
        child.parents = parents;
        for (Term term : dependency.terms()) {
            if (term.isByName()) {
                byName.computeIfAbsent(child.sibling(term.job()), _ -> new LinkedHashSet<>())
                        .add(child);
            }
            if (term.kind() != Dependency.Kind.SINGLETON) {
                find(child, term)
                        .ifPresentOrElse(
                                parent -> bind(child, term.job(), parent),
                                () -> outbox.add(new Effect.RecallJob(child.id(), term)));
            }
        }
        return parents;
    }

    private Optional<JobEntry> find(JobEntry child, Term term) {
        return term.id()
                .flatMap(jobs)
                .or(() -> Optional.ofNullable(named.get(child.sibling(term.job())))
                        .filter(_ -> term.isByName()));
    }

    private void bind(JobEntry child, String written, JobEntry parent) {
        JobEntry earlier = Objects.requireNonNull(child.parents).known.put(written, parent);
        if (earlier != null) {
            drop(byParent, earlier, child);
        }
        byParent.computeIfAbsent(parent, _ -> new LinkedHashSet<>()).add(child);
        rewired.add(child);
    }

    private void leave(JobEntry child, Parents parents) {
        child.parents = null;
        if (child.array != null) {
            child.array.unmatched = IndexSet.EMPTY;
        }
        parents.known.values().forEach(parent -> drop(byParent, parent, child));
        parents.dependency.terms().forEach(term -> drop(byName, child.sibling(term.job()), child));
        if (inCycles.containsKey(child)) {
            rewired.add(child);
        }
    }

    private static <K> void drop(Map<K, Set<JobEntry>> index, K key, JobEntry child) {
        index.computeIfPresent(key, (_, children) -> children.remove(child) && children.isEmpty() ? null : children);
    }

    private void wake(JobEntry entry) {
        agenda.add(entry.id());
    }

    /** Once the jobs of a batch are judged. A job that nobody waits for closes no cycle, so a growing chain costs nothing. */
    void findCycles() {
        if (rewired.isEmpty()) {
            return;
        }
        Map<JobEntry, JobEntry> before = inCycles;
        inCycles = Cycles.among(
                Stream.concat(rewired.stream().filter(byParent::containsKey), before.keySet().stream())
                        .toList(),
                Dependents::needs);
        // One by one, since clear() costs the size of the largest batch ever.
        List.copyOf(rewired).forEach(rewired::remove);
        if (!inCycles.equals(before)) {
            Stream.concat(before.keySet().stream(), inCycles.keySet().stream()).forEach(this::wake);
        }
    }

    boolean wouldCloseCycle(JobEntry entry, Dependency dependency, Instant now) {
        var trial = new Parents(entry, dependency);
        dependency.terms().forEach(term -> find(entry, term).ifPresent(parent -> trial.known.put(term.job(), parent)));
        var _ = trial.judge(() -> Fate.WAITING, now);
        return Cycles.among(List.of(entry), job -> job.equals(entry) ? trial.needs() : needs(job))
                .containsKey(entry);
    }

    private static Cycles.Needs<JobEntry> needs(JobEntry entry) {
        return entry.parents == null ? new Cycles.Needs<>(Set.of(), false) : entry.parents.needs();
    }

    private String cycleFrom(JobEntry entry) {
        var path = new ArrayList<JobEntry>();
        JobEntry next = entry;
        while (!path.contains(next) && path.size() < LONGEST_CYCLE_SHOWN) {
            path.add(next);
            next = Objects.requireNonNull(inCycles.get(next));
        }
        String rest = path.contains(next) ? "" : " and so on";
        return Stream.concat(path.stream(), Stream.of(next))
                .map(job -> job.resource.isEmpty() ? job.id().toString() : job.resourceName())
                .collect(Collectors.joining(" after ", "", rest));
    }
}
