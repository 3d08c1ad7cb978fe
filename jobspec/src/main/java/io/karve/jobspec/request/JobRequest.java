package io.karve.jobspec.request;

import io.karve.jobspec.value.ArraySpec;
import io.karve.jobspec.value.ArrayTask;
import io.karve.jobspec.value.Constraint;
import io.karve.jobspec.value.Dependency;
import io.karve.jobspec.value.Distribution;
import io.karve.jobspec.value.GpuRequest;
import io.karve.jobspec.value.Hint;
import io.karve.jobspec.value.HostList;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.MailTypes;
import io.karve.jobspec.value.Memory;
import io.karve.jobspec.value.Moment;
import io.karve.jobspec.value.NodeRange;
import io.karve.jobspec.value.Resources;
import io.karve.jobspec.value.TimeLimit;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What a job or step asks for. It holds only what was said: defaults are the scheduler's and the node's to apply. */
public final class JobRequest {
    public static final JobRequest EMPTY = new JobRequest(Map.of());

    /** What an update calls an array's throttle, which is kept with its tasks and not in a field. */
    public static final String ARRAY_THROTTLE = "arrayTaskThrottle";

    private final Map<Field<?>, Object> values;

    /** The bits of the fields that it has. Most questions are for one that it lacks, and are answered from here. */
    private final long present;

    private JobRequest(Map<Field<?>, Object> values) {
        for (Alternatives ways : Alternatives.ALL) {
            if (ways.countIn(values) > 1) {
                throw new InvalidInputException(ways.objection()).asRefusal();
            }
        }
        this.values = values;
        long bits = 0;
        for (Field<?> field : values.keySet()) {
            bits |= field.bit;
        }
        present = bits;
        if (values.get(Field.FURTHER_PARTS) instanceof FurtherParts further) {
            further.requireFitting(this);
        }
    }

    /** Reads the form that travels, and that a Job's spec has: text by field name. */
    public static JobRequest fromMap(Map<String, String> fields) {
        var values = new HashMap<Field<?>, Object>();
        fields.forEach((name, text) -> {
            Field<?> field = InvalidInputException.at(name, () -> Field.named(name));
            values.put(field, InvalidInputException.<Object>at(name + "=" + text, () -> field.parse(text)));
        });
        return new JobRequest(values);
    }

    public Map<String, String> toMap() {
        var fields = new TreeMap<String, String>();
        values.forEach((field, value) -> fields.put(field.name(), value.toString()));
        return Collections.unmodifiableMap(fields);
    }

    /** The same as a Job's spec has it, with counts as numbers and switches as booleans. */
    public Map<String, Object> toSpec() {
        var fields = new TreeMap<String, Object>();
        values.forEach((field, value) -> fields.put(
                field.name(),
                switch (value) {
                    case Integer _, Boolean _ -> value;
                    case FurtherParts further ->
                        further.said().stream().map(JobRequest::toSpec).toList();
                    default -> value.toString();
                }));
        return fields;
    }

    /** This request, with what it leaves unsaid taken from a weaker one. Each of the {@link Alternatives} displaces the others. */
    public JobRequest over(JobRequest weaker) {
        var merged = new HashMap<>(weaker.values);
        for (Alternatives ways : Alternatives.ALL) {
            if (ways.countIn(values) > 0) {
                ways.fields().forEach(merged::remove);
            }
        }
        merged.putAll(values);
        if (isHeterogeneous() && weaker.isHeterogeneous()) {
            merged.put(
                    Field.FURTHER_PARTS,
                    get(Field.FURTHER_PARTS)
                            .orElseThrow()
                            .over(weaker.get(Field.FURTHER_PARTS).orElseThrow()));
        }
        return new JobRequest(merged);
    }

    /** This request with one field set, from text as a user would type it. */
    public JobRequest with(Field<?> field, String text) {
        var changed = new HashMap<>(values);
        changed.put(field, field.parse(text));
        return new JobRequest(changed);
    }

    /** This request with only some of its fields. */
    public JobRequest only(Predicate<Field<?>> wanted) {
        var kept = new HashMap<>(values);
        kept.keySet().removeIf(wanted.negate());
        return new JobRequest(kept);
    }

    /** With these as its parts after the first, in place of any that it had. */
    public JobRequest withFurtherParts(List<JobRequest> said) {
        var changed = new HashMap<>(values);
        changed.compute(Field.FURTHER_PARTS, (_, _) -> said.isEmpty() ? null : new FurtherParts(said));
        return new JobRequest(changed);
    }

    public boolean isHeterogeneous() {
        return get(Field.FURTHER_PARTS).isPresent();
    }

    /** Each as the request of an ordinary job, with the whole job's fields too. An ordinary job is its own one part. */
    public List<JobRequest> parts() {
        if (!isHeterogeneous()) {
            return List.of(this);
        }
        var parts = new ArrayList<>(List.of(only(field -> field != Field.FURTHER_PARTS && field != Field.PART_SIZES)));
        for (JobRequest said : get(Field.FURTHER_PARTS).orElseThrow().said()) {
            parts.add(said.over(parts.getLast()
                    .only(field -> !FurtherParts.OWN.contains(field) || FurtherParts.CARRIED.contains(field))));
        }
        return parts;
    }

    public <T> Optional<T> get(Field<T> field) {
        Object value = (present & field.bit) == 0 ? null : values.get(field);
        return value == null ? Optional.empty() : Optional.of(field.cast(value));
    }

    public Optional<String> name() {
        return get(Field.NAME);
    }

    public Optional<String> partition() {
        return get(Field.PARTITION);
    }

    /** Empty for the default. */
    public List<String> partitions() {
        return partition().map(names -> List.of(names.split(","))).orElse(List.of());
    }

    /** As said, or as the counts of GPUs imply; likewise the tasks. */
    public Optional<NodeRange> nodes() {
        return gpus().impliedNodes();
    }

    public Optional<Integer> tasks() {
        return gpus().impliedTasks();
    }

    public Optional<Integer> tasksPerNode() {
        return gpus().impliedTasksPerNode()
                .or(() -> get(Field.TASKS_PER_SOCKET)
                        .filter(_ -> tasks().isEmpty())
                        .flatMap(each -> get(Field.SOCKETS_PER_NODE).map(sockets -> each * sockets)));
    }

    public Optional<Integer> cpusPerTask() {
        return get(Field.CPUS_PER_TASK);
    }

    /** Whether each CPU must be a whole core, even in a partition that counts threads. */
    public boolean wholeCores() {
        return get(Field.THREADS_PER_CORE).orElse(0) == 1
                || get(Field.TASKS_PER_CORE).orElse(0) == 1
                || get(Field.HINT).orElse(Hint.MULTITHREAD) != Hint.MULTITHREAD;
    }

    public Distribution distribution() {
        return get(Field.DISTRIBUTION).orElse(Distribution.DEFAULT);
    }

    /** On each node. Zero asks for all that the node has. */
    public Optional<Memory> memory() {
        return get(Field.MEMORY);
    }

    /** Zero asks for all that the node has. */
    public Optional<Memory> memoryPerCpu() {
        return get(Field.MEMORY_PER_CPU);
    }

    public GpuRequest gpusPerNode() {
        return get(Field.GPUS_PER_NODE).orElse(GpuRequest.NONE);
    }

    public GpuNeeds gpus() {
        return GpuNeeds.of(this);
    }

    /** On each node, beside GPUs. */
    public Resources gres() {
        return get(Field.GRES).orElse(Resources.NONE);
    }

    public Optional<TimeLimit> timeLimit() {
        return get(Field.TIME_LIMIT);
    }

    public Optional<ArraySpec> array() {
        return get(Field.ARRAY);
    }

    public Optional<ArrayTask> arrayTask() {
        return get(Field.ARRAY_TASK);
    }

    /** What one task of this array asks for. */
    public JobRequest forTask(ArrayTask task) {
        var changed = new HashMap<>(values);
        changed.remove(Field.ARRAY);
        // These are the array's to wait for.
        changed.remove(Field.DEPENDENCY);
        changed.put(Field.ARRAY_TASK, task);
        return new JobRequest(changed);
    }

    public Optional<String> workingDir() {
        return get(Field.WORKING_DIR);
    }

    /** A pattern for {@link FileNames}, as are output and error. */
    public Optional<String> input() {
        return get(Field.INPUT);
    }

    public Optional<String> output() {
        return get(Field.OUTPUT);
    }

    public Optional<String> error() {
        return get(Field.ERROR);
    }

    public boolean appends() {
        return get(Field.OPEN_MODE).equals(Optional.of("append"));
    }

    public boolean exclusive() {
        return get(Field.EXCLUSIVE).orElse(false);
    }

    /** Whether tasks may outnumber their CPUs. */
    public boolean overcommits() {
        return get(Field.OVERCOMMIT).orElse(false);
    }

    public Constraint constraint() {
        return get(Field.CONSTRAINT).orElse(Constraint.NONE);
    }

    public HostList nodeList() {
        return get(Field.NODE_LIST).orElse(HostList.EMPTY);
    }

    public HostList exclude() {
        return get(Field.EXCLUDE).orElse(HostList.EMPTY);
    }

    public boolean interactive() {
        return get(Field.INTERACTIVE).orElse(false);
    }

    public boolean attached() {
        return get(Field.ATTACHED).orElse(false);
    }

    public boolean hold() {
        return get(Field.HOLD).orElse(false);
    }

    public Optional<Boolean> requeue() {
        return get(Field.REQUEUE);
    }

    public int nice() {
        return get(Field.NICE).orElse(0);
    }

    /** The shortest time limit that it will start with. */
    public Optional<TimeLimit> leastTime() {
        Optional<TimeLimit> limit = timeLimit();
        return get(Field.TIME_MIN)
                .filter(least -> !least.isUnlimited())
                .filter(least -> limit.isEmpty() || limit.get().exceeds(least))
                .or(() -> limit);
    }

    public Dependency dependency() {
        return get(Field.DEPENDENCY).orElse(Dependency.NONE);
    }

    public MailTypes mailTypes() {
        return get(Field.MAIL_TYPE).orElse(MailTypes.NONE);
    }

    /** With its begin and deadline as they are meant at this time and in this zone. */
    public JobRequest withTimesAsOf(ZonedDateTime now) {
        JobRequest fixed = this;
        for (Field<Moment> field : List.of(Field.BEGIN, Field.DEADLINE)) {
            Optional<Moment> moment = get(field);
            if (moment.isPresent()) {
                fixed = fixed.with(
                        field,
                        moment.get().next(now).truncatedTo(ChronoUnit.SECONDS).toString());
            }
        }
        return fixed;
    }

    /** What {@link #changed} needs to make this request of that one. */
    public Map<String, String> changesFrom(JobRequest before) {
        var changes = new TreeMap<String, String>();
        before.values.keySet().forEach(field -> changes.put(field.name(), ""));
        changes.putAll(toMap());
        changes.entrySet().removeAll(before.toMap().entrySet());
        return changes;
    }

    /** This request with these fields set, and without those whose text is empty. */
    public JobRequest changed(Map<String, String> fields) {
        var kept = new HashMap<>(values);
        var set = new HashMap<>(fields);
        set.values().removeIf(String::isEmpty);
        kept.keySet().removeIf(field -> fields.containsKey(field.name()));
        return fromMap(set).over(new JobRequest(kept));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof JobRequest that && values.equals(that.values);
    }

    @Override
    public int hashCode() {
        return toMap().hashCode();
    }

    @Override
    public String toString() {
        return toMap().toString();
    }
}
