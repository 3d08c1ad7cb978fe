package io.karve.core.profiles;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.core.cluster.Scenario;
import io.karve.core.job.Meter;
import io.karve.core.job.Phase;
import io.karve.core.job.Size;
import io.karve.core.job.Usage;
import io.karve.core.site.PartitionConfig;
import io.karve.core.site.Sites;
import io.karve.jobspec.value.Memory;
import io.karve.jobspec.value.TimeLimit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProfilesTest {
    private static final long GIGABYTE = 1L << 30;

    /** One task of 8 CPUs with 16G, a GPU and two hours. */
    private static PastJob job(Phase phase, int minutes, Map<Meter, Long> used) {
        return new PastJob(
                phase,
                minutes * 60L,
                new Size(1, 1, 8, Memory.parse("16G"), 1),
                new TimeLimit(7200),
                Usage.on("n1", used));
    }

    private static PastJob using(int minutes, double cpus, long gigabytes, long gpuPercent) {
        return job(
                Phase.COMPLETED,
                minutes,
                Map.of(
                        Meter.USER_CPU,
                        (long) (cpus * minutes * 60e6),
                        Meter.SYSTEM_CPU,
                        0L,
                        Meter.PEAK_MEMORY,
                        gigabytes * GIGABYTE,
                        Meter.GPU_PERCENT,
                        gpuPercent));
    }

    private static Wish suited(PastJob... jobs) {
        return Advice.of(List.of(jobs)).orElseThrow().suited();
    }

    @ParameterizedTest
    @CsvSource({
        "run-17, gmx_mpi, gmx_mpi",
        "Relax_042.sh, , relax",
        "train-3, python3.12, train",
        "wrap, bash, (unnamed)",
        "2024, , (unnamed)",
        "sbatch, wrf.exe, wrf",
        "<script>, , <script>"
    })
    void anApplicationIsTheLongestStepsProgramOrElseTheJobsName(String job, @Nullable String step, String application) {
        assertThat(Application.of(job, step)).isEqualTo(application);
    }

    @Test
    void aFootprintWeighsJobsByTheirLengthAndLeavesOutWhatWasNotMeasured() {
        Footprint found = Footprint.of(List.of(
                using(30, 8, 8, 100), using(90, 4, 4, 0), job(Phase.FAILED, 600, Map.of(Meter.DISK_READ, 36_000L))));

        assertThat(found).isEqualTo(new Footprint(0.625, 0.25, 0.3125, 8 * GIGABYTE, null, 1.0));
    }

    @Test
    void whatNoJobUsedIsGivenBackWithRoomToSpare() {
        assertThat(suited(using(10, 1, 2, 0), using(20, 1.5, 4, 0), using(15, 1, 1, 0)))
                .isEqualTo(new Wish(1, 1, 2, 0, Memory.parse("5G"), new TimeLimit(25 * 60)));
    }

    @Test
    void whatOneJobUsedWellIsKept() {
        Wish wish = suited(using(10, 1, 2, 0), using(20, 5, 4, 60), using(15, 1, 1, 0));

        assertThat(List.of(wish.cpusPerTask(), wish.gpus())).containsExactly(8, 1);
    }

    @Test
    void whatWasNotMeasuredStaysAsItWasAskedFor() {
        PastJob blind = job(Phase.COMPLETED, 40, Map.of());

        assertThat(suited(blind, blind, blind))
                .isEqualTo(new Wish(1, 1, 8, 1, Memory.parse("16G"), new TimeLimit(50 * 60)));
    }

    @Test
    void whatAJobRanOutOfIsRaised() {
        PastJob fine = using(10, 8, 2, 90);
        Wish wish = suited(fine, fine, fine, job(Phase.OUT_OF_MEMORY, 1, Map.of()), job(Phase.TIMEOUT, 120, Map.of()));

        assertThat(wish).isEqualTo(new Wish(1, 1, 8, 1, Memory.parse("24G"), new TimeLimit(3 * 3600)));
    }

    @Test
    void twoJobsAreTooFewToGoBy() {
        assertThat(Advice.of(List.of(using(10, 1, 2, 0), using(10, 1, 2, 0), job(Phase.FAILED, 1, Map.of()))))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"0, 4G, 30, cpu", "1, 4G, 30, gpu", "0, 100G, 30, large", "0, 4G, 600, large", "0, 4T, 30, "})
    void theSuitedPartitionTakesNothingScarceThatIsNotNeeded(
            int gpus, String memory, int minutes, @Nullable String partition) {
        var cluster = new Scenario(
                        Sites.node("c"),
                        Sites.node("g").gpus("v100"),
                        Sites.node("l").cores(128))
                .put(Sites.partition("main", "g").state(PartitionConfig.State.DOWN))
                .put(Sites.partition("cpu", "c").times("10", "60"))
                .put(Sites.partition("gpu", "g"))
                .put(Sites.partition("large", "l"));
        var wish = new Wish(1, 2, 1, gpus, Memory.parse(memory), new TimeLimit(60L * minutes));

        assertThat(cluster.machine().partitionSuiting(wish.request())).isEqualTo(Optional.ofNullable(partition));
    }
}
