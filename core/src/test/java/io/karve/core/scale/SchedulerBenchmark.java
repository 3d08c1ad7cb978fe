package io.karve.core.scale;

import io.karve.core.backfill.Estimate;
import io.karve.core.cluster.Event;
import io.karve.jobspec.value.JobId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/**
 * The cluster machine with ten waiting jobs for each node. An event is timed until all that follows from it has been decided
 * too, such as the starts that an end allows. Between timed events come one of each other kind, and the queue is filled up.
 */
@BenchmarkMode(Mode.SampleTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 1, time = 2)
@Measurement(iterations = 1, time = 5)
public class SchedulerBenchmark {
    /** Settling a site takes longer than measuring it, so the benchmarks share each, in one JVM. */
    private static final Map<Integer, BusySite> SITES = new HashMap<>();

    @State(Scope.Benchmark)
    public static class Cluster {
        @Param("10000")
        int nodes;

        BusySite site;

        @Setup
        public void settle() {
            site = SITES.computeIfAbsent(nodes, _ -> BusySite.settled(nodes, 10 * nodes));
        }
    }

    @State(Scope.Benchmark)
    public abstract static class Turn {
        BusySite site;
        List<Event> events;

        abstract List<Event> next();

        @Setup(Level.Invocation)
        public void prepare(Cluster cluster) {
            site = cluster.site;
            events = next();
        }

        @TearDown(Level.Invocation)
        public void goOn() {
            site.feed(site.nextEnd());
            site.feed(List.of(site.cancellation()));
            site.refill();
        }
    }

    public static class Submission extends Turn {
        @Override
        List<Event> next() {
            return List.of(site.submission());
        }
    }

    public static class Ending extends Turn {
        @Override
        List<Event> next() {
            return site.nextEnd();
        }
    }

    public static class Cancellation extends Turn {
        @Override
        List<Event> next() {
            return List.of(site.cancellation());
        }
    }

    @Benchmark
    public void submit(Submission turn) {
        turn.site.feed(turn.events);
    }

    @Benchmark
    public void end(Ending turn) {
        turn.site.feed(turn.events);
    }

    @Benchmark
    public void cancel(Cancellation turn) {
        turn.site.feed(turn.events);
    }

    @Benchmark
    public Map<JobId, Estimate> planAll(Cluster cluster) {
        return cluster.site.planAll();
    }
}
