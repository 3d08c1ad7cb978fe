package io.karve.cli.accounting;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.karve.cli.site.JobBuilder;
import io.karve.cli.site.Site;
import io.karve.cli.site.Terminal;
import io.karve.core.job.Pause;
import io.karve.core.job.Phase;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.JobId;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobFilter;
import io.karve.protocol.gateway.JobRecord;
import io.karve.protocol.gateway.JobView;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SacctTest {
    private final Site site = new Site();

    private String sacct(String... args) {
        return new Terminal(site).output(new Sacct(Site.CLOCK), args);
    }

    private GatewayCall.History asked(String... args) {
        sacct(args);
        return (GatewayCall.History) site.calls.getLast();
    }

    @Test
    void selectsByARangeOfCpus() {
        assertThat(sacct("-nPX", "-I", "2-4", "-j1,3,6,7,8", "-ojobid")).isEqualTo("1\n6\n8\n");
    }

    @Test
    void listsJobsWithTheirSteps() {
        assertThat(sacct("-j", "1,3,4,6,9")).isEqualTo("""
                JobID           JobName  Partition    Account  AllocCPUS      State ExitCode\s
                ------------ ---------- ---------- ---------- ---------- ---------- --------\s
                1                 okjob       main                     2  COMPLETED      0:0\s
                1.batch           batch                                1  COMPLETED      0:0\s
                1.0            hostname                                2  COMPLETED      0:0\s
                1.1                bash                                1     FAILED      3:0\s
                3                  wrap       main                     1     FAILED     0:15\s
                4              tocancel       main                     1 CANCELLED+      0:0\s
                4.batch           batch                                1  CANCELLED     0:15\s
                6            a-very-lo+       main                     2    RUNNING      0:0\s
                6.batch           batch                                2    RUNNING      0:0\s
                9                 wide2       main                    16    PENDING      0:0\s
                """);
    }

    @Test
    void fieldsTakeWidthsAndMayBeShortened() {
        assertThat(sacct("-X", "-o", "jobid%-5,jobname%5,state%20,nodel,elap", "-j", "4,6"))
                .isEqualTo("""
                JobID JobNa                State        NodeList    Elapsed\s
                ----- ----- -------------------- --------------- ----------\s
                4     toca+       CANCELLED by 0              n1   00:00:02\s
                6     a-ve+              RUNNING              n1   00:00:05\s
                """);
    }

    @Test
    void parsableValuesAreWhole() {
        assertThat(sacct("-Xpb", "-j3")).isEqualTo("JobID|State|ExitCode|\n3|FAILED|0:15|\n");
        assertThat(sacct("-XP", "-j6", "-o", "jobid%2", "-o", "jobname%3", "--delimiter=;;"))
                .isEqualTo("JobID;;JobName\n6;;a-very-long-job-name\n");
    }

    @Test
    void stepsHaveOnlyTheirOwnColumns() {
        assertThat(sacct("-nP", "-j4,9", "-o", "user,ntasks,nodelist,timelimit,start,end,cputimeraw,alloctres,cluster"))
                .isEqualTo("""
                root||n1|UNLIMITED|2027-01-02T09:23:53|2027-01-02T09:23:55|2|billing=1,cpu=1,mem=1000M,node=1|lab
                |1|n1||2027-01-02T09:23:53|2027-01-02T09:23:55|2|cpu=1,node=1|lab
                root||None assigned|UNLIMITED|Unknown|Unknown|0||lab
                """);
    }

    @Test
    void picksSingleSteps() {
        assertThat(sacct("-nPo", "jobid", "-j", "1.0,1.batch,3")).isEqualTo("1.batch\n1.0\n3\n");
    }

    @Test
    void convertsMemory() {
        assertThat(sacct("-XnP", "-j6", "-o", "reqmem,reqtres", "--units", "G"))
                .isEqualTo("1.95G|billing=2,cpu=2,gres/gpu=1,mem=1.95G,node=1\n");
    }

    @Test
    void servesSnakemakeSubmititAndParsl() {
        assertThat(sacct(
                        "-X",
                        "--parsable2",
                        "--clusters",
                        "all",
                        "--noheader",
                        "--format=JobIdRaw,State",
                        "--starttime",
                        "2027-01-01T00:00",
                        "--endtime",
                        "now",
                        "--name",
                        "tocancel"))
                .isEqualTo("4|CANCELLED by 0\n");
        assertThat(sacct("-o", "JobID,State,NodeList", "--parsable2", "-j", "3", "-j", "7"))
                .isEqualTo("JobID|State|NodeList\n3|FAILED|n1\n7|RUNNING|n[2-3]\n");
        assertThat(sacct("-X", "--noheader", "--format=jobid,state%20", "--job", "1,99"))
                .isEqualTo("1                       COMPLETED \n");
    }

    @ParameterizedTest
    @CsvSource({"S, 09:23:53, 11", "S, 09:23:56, ''", "CG, 09:23:53, ''"})
    void aJobThatOnlyRanInThePeriodWasNeitherSuspendedNorCompleting(String state, String from, String ids) {
        JobView job = new JobBuilder(11, "x").on("n1", 1).build().job();
        var pause = new Pause(Site.START.plusSeconds(1), Site.START.plusSeconds(2));
        site.jobs.add(
                new JobRecord(job.during(new JobView.Times(Site.START, Site.START, null, List.of(pause))), List.of()));

        assertThat(sacct("-XnPojobid", "-s", state, "-S", from).strip()).isEqualTo(ids);
    }

    @Test
    void aStepsTimeLeavesOutItsJobsSuspensions() {
        JobRecord record = new JobBuilder(11, "x")
                .on("n1", 1)
                .step("batch", "batch", 1, Phase.RUNNING, null)
                .build();
        var pause = new Pause(Site.START.plusSeconds(1), Site.START.plusSeconds(3));
        site.jobs.add(new JobRecord(
                record.job().during(new JobView.Times(Site.START, Site.START, null, List.of(pause))), record.steps()));

        assertThat(sacct("-nPo", "jobid,elapsedraw", "-j11")).isEqualTo("11|3\n11.batch|3\n");
    }

    @Test
    void aJobBeingClearedAwayStillRuns() {
        site.jobs.add(new JobBuilder(11, "x")
                .on("n1", 1)
                .ended(Phase.COMPLETING, null)
                .build());
        assertThat(sacct("-nPo", "state", "-j11", "-sR")).isEqualTo("RUNNING\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            -s CD,ca; 1 4
            -s R; 6 7
            -s PD,F; 3 8 9 10
            -s R -S today; 1 3 4 6 7
            -s R -S 09:23:56; 6 7
            -s CD -E 09:23:54; ''
            -s PREEMPTED; ''
            -r short; 10
            -u ada; 10
            -N n3; 7
            """)
    void filters(String options, String ids) {
        assertThat(sacct(("-XnPojobid " + options).split(" "))
                        .replace('\n', ' ')
                        .strip())
                .isEqualTo(ids);
    }

    @Test
    void byDefaultAUserSeesTheirOwnJobsOfToday() {
        site.identity = new GatewayCall.Identity(Site.ADA, false);
        assertThat(asked().filter().users()).containsExactly("1000");
        assertThat(asked().from()).isEqualTo("2027-01-02T00:00:00Z");
        assertThat(asked("-aD", "-Enow")).isEqualTo(new GatewayCall.History(JobFilter.ALL, asked().from(), null, true));
        assertThat(asked("-j1"))
                .isEqualTo(new GatewayCall.History(JobFilter.of(List.of(new JobId(1))), null, null, false));
    }

    @ParameterizedTest
    @CsvSource({
        "2026-12-31, 2026-12-31T00:00:00Z",
        "2026-12-31T23:59:58, 2026-12-31T23:59:58Z",
        "1:05 PM, 2027-01-02T13:05:00Z",
        "01/01, 2027-01-01T00:00:00Z",
        "123126, 2026-12-31T00:00:00Z",
        "12/31/26-08:30, 2026-12-31T08:30:00Z",
        "now-2days, 2026-12-31T09:23:58Z",
        "now-1hour, 2027-01-02T08:23:58Z",
        "now-58, 2027-01-02T09:23:00Z",
        "noon, 2027-01-02T12:00:00Z"
    })
    void readsTimes(String text, Instant expected) {
        assertThat(asked("-S", text).from()).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            -o Wattage; Invalid field requested: "Wattage"
            -o state%x; is not a width
            -S foo; Invalid time specification
            -S 2027-02-30; Invalid time specification
            -S now-1fortnight; Invalid time specification
            -S now -E today; start time is after
            -M other; there is no cluster other
            """)
    void refusesByName(String words, String complaint) {
        assertThatThrownBy(() -> sacct(words.split(" ")))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining(complaint);
    }
}
