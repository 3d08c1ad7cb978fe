package io.karve.core.waste;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.core.cluster.Event;
import io.karve.core.cluster.Scenario;
import io.karve.core.job.Attempt;
import io.karve.core.job.Flag;
import io.karve.core.job.Meter;
import io.karve.core.job.Phase;
import io.karve.core.job.Size;
import io.karve.core.job.Usage;
import io.karve.core.profiles.PastJob;
import io.karve.core.site.Sites;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.Memory;
import io.karve.jobspec.value.TimeLimit;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WasteTest {
    private static final IdleTerms STRICT = new IdleTerms(TimeLimit.parse("5"), TimeLimit.parse("30"));
    private static final double GIGABYTE = 1 << 30;

    private final Scenario lab = new Scenario(Sites.node("n1").cores(8).gpus("v100", "v100", "v100", "v100"));
    private JobId job = new JobId(0);
    private Watch watch = Watch.NONE;

    /** A sample a minute, each of which the machine hears of. */
    private void run(
            int minutes, @Nullable Double cpus, @Nullable Double gpus, @Nullable Double disk, IdleTerms terms) {
        for (int minute = 0; minute < minutes; minute++) {
            Instant from = lab.now();
            lab.pass(60);
            watch = watch.after(
                    new Reading(from, lab.now(), cpus, gpus, disk, GIGABYTE),
                    lab.report(job).size().gpus() > 0);
            lab.feed(new Event.JobIdled(new Attempt(job, 1), watch, terms));
        }
    }

    private void sleep(int minutes) {
        run(minutes, 0.0, null, 0.0, STRICT);
    }

    private String flags() {
        return kinds(Waste.ofRunning(lab.report(job), watch, STRICT));
    }

    private static String kinds(List<Flag> flags) {
        return flags.stream().map(flag -> flag.kind().name()).collect(Collectors.joining(" "));
    }

    @ParameterizedTest
    @CsvSource({
        "cpusPerTask=8, 0, , 0, IDLE",
        "cpusPerTask=8, 8, , 0, ''",
        "cpusPerTask=8, 1, , 0, SPARE_CPUS",
        "cpusPerTask=8, , , 0, ''",
        "cpusPerTask=1, 0, , , ''",
        "cpusPerTask=1, 0, , 1000000, ''",
        "gpusPerNode=1, 0, 0, 0, IDLE",
        "gpusPerNode=1, 0, 1, 0, ''",
        "gpusPerNode=1, 0, , 0, ''",
        "gpusPerNode=1, 1, 0, 0, IDLE_GPUS",
        "gpusPerNode=4, 1, 1, 0, SPARE_GPUS",
        "gpusPerNode=4, 1, 3, 0, ''",
        "memory=7G, 1, , 0, SPARE_MEMORY",
        "memory=4G, 1, , 0, ''"
    })
    void aJobIsFlaggedForWhatWasMeasuredAndEndedOnlyIfAllOfItRests(
            String request, @Nullable Double cpus, @Nullable Double gpus, @Nullable Double disk, String expected) {
        job = lab.submit(request);
        run(4, cpus, gpus, disk, STRICT);
        assertThat(flags()).isEmpty();
        run(1, cpus, gpus, disk, STRICT);
        assertThat(flags()).isEqualTo(expected);
        run(25, cpus, gpus, disk, STRICT);
        assertThat(lab.report(job).status().phase() == Phase.RUNNING).isEqualTo(!expected.equals("IDLE"));
    }

    @Test
    void anIdleJobIsEndedOnlyWhereItsPartitionSaysSoAndIsToldWhyAlsoByTheNextOperator() {
        job = lab.submit("");
        run(60, 0.0, null, 0.0, IdleTerms.DEFAULT);
        assertThat(lab.state(job)).isEqualTo("R");
        sleep(1);
        lab.restart("n1");
        lab.stopped(job);
        assertThat(lab.records(job)).containsExactly(Phase.CANCELLED);
        assertThat(lab.explain(job).get(1))
                .startsWith("It did nothing for 1 h 1 min, and partition main ends a job that is idle for 30 min.");
    }

    @Test
    void workAGapAndAMissingFigureEachBeginTheCountAnew() {
        job = lab.submit("");
        sleep(29);
        run(1, 1.0, null, 0.0, STRICT);
        assertThat(flags()).isEmpty();
        sleep(29);
        lab.pass(3600);
        sleep(29);
        run(1, null, null, 0.0, STRICT);
        sleep(29);
        assertThat(lab.state(job)).isEqualTo("R");
        assertThat(flags()).isEqualTo("IDLE");
    }

    @Test
    void aSuspensionIsNeitherIdlenessNorLowUse() {
        job = lab.submit("cpusPerTask=8");
        run(10, 8.0, null, 0.0, STRICT);
        lab.command(job, Event.JobChange.SUSPEND);
        sleep(120);
        assertThat(flags()).isEmpty();
        lab.command(job, Event.JobChange.RESUME);
        sleep(4);
        assertThat(lab.state(job)).isEqualTo("R");
        assertThat(flags()).isEmpty();
    }

    @Test
    void aRequestIsNotJudgedByTheEndOfARunAlone() {
        job = lab.submit("cpusPerTask=8 memory=7G");
        lab.pass(3600);
        run(60, 1.0, null, 0.0, STRICT);
        assertThat(flags()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "600, 0, IDLE SPARE_TIME",
        "600, 1, SPARE_CPUS SPARE_MEMORY SPARE_TIME",
        "3600, 8, SPARE_MEMORY",
        "60, 0, ''"
    })
    void anEndedJobIsJudgedByItsTotals(long seconds, long cpus, String expected) {
        Usage used = Usage.on(
                "n1",
                Map.of(
                        Meter.USER_CPU,
                        cpus * seconds * 1_000_000,
                        Meter.SYSTEM_CPU,
                        0L,
                        Meter.DISK_READ,
                        0L,
                        Meter.PEAK_MEMORY,
                        1L << 30));
        assertThat(ended(seconds, used, Set.of("memory", "timeLimit"))).isEqualTo(expected);
        assertThat(ended(seconds, Usage.UNKNOWN, Set.of("memory"))).isEmpty();
    }

    private static String ended(long seconds, Usage used, Set<String> asked) {
        var size = new Size(1, 1, 8, Memory.parse("16G"), 0);
        return kinds(Waste.ofEnded(
                new PastJob(Phase.COMPLETED, seconds, size, TimeLimit.parse("2h"), used), asked, IdleTerms.DEFAULT));
    }
}
