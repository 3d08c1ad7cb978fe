package io.karve.protocol.gateway;

import io.karve.jobspec.request.Field;
import io.karve.jobspec.value.ArraySpec;
import io.karve.jobspec.value.ArrayTask;
import io.karve.jobspec.value.JobId;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What a view's options say of arrays. With {@code array} alone it is a whole array, with {@code arrayTask} alone one
 * task, and with both a fold: those tasks, which stand alike, under the id of the first.
 */
public final class ArrayViews {
    private static final String TASKS = Field.ARRAY.name();
    private static final String TASK = Field.ARRAY_TASK.name();

    private ArrayViews() {}

    /** Of a fold, its first. */
    public static Optional<ArrayTask> taskOf(JobView job) {
        return Optional.ofNullable(job.options().get(TASK)).map(ArrayTask::parse);
    }

    /** The tasks of a fold or of a whole array. */
    public static Optional<ArraySpec> foldOf(JobView job) {
        return Optional.ofNullable(job.options().get(TASKS)).map(ArraySpec::parse);
    }

    /** How many jobs a line stands for. */
    public static int countOf(JobView job) {
        return foldOf(job).map(fold -> fold.indices().size()).orElse(1);
    }

    /** Whether it is the array itself, whatever tasks it stands for. */
    public static boolean isWhole(JobView job) {
        return job.options().containsKey(TASKS) && arrayOf(job).equals(job.id());
    }

    /** A job that is in no array has its own id, as in Slurm. */
    public static JobId arrayOf(JobView job) {
        return taskOf(job).map(ArrayTask::array).orElse(job.id());
    }

    /** As in {@code 3} or {@code 4-9%2}. */
    public static Optional<String> indicesOf(JobView job) {
        return Optional.ofNullable(job.options().get(TASKS))
                .or(() -> taskOf(job).map(task -> Integer.toString(task.index())));
    }

    /** As in {@code 12}, {@code 12+1}, {@code 12_3} or {@code 12_[4-9%2]}. */
    public static String nameOf(JobView job) {
        String tasks = job.options().get(TASKS);
        return tasks != null
                ? arrayOf(job) + "_[" + tasks + "]"
                : taskOf(job)
                        .map(ArrayTask::name)
                        .orElseGet(() -> job.id()
                                + PartViews.offsetOf(job)
                                        .map(offset -> "+" + offset)
                                        .orElse(""));
    }

    /** The number that Slurm shows, which for a fold is its array's. */
    public static JobId rawIdOf(JobView job) {
        return job.options().containsKey(TASKS) ? arrayOf(job) : job.id();
    }

    /** The view as a line for these tasks, of which there is at least one. */
    public static JobView folded(JobView like, ArrayTask any, ArraySpec tasks) {
        ArrayTask first = any.sibling(tasks.indices().first());
        return tasks.indices().size() == 1
                ? single(like, first)
                : like.as(first.id(), standingFor(like, any, tasks).options());
    }

    /** The array's own view, under its own id, with these tasks as its fold. */
    public static JobView standingFor(JobView array, ArrayTask any, ArraySpec tasks) {
        var options = new TreeMap<>(array.options());
        options.put(TASK, any.sibling(tasks.indices().first()).toString());
        options.put(TASKS, tasks.toString());
        return array.as(array.id(), options);
    }

    private static JobView single(JobView like, ArrayTask task) {
        var options = new TreeMap<>(like.options());
        options.put(TASK, task.toString());
        options.remove(TASKS);
        return like.as(task.id(), options);
    }

    /** A fold as a line for each task, and any other view as it is. */
    public static Stream<JobView> unfolded(JobView job) {
        return taskOf(job)
                .flatMap(first -> foldOf(job)
                        .map(fold -> fold.indices().stream().mapToObj(index -> single(job, first.sibling(index)))))
                .orElse(Stream.of(job));
    }
}
