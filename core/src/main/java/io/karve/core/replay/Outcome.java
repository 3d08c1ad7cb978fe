package io.karve.core.replay;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** When each job of a trace started, and what that meant for those who waited. */
public final class Outcome {
    /** A shorter run counts as this long, so that a job which fails at once does not swamp the mean slowdown. */
    private static final long SLOWDOWN_BOUND = 10;

    /**
     * In seconds.
     *
     * @param byCoreHours the mean, weighted by size times run time
     * @param slowdown the mean of the time from submission to end over the run time
     */
    public record Waits(
            int jobs, double mean, long median, long p99, long longest, double byCoreHours, double slowdown) {}

    /** The jobs of so many processors. */
    public record Width(int least, int most, Waits waits) {}

    private final Trace trace;
    private final long[] starts;

    /** The starts are in the order of the trace's jobs, of which there must be some. */
    public Outcome(Trace trace, long[] starts) {
        this.trace = trace;
        this.starts = starts.clone();
    }

    public Trace trace() {
        return trace;
    }

    public long start(int index) {
        return starts[index];
    }

    public Waits waits() {
        return waitsOf(_ -> true).orElseThrow();
    }

    /** 1, 2 to 4, 5 to 16 and so on; only those that have jobs. */
    public List<Width> byWidth() {
        var widths = new ArrayList<Width>();
        for (int edge = 1; edge / 4 < trace.procs(); edge *= 4) {
            int least = edge / 4 + 1;
            int most = Math.min(edge, trace.procs());
            waitsOf(procs -> procs >= least && procs <= most)
                    .ifPresent(waits -> widths.add(new Width(least, most, waits)));
        }
        return widths;
    }

    private Optional<Waits> waitsOf(IntPredicate width) {
        var all = LongStream.builder();
        double slowdowns = 0;
        double weighted = 0;
        double work = 0;
        for (int i = 0; i < starts.length; i++) {
            Logged job = trace.jobs().get(i);
            if (width.test(job.procs())) {
                long wait = starts[i] - job.submitted();
                all.add(wait);
                slowdowns += Math.max(1, (double) (wait + job.ran()) / Math.max(SLOWDOWN_BOUND, job.ran()));
                weighted += wait * workOf(job);
                work += workOf(job);
            }
        }
        long[] waits = all.build().sorted().toArray();
        int count = waits.length;
        return count == 0
                ? Optional.empty()
                : Optional.of(new Waits(
                        count,
                        Arrays.stream(waits).average().orElseThrow(),
                        waits[count / 2],
                        waits[(int) (count * 99L / 100)],
                        waits[count - 1],
                        weighted / work,
                        slowdowns / count));
    }

    private static double workOf(Logged job) {
        return (double) job.procs() * job.ran();
    }

    /** The busy part of the machine, from the first submission to the last end. */
    public double utilisation() {
        List<Logged> jobs = trace.jobs();
        long last = IntStream.range(0, starts.length)
                .mapToLong(i -> starts[i] + jobs.get(i).ran())
                .max()
                .orElseThrow();
        return jobs.stream().mapToDouble(Outcome::workOf).sum()
                / trace.procs()
                / (last - jobs.getFirst().submitted());
    }
}
