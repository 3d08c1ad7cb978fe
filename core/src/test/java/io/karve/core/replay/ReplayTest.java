package io.karve.core.replay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.karve.core.job.Association;
import io.karve.core.site.Settings;
import io.karve.jobspec.value.TimeLimit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReplayTest {
    private static final int PROCS = 64;

    /** Each user keeps to a few sizes, a limit and a rough run time, and the machine is about four fifths busy. */
    private static Trace generated(long seed) {
        var random = new Random(seed);
        var jobs = new ArrayList<Logged>();
        long time = 0;
        for (int number = 1; number <= 2000; number++) {
            int user = random.nextInt(20);
            long ran = 1 + (long) ((20L << (user % 10)) * random.nextExponential());
            time += (long) (450 * random.nextExponential());
            jobs.add(job(number, time, ran, 3600L << (user % 4), 1 << random.nextInt(6), "u" + user));
        }
        return Trace.of(PROCS, jobs);
    }

    private static Logged job(long number, long submitted, long ran, long limit, int procs, String user) {
        return new Logged(number, submitted, ran, new TimeLimit(limit), procs, user, Association.NONE);
    }

    private static Outcome replay(Trace trace, Settings settings) {
        return Replay.of(trace, settings, _ -> {});
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2})
    void theDefaultScheduleIsFeasibleKeepsIdenticalJobsInOrderAndBeatsEasy(long seed) {
        Trace trace = generated(seed);
        Outcome outcome = replay(trace, Settings.DEFAULT);

        var changes = new TreeMap<Long, Integer>();
        var lastStarts = new HashMap<List<?>, Long>();
        for (int i = 0; i < trace.jobs().size(); i++) {
            Logged job = trace.jobs().get(i);
            List<?> kind = List.of(job.user(), job.procs(), job.limit());
            assertThat(outcome.start(i))
                    .isGreaterThanOrEqualTo(Math.max(job.submitted(), lastStarts.getOrDefault(kind, 0L)));
            lastStarts.put(kind, outcome.start(i));
            changes.merge(outcome.start(i), job.procs(), Integer::sum);
            changes.merge(outcome.start(i) + job.ran(), -job.procs(), Integer::sum);
        }
        int busy = 0;
        for (int change : changes.values()) {
            busy += change;
            assertThat(busy).isBetween(0, PROCS);
        }
        assertThat(outcome.waits().slowdown() * 1.4)
                .isLessThan(replay(trace, Replay.EASY).waits().slowdown());
    }

    @Test
    void noJobsStartHangsOnItsOwnRunTime() {
        Trace trace = generated(3);
        Outcome outcome = replay(trace, Settings.DEFAULT);
        int waiter = IntStream.range(500, 2000)
                .filter(i -> outcome.start(i) > trace.jobs().get(i).submitted() + 3600)
                .findFirst()
                .orElseThrow();
        var jobs = new ArrayList<>(trace.jobs());
        Logged job = jobs.get(waiter);
        jobs.set(waiter, job(job.number(), job.submitted(), 1, job.limit().seconds(), job.procs(), job.user()));

        assertThat(replay(Trace.of(PROCS, jobs), Settings.DEFAULT).start(waiter))
                .isEqualTo(outcome.start(waiter));
    }

    @Test
    void shortJobsWinTheirOwnerNoLargerShareOfABusyMachine() {
        var jobs = new ArrayList<Logged>();
        for (int i = 0; i < 4000; i++) {
            jobs.add(job(2L * i, 0, 120, 300, 4, "quick"));
            jobs.add(job(2L * i + 1, 0, i < 100 ? 7200 : 0, 7200, 4, "slow"));
        }
        Trace trace = Trace.of(16, jobs);
        Outcome outcome = replay(trace, Settings.DEFAULT);

        var used = new HashMap<String, Double>();
        for (int i = 0; i < trace.jobs().size(); i++) {
            Logged job = trace.jobs().get(i);
            used.merge(job.user(), (double) Math.clamp(160_000 - outcome.start(i), 0, job.ran()), Double::sum);
        }
        assertThat(used.get("quick")).isCloseTo(used.get("slow"), withinPercentage(5));
    }
}
