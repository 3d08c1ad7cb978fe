package io.karve.core.profiles;

import io.karve.core.job.Phase;
import io.karve.jobspec.value.Memory;
import io.karve.jobspec.value.TimeLimit;
import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * The request that would suit an application at its usual size. What was not measured stays as it was asked for, and so
 * does the number of tasks, which the program's input may fix.
 *
 * @param jobs how many completed jobs it goes by
 * @param usual what the latest of those asked for
 */
public record Advice(int jobs, Wish usual, Wish suited) {
    private static final int FEWEST_JOBS = 3;
    private static final double HEADROOM = 1.25;

    /** For what a job ran out of, since nobody knows how much it lacked. */
    private static final double RAISE = 1.5;

    /** Below this share, CPUs are given back. */
    private static final double UNDERUSED = 0.5;

    /** Below this many busy GPUs, all are given back. */
    private static final double UNUSED = 0.01;

    private static final long MEMORY_STEP = 256;
    private static final long TIME_STEP = Duration.ofMinutes(5).toSeconds();

    private record Scale(int nodes, int cpus, int gpus) {
        static Scale of(PastJob job) {
            return new Scale(job.size().nodes(), job.size().cpus(), job.size().gpus());
        }
    }

    /** The jobs come with the latest first. Empty unless enough of one size have completed. */
    public static Optional<Advice> of(List<PastJob> jobs) {
        return jobs.stream()
                .collect(Collectors.groupingBy(Scale::of, LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .filter(alike -> in(Phase.COMPLETED, alike).size() >= FEWEST_JOBS)
                .max(Comparator.comparingInt(List::size))
                .map(Advice::forAlike);
    }

    private static List<PastJob> in(Phase phase, List<PastJob> jobs) {
        return jobs.stream().filter(job -> job.phase() == phase).toList();
    }

    private static Advice forAlike(List<PastJob> alike) {
        List<PastJob> completed = in(Phase.COMPLETED, alike);
        Wish usual = Wish.of(completed.getFirst());
        int cpusPerTask = most(completed, PastJob::busyCpus)
                .map(busy -> busy / usual.tasks())
                .filter(busy -> busy < UNDERUSED * usual.cpusPerTask())
                .map(busy -> Math.max(1, (int) Math.ceil(busy * HEADROOM)))
                .orElse(usual.cpusPerTask());
        boolean gpusUnused = completed.stream()
                .allMatch(job -> job.busyGpus().filter(busy -> busy < UNUSED).isPresent());
        Memory memory = most(completed, job -> job.peakMemory().map(bytes -> Math.scalb((double) bytes, -20)))
                .map(peak -> enough(
                        peak,
                        most(
                                in(Phase.OUT_OF_MEMORY, alike),
                                job -> Optional.of(
                                        (double) Wish.of(job).memory().megabytes())),
                        MEMORY_STEP))
                .map(Memory::new)
                .orElse(usual.memory());
        long seconds = enough(
                most(completed, job -> Optional.of((double) job.seconds())).orElseThrow(),
                most(
                        in(Phase.TIMEOUT, alike),
                        job -> Optional.of((double) job.limit().seconds())),
                TIME_STEP);
        return new Advice(
                completed.size(),
                usual,
                new Wish(
                        usual.nodes(),
                        usual.tasks(),
                        cpusPerTask,
                        gpusUnused ? 0 : usual.gpus(),
                        memory,
                        new TimeLimit(seconds)));
    }

    private static Optional<Double> most(List<PastJob> jobs, Function<PastJob, Optional<Double>> figure) {
        return jobs.stream().flatMap(job -> figure.apply(job).stream()).max(Double::compare);
    }

    /** A job that ran out of less than another has used tells nothing new. */
    private static long enough(double used, Optional<Double> ranOutOf, long step) {
        double needed = ranOutOf.filter(limit -> limit >= used)
                .map(limit -> limit * RAISE)
                .orElse(used * HEADROOM);
        return step * Math.max(1, (long) Math.ceil(needed / step));
    }
}
