package io.karve.core.cluster;

import io.karve.core.dependencies.Cycles;
import io.karve.core.dependencies.Fate;
import io.karve.core.dependencies.Standing;
import io.karve.jobspec.value.Dependency;
import io.karve.jobspec.value.Dependency.Term;
import io.karve.jobspec.value.IndexSet;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One waiting job's dependency, with what is known of each job that it names. */
final class Parents {
    /** Of a waiting array's indices, those whose counterpart has succeeded, and those whose counterpart has not and has ended. */
    private record Matches(IndexSet met, IndexSet hopeless) {}

    final Dependency dependency;

    /** By id or name, as written. An entry stays here, with its last fate, after its resource is gone. */
    final Map<String, JobEntry> known = new LinkedHashMap<>();

    /** What accounting has said of the others. */
    final Map<String, Event.JobRecalled> recalled = new HashMap<>();

    /** A start is not taken back by a requeue, or a job could preempt the one that it follows without end. */
    private final Map<Term, JobEntry> seenToStart = new HashMap<>();

    private final JobEntry child;
    private @Nullable Standing standing;

    Parents(JobEntry child, Dependency dependency) {
        this.child = child;
        this.dependency = dependency;
    }

    Standing judge(Supplier<Fate> namesakes, Instant now) {
        standing = Standing.of(
                dependency, term -> term.kind() == Dependency.Kind.SINGLETON ? namesakes.get() : fateFor(term), now);
        for (Term term : dependency.terms()) {
            JobEntry parent = known.get(term.job());
            if (term.kind() == Dependency.Kind.AFTER && parent != null && standing.meets(term)) {
                seenToStart.put(term, parent);
            }
        }
        return standing;
    }

    /** Task for task, a term is met while some waiting task may start, and hopeless once none ever can. */
    private Fate fateFor(Term term) {
        JobEntry started = seenToStart.get(term);
        if (started != null && started.equals(known.get(term.job()))) {
            return new Fate(Fate.Stage.STARTED, Instant.EPOCH);
        }
        Fate whole = fateOf(term);
        ArrayEntry own = child.array;
        if (own == null || !isTaskForTask(term) || whole.stage() == Fate.Stage.MISSING) {
            return whole;
        }
        IndexSet waiting = own.tally.pending();
        Matches matches = matches(term, own.indices);
        if (waiting.intersects(matches.hopeless())
                && waiting.minus(lostWith(term, own.indices)).isEmpty()) {
            return new Fate(Fate.Stage.FAILED, null);
        }
        return waiting.isEmpty() || waiting.intersects(matches.met())
                ? new Fate(Fate.Stage.SUCCEEDED, null)
                : Fate.WAITING;
    }

    /** The indices that can never meet this term, or another that must be met with it. */
    private IndexSet lostWith(Term term, IndexSet own) {
        return (dependency.any() ? Stream.of(term) : dependency.terms().stream().filter(this::isTaskForTask))
                .map(each -> matches(each, own).hopeless())
                .reduce(IndexSet.EMPTY, IndexSet::or);
    }

    private Fate fateOf(Term term) {
        JobEntry parent = known.get(term.job());
        if (parent == null) {
            Event.JobRecalled record = recalled.get(term.job());
            if (record == null || term.task().isEmpty() || record.failedTasks().isEmpty()) {
                return record == null ? Fate.WAITING : record.fate();
            }
            return new Fate(
                    record.failedTasks().contains(term.task().getAsInt()) ? Fate.Stage.FAILED : Fate.Stage.SUCCEEDED,
                    record.fate().since());
        }
        ArrayEntry array = parent.array;
        OptionalInt index = indexIn(parent, term);
        if (index.isEmpty()) {
            return parent.fate;
        }
        if (array == null || !array.indices.contains(index.getAsInt())) {
            return Fate.MISSING;
        }
        Fate task = array.starting.contains(index.getAsInt())
                ? Fate.WAITING
                : Fate.of(array.tally.statusOf(index.getAsInt()));
        // The tally keeps no times of a task that has ended.
        return task.hasEnded() ? new Fate(task.stage(), parent.job.submitted()) : task;
    }

    /** A task is named by its index, or by its own id. */
    private static OptionalInt indexIn(JobEntry parent, Term term) {
        ArrayEntry array = parent.array;
        return array == null || term.task().isPresent()
                ? term.task()
                : term.id().map(array::indexOf).orElse(OptionalInt.empty());
    }

    private boolean isTaskForTask(Term term) {
        JobEntry parent = known.get(term.job());
        return term.kind() == Dependency.Kind.AFTERCORR
                && (parent == null ? term.task() : indexIn(parent, term)).isEmpty();
    }

    /** An index that has no counterpart follows the other job as a whole. */
    private Matches matches(Term term, IndexSet own) {
        JobEntry parent = known.get(term.job());
        Event.JobRecalled record = recalled.get(term.job());
        if (parent == null && record != null && !record.failedTasks().isEmpty()) {
            return new Matches(own.minus(record.failedTasks()), record.failedTasks());
        }
        ArrayEntry array = parent == null ? null : parent.array;
        IndexSet rest = array == null ? own : own.minus(array.indices);
        IndexSet succeeded = array == null ? IndexSet.EMPTY : array.tally.succeeded();
        IndexSet failed = array == null ? IndexSet.EMPTY : array.tally.ended().minus(succeeded);
        Fate.Stage whole = fateOf(term).stage();
        return new Matches(
                whole == Fate.Stage.SUCCEEDED ? succeeded.or(rest) : succeeded,
                whole == Fate.Stage.FAILED ? failed.or(rest) : failed);
    }

    /** As last judged, those of the child's own indices that must wait although others may start. */
    IndexSet unmatched(IndexSet own) {
        Standing judged = Objects.requireNonNull(standing);
        if (dependency.any()
                && dependency.terms().stream().anyMatch(term -> !isTaskForTask(term) && judged.meets(term))) {
            return IndexSet.EMPTY;
        }
        return dependency.terms().stream()
                .filter(this::isTaskForTask)
                .map(term -> own.minus(matches(term, own).met()))
                .reduce(dependency.any() ? IndexSet::and : IndexSet::or)
                .orElse(IndexSet.EMPTY);
    }

    String unmet() {
        return standing == null ? "" : standing.unmet();
    }

    /** As last judged. */
    Cycles.Needs<JobEntry> needs() {
        List<Term> open = standing == null || standing.isMet() || standing.isHopeless() ? List.of() : standing.open();
        var others = new LinkedHashSet<JobEntry>();
        if (!dependency.any() || open.stream().allMatch(term -> known.containsKey(term.job()))) {
            open.forEach(term -> Optional.ofNullable(known.get(term.job())).ifPresent(others::add));
        }
        return new Cycles.Needs<>(others, dependency.any());
    }
}
