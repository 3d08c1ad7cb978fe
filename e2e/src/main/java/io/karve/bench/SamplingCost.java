package io.karve.bench;

import io.karve.lab.Lab;
import io.karve.lab.Patience;
import io.karve.lab.Ran;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What a node's agent and keeper take of a core while 100 jobs run on it, and what the API server is asked to write meanwhile. */
record SamplingCost(double percentOfCore, double withoutJobs, long writes) {
    static final String WORD = "sampling";

    private static final int JOBS = 100;
    private static final double GOAL_PERCENT = 0.5;
    /** A young job is looked at more often, and the JVMs compile what is new to them. */
    private static final Duration SETTLING = Duration.ofSeconds(75);

    private static final Duration WATCHED = Duration.ofMinutes(2);

    static SamplingCost measure() throws IOException, InterruptedException {
        Path dir = Files.createTempDirectory(Path.of("/tmp"), "karve-bench-");
        Lab.sampleAsInProduction();
        Lab lab = Lab.up(dir, Map.of("nodes", "1", "cores", Integer.toString(JOBS)));
        lab.downAtExit(true);
        try {
            List<Long> pids = List.of(lab.pidOf("agent-n1"), lab.pidOf("keeper-n1"));
            run(lab, "for _ in $(seq " + JOBS + "); do sbatch -o /dev/null --wrap 'sleep 1000'; done");
            Patience.await(
                    "the jobs to start",
                    () -> run(lab, "squeue -h -t R | wc -l").equals(Integer.toString(JOBS)));
            Thread.sleep(SETTLING);
            long before = lab.apiWrites();
            double busy = Footprint.percentOfCore(pids, WATCHED);
            long writes = lab.apiWrites() - before;
            run(lab, "scancel --me");
            Thread.sleep(Footprint.SETTLING);
            return new SamplingCost(busy, Footprint.percentOfCore(pids, WATCHED.dividedBy(2)), writes);
        } finally {
            lab.down();
        }
    }

    private static String run(Lab lab, String script) throws IOException, InterruptedException {
        return Ran.of("bash", "-ec", "cd /tmp; . " + lab.envFile() + "\n" + script)
                .orFail();
    }

    boolean meetsGoal() {
        return percentOfCore < GOAL_PERCENT && writes == 0;
    }

    @Override
    public String toString() {
        return String.format(
                Locale.ROOT,
                "Sampling %d jobs, agent and keeper use %.2f %% of a core, and %.2f %% with no job; the goal is under %.1f %%."
                        + " The API server had %d writes meanwhile, Leases aside.%s",
                JOBS,
                percentOfCore,
                withoutJobs,
                GOAL_PERCENT,
                writes,
                meetsGoal() ? "" : " The goal is missed.");
    }
}
