package io.karve.core.scale;

import io.karve.core.site.Sites;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;
import org.openjdk.jmh.util.Statistics;

/** What e2e/scripts/bench-scheduler asks of the core. */
public final class SchedulerFigures {
    private static final int PLANS = 30;

    private SchedulerFigures() {}

    /** "table" with numbers of nodes; or "jobs" or "rate" with the numbers of nodes and of waiting jobs, for the peer's row. */
    public static void main(String[] args) throws RunnerException {
        if (args[0].equals("table")) {
            table(Arrays.copyOfRange(args, 1, args.length));
            return;
        }
        int nodes = Integer.parseInt(args[1]);
        List<String> jobs = jobs(nodes, Integer.parseInt(args[2]));
        if (args[0].equals("jobs")) {
            jobs.forEach(System.out::println);
        } else {
            System.out.println(rate(nodes, jobs));
        }
    }

    private static void table(String[] sizes) throws RunnerException {
        var options = new OptionsBuilder()
                .include(SchedulerBenchmark.class.getName())
                .param("nodes", sizes)
                .forks(0)
                .shouldFailOnError(true)
                .verbosity(VerboseMode.SILENT)
                .build();
        System.out.printf(
                "%-10s %6s %8s %8s %10s %10s %10s%n",
                "MEASURE", "NODES", "WAITING", "SAMPLES", "MEDIAN ms", "P99 ms", "MOST ms");
        for (RunResult result : new Runner(options).run()) {
            int nodes = Integer.parseInt(result.getParams().getParam("nodes"));
            Statistics times = result.getPrimaryResult().getStatistics();
            System.out.printf(
                    "%-10s %6d %8d %8d %10.2f %10.2f %10.2f%n",
                    result.getPrimaryResult().getLabel(),
                    nodes,
                    10 * nodes,
                    times.getN(),
                    times.getPercentile(50),
                    times.getPercentile(99),
                    times.getMax());
        }
    }

    /** First one that fills each node, for a time of its own. */
    private static List<String> jobs(int nodes, int waiting) {
        var mix = new JobMix(nodes, false);
        return Stream.concat(
                        IntStream.range(0, nodes).mapToObj(node -> "exclusive=true timeLimit=" + (60 + 10 * node)),
                        Stream.generate(mix::fields).limit(waiting))
                .toList();
    }

    /** Jobs planned a second, as the median of some plans. */
    private static long rate(int nodes, List<String> jobs) {
        var site = new BusySite(nodes, new JobMix(nodes, false), 0);
        site.open(1, nodes);
        jobs.forEach(fields -> site.feed(List.of(site.submission(Sites.ADA, fields))));
        long[] rates = new long[PLANS];
        for (int plan = 0; plan < PLANS; plan++) {
            long began = System.nanoTime();
            rates[plan] = site.planAll().size() * 1_000_000_000L / (System.nanoTime() - began);
        }
        Arrays.sort(rates);
        return rates[PLANS / 2];
    }
}
