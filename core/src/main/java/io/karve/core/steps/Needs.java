package io.karve.core.steps;

import io.karve.core.allocation.Count;
import io.karve.core.hardware.Share;
import io.karve.core.job.Sharing;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.request.GpuNeeds;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.Memory;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What a step takes of a node: CPUs always, and memory and GPUs where it names them. */
final class Needs {
    private static final List<Field<?>> TIES = List.of(Field.GPUS_PER_TASK, Field.TASKS_PER_GPU);

    /** What a keeper runs of one job at once. */
    private static final int MOST_TASKS_PER_NODE = 4096;

    private final JobRequest step;
    private final int cpusPerTask;
    private final boolean exact;
    private final boolean overcommit;
    private final GpuNeeds gpus;
    private final int cpusPerGpu;

    Needs(JobRequest job, JobRequest step, Sharing sharing) {
        this.step = withGpusOfJob(job, withGpusToCountBy(job, step), sharing);
        gpus = this.step.gpus();
        cpusPerGpu = gpus.cpusPerGpu() > 0 || step.cpusPerTask().isPresent()
                ? gpus.cpusPerGpu()
                : job.gpus().cpusPerGpu();
        cpusPerTask = gpus.cpusPerGpu() > 0
                ? 1
                : step.cpusPerTask().or(job::cpusPerTask).orElse(1);
        exact = sharing.isExact(step);
        // With no number of tasks, a step gets as many as have CPUs.
        overcommit = (step.overcommits() || job.overcommits())
                && Stream.of(step, job)
                        .anyMatch(said -> said.tasks().or(said::tasksPerNode).isPresent());
    }

    /** A step that overlaps may be a launcher, whose one task on a node must see the GPUs of all the ranks there. */
    private static JobRequest withGpusOfJob(JobRequest job, JobRequest step, Sharing sharing) {
        return sharing.overlap() || namesGpus(step) ? step : inheriting(job, step, TIES);
    }

    /** A step that asks for CPUs or memory per GPU, and names no GPUs, means its job's. */
    static JobRequest withGpusToCountBy(JobRequest job, JobRequest step) {
        if (namesGpus(step)
                || (step.gpus().cpusPerGpu() == 0 && step.gpus().memoryPerGpu().isEmpty())) {
            return step;
        }
        return inheriting(job, step, job.gpus().isTiedToTasks() ? TIES : List.of(Field.GPUS, Field.GPUS_PER_NODE));
    }

    private static JobRequest inheriting(JobRequest job, JobRequest step, List<Field<?>> fields) {
        JobRequest request = step;
        for (Field<?> field : fields) {
            if (job.get(field).isPresent()) {
                request = request.with(field, job.get(field).orElseThrow().toString());
            }
        }
        return request;
    }

    /** The step's, with its job's tie of GPUs to tasks if it has none of its own. */
    JobRequest request() {
        return step;
    }

    /** The GPUs that are to be shared out over the step's nodes; 0 where each node's count follows from its tasks. */
    int totalGpus() {
        return gpus.perNode().count() > 0 || gpus.isTiedToTasks()
                ? 0
                : gpus.total().count();
    }

    int cpusPerTask() {
        return cpusPerTask;
    }

    /** A step that names none sees all of its job's GPUs, and holds none. */
    boolean namesGpus() {
        return namesGpus(step);
    }

    private static boolean namesGpus(JobRequest step) {
        return step.gpus().isAsked()
                || step.get(Field.GPUS_PER_NODE).or(() -> step.get(Field.GPUS)).isPresent();
    }

    /** The most tasks that the step may put there. */
    int room(Vacancy free) {
        if (!exact && free.slots().size() < free.share().cpus()) {
            return 0;
        }
        int withOwnCpus = (int) cpus(free).count() / cpusPerTask;
        int most = Math.min(
                overcommit && withOwnCpus > 0 ? MOST_TASKS_PER_NODE : withOwnCpus,
                step.tasksPerNode().orElse(Integer.MAX_VALUE));
        while (most > 0 && !fits(free, most)) {
            most--;
        }
        return most;
    }

    boolean fits(Vacancy free, int tasks) {
        return fits(free, tasks, gpus(tasks));
    }

    boolean fits(Vacancy free, int tasks, int gpuCount) {
        return megabytes(free.share(), tasks, gpuCount) <= free.memory().megabytes()
                && gpuCount <= free.gpus().size()
                && (gpus.perNode().count() == 0 || gpus.ofTasks(tasks) <= gpuCount)
                && (cpusPerGpu == 0 || cpusOf(tasks, gpuCount) <= cpus(free).count());
    }

    private long cpusOf(int tasks, int gpuCount) {
        return Math.max((long) tasks * cpusPerTask, (long) gpuCount * cpusPerGpu);
    }

    StepLayout.Place take(Vacancy free, IndexSet ranks, int gpuCount) {
        Share share = free.share();
        int width = width(share);
        IndexSet slots = exact
                ? IndexSet.of(cpus(free)
                        .limit(cpusOf(ranks.size(), gpuCount))
                        .flatMap(first -> IntStream.range(first, first + width)))
                : free.slots();
        return new StepLayout.Place(
                share.node(),
                ranks,
                slots,
                new Memory(megabytes(share, ranks.size(), gpuCount)),
                namesGpus() ? IndexSet.of(free.gpus().stream().limit(gpuCount)) : share.gpus());
    }

    /** In words, what one task needs beyond its CPUs and the share has; empty if the step names nothing else. */
    String beyondCpus(Share share) {
        var asked = new StringJoiner(" and ");
        var had = new StringJoiner(" and ");
        if (megabytes(share, 1, gpus(1)) > 0 && gpus.memoryPerGpu().isEmpty()) {
            asked.add(step.memory()
                    .map(memory -> "--mem=" + memory)
                    .orElseGet(() -> "--mem-per-cpu=" + step.memoryPerCpu().orElseThrow()));
            had.add(share.memory().toString());
        }
        if (gpus.isAsked()) {
            asked.add(gpus.toString());
            had.add(Count.of(share.gpus().size(), "GPU"));
        }
        return asked.length() == 0 ? "" : asked + ", and on " + share.node() + " the job has " + had;
    }

    /** The fewest that a node with so many tasks has. */
    int gpus(int tasks) {
        return totalGpus() > 0 ? 1 : gpus.onNode(tasks);
    }

    private long megabytes(Share share, int tasks, int gpuCount) {
        if (gpus.memoryPerGpu().isPresent()) {
            return gpus.memoryPerGpu().get().megabytes() * gpuCount;
        }
        long perCpu = step.memoryPerCpu().map(Memory::megabytes).orElse(0L);
        long ofTasks = perCpu * tasks * cpusPerTask;
        // A step that is given more CPUs than its tasks need gets memory for those too, as far as the job has any.
        long ofNode = Math.min(perCpu * share.cpus(), share.memory().megabytes());
        return step.memory()
                .map(Memory::megabytes)
                .orElse(overcommit ? Math.min(ofTasks, ofNode) : exact ? ofTasks : Math.max(ofTasks, ofNode));
    }

    /** The first slot of each free CPU. */
    private IntStream cpus(Vacancy free) {
        int width = width(free.share());
        return free.slots().stream()
                .filter(first -> first % width == 0
                        && IntStream.range(first, first + width).allMatch(free.slots()::contains));
    }

    /** How many slots make one of the step's CPUs: several, where it wants cores and the job counts threads. */
    private int width(Share share) {
        return step.wholeCores() ? Math.max(1, share.cpus() / share.cores().size()) : 1;
    }
}
