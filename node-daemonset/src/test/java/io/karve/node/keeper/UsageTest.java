package io.karve.node.keeper;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.karve.core.job.Meter;
import io.karve.core.node.End;
import io.karve.core.node.Holding;
import io.karve.jobspec.value.IndexSet;
import io.karve.protocol.keeper.GpuLoad;
import io.karve.protocol.keeper.HostCall;
import io.karve.protocol.keeper.ToKeeper;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class UsageTest {
    private static final long MIB = 1 << 20;

    private final TestKeeper keeper;

    UsageTest() throws IOException {
        keeper = TestKeeper.shared();
    }

    /** Fills the memory, computes until it has had the CPU time, and then runs more Perl. */
    private static String load(int megabytes, double seconds, String then) {
        return "perl -e 'vec($m, (%d << 20) - 1, 8) = 1; until ((times)[0] + (times)[1] >= %s) { $n++ for 1..9999 } %s'"
                .formatted(megabytes, seconds, then);
    }

    private static long cpu(Map<Meter, Long> used) {
        return used.get(Meter.USER_CPU) + used.get(Meter.SYSTEM_CPU);
    }

    private End endOf(String script) throws IOException {
        TestJob job = keeper.job(script);
        job.megabytes = 600;
        job.run();
        return job.end();
    }

    @Test
    void cpuTimeAndMemoryAreThoseOfAKnownProgram() throws IOException {
        // In the emulated machine the launch alone takes a third of a second, which counts as the job's.
        double seconds = Boolean.getBoolean("karve.systemd") ? 15 : 1.5;
        TestJob job = keeper.job(load(200, seconds, "print((times)[0] + (times)[1])"));
        job.megabytes = 600;
        long own = Math.round(Double.parseDouble(job.run()) * 1e6);
        End.Used used = job.end().used();
        for (Map<Meter, Long> figures : List.of(used.job(), used.script())) {
            assertThat(cpu(figures)).isCloseTo(own, withinPercentage(5));
            assertThat(figures.get(Meter.PEAK_MEMORY)).isCloseTo(200 * MIB, withinPercentage(5));
            assertThat(figures).doesNotContainKeys(Meter.GPU_PERCENT, Meter.PEAK_GPU_MEMORY);
        }
    }

    @Test
    void aPeakBetweenTwoSamplesCounts() throws IOException {
        assertThat(endOf(load(200, 0, "")).used().job().get(Meter.PEAK_MEMORY))
                .isCloseTo(200 * MIB, withinPercentage(5));
    }

    @Test
    void aFileInThePageCacheIsTrafficAndNoMemoryEvenIfItIsDeleted() throws IOException {
        assumeTrue(
                !List.of("tmpfs", "overlay")
                        .contains(Files.getFileStore(keeper.root).type()),
                "it needs a disk");
        Map<Meter, Long> used = endOf(
                        "head -c 100M /dev/zero >big; dd if=big of=/dev/null bs=1M count=40 iflag=direct; rm big")
                .used()
                .job();
        assertThat(used.get(Meter.PEAK_MEMORY)).isLessThan(20 * MIB);
        assertThat(used.get(Meter.DISK_WRITTEN)).isCloseTo(100 * MIB, withinPercentage(5));
        assertThat(used.get(Meter.DISK_READ)).isBetween(40 * MIB, 50 * MIB);
    }

    @Test
    void stepsAreMeasuredApartAsTheyRunAndAddUpToTheJob() throws IOException {
        TestJob job = keeper.job("sleep 1000");
        job.megabytes = 600;
        job.start().await(Holding.Stage.RUNNING);
        job.step(0, load(20, 0.2, "")).spawn(1).finish();
        job.step(1, load(100, 0.3, "open F, \">ready$ENV{RANK}\"; print F \"\\n\"; close F; sleep 1000"))
                .spawn(2);
        job.awaitLine("ready0");
        job.awaitLine("ready1");
        HostCall.Readings live = keeper.link.call(new HostCall.ReadMeters(job.attempt, List.of(1)));
        assertThat(live.steps().get(1).get(Meter.PEAK_MEMORY)).isCloseTo(200 * MIB, withinPercentage(5));
        assertThat(cpu(live.steps().get(1))).isGreaterThanOrEqualTo(600_000);

        End end = job.stop().end();
        long parts = cpu(end.used().script())
                + end.steps().stream().mapToLong(step -> cpu(step.used())).sum();
        assertThat(cpu(end.used().job())).isCloseTo(parts, withinPercentage(1));
        assertThat(end.used().script().get(Meter.PEAK_MEMORY)).isLessThan(10 * MIB);
        assertThat(end.used().job().get(Meter.PEAK_MEMORY)).isCloseTo(200 * MIB, withinPercentage(5));
    }

    @Test
    void gpusCountForTheJobThatHoldsThemAndOnlyWhereEachHasAFigure() throws IOException {
        TestJob job = keeper.job("sleep 1000");
        job.gpus = IndexSet.parse("0,2");
        job.start().await(Holding.Stage.RUNNING);
        var others = new GpuLoad(100L, 1000L, null);
        for (GpuLoad load :
                List.of(new GpuLoad(20L, 7L, null), new GpuLoad(60L, 3L, null), new GpuLoad(null, null, null))) {
            keeper.link.send(
                    new ToKeeper.SampleGpus(job.attempt, Map.of(0, load, 1, others, 2, new GpuLoad(10L, 1L, null))));
        }
        assertThat(job.stop().end().used().job())
                .containsEntry(Meter.GPU_PERCENT, 50L)
                .containsEntry(Meter.PEAK_GPU_MEMORY, 8L);
    }

    @Test
    void gpuEnergyIsTheirPowerOverTheJobsLife() throws IOException {
        TestJob job = keeper.job("sleep 1000");
        job.gpus = IndexSet.parse("0,2");
        long before = System.nanoTime();
        job.start().await(Holding.Stage.RUNNING);
        long running = System.nanoTime();
        var load = new GpuLoad(null, null, 500_000_000L);
        keeper.link.send(new ToKeeper.SampleGpus(job.attempt, Map.of(0, load, 1, load, 2, load)));
        long stopping = System.nanoTime();
        // At a megawatt, a millijoule is a nanosecond.
        assertThat(job.stop().end().used().job().get(Meter.GPU_ENERGY))
                .isBetween(stopping - running, System.nanoTime() - before);
    }

    @Test
    void theNodesTrafficIsAJobsOnlyIfItWasNearlyAlwaysAlone() throws IOException {
        Map<Meter, Long> bytes = Map.of(Meter.NETWORK_SENT, 7L);
        for (Duration alone : List.of(Duration.ofMinutes(1), Duration.ZERO)) {
            TestJob job = keeper.job("sleep 1000");
            job.start().await(Holding.Stage.RUNNING);
            keeper.link.send(new ToKeeper.SampleTraffic(job.attempt, alone, bytes));
            keeper.link.send(new ToKeeper.SampleTraffic(job.attempt, alone, bytes));
            assertThat(job.stop().end().used().job().get(Meter.NETWORK_SENT)).isEqualTo(alone.isZero() ? null : 14L);
        }
    }

    @Test
    void whatDiedWithAKeeperIsMissingAndNotZero() throws IOException {
        try (var own = new TestKeeper().start()) {
            TestJob job = own.job("echo >ready; sleep 1000").start();
            job.awaitLine("ready");
            own.kill();
            own.start();
            assertThat(job.stop().end().used().job()).containsOnlyKeys(Meter.USER_CPU, Meter.SYSTEM_CPU);
        }
    }
}
