package io.karve.cli.lsf;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.cli.site.Site;
import io.karve.cli.site.Terminal;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.Signal;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobFilter;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LsfCommandsTest {
    private final Site site = new Site();
    private final Terminal terminal = new Terminal(site);

    private static String trimmed(String text) {
        return text.replaceAll("(?m) +$", "");
    }

    private List<GatewayCall<?>> orders() {
        return site.calls.stream()
                .filter(call -> call instanceof GatewayCall.ChangeJobs || call instanceof GatewayCall.SignalJobs)
                .toList();
    }

    @Test
    void bjobsShowsTheCallersUnfinishedJobsInLsfsColumns() {
        assertThat(trimmed(terminal.output(new Bjobs()))).isEqualTo("""
                JOBID   USER    STAT  QUEUE      FROM_HOST   EXEC_HOST   JOB_NAME   SUBMIT_TIME
                6       root    RUN   main       login       2*n1        *-job-name Jan  2 09:23
                7       root    RUN   main       login       n2          big        Jan  2 09:23
                                                             n3
                8       root    PEND  main       login                   wide       Jan  2 09:23
                9       root    PEND  main       login                   wide2      Jan  2 09:23
                """);
    }

    @Test
    void bjobsTakesFieldsAndKnowsEndedJobsByTheirIds() {
        assertThat(terminal.run(
                        new Bjobs(), "-noheader", "-o", "id stat:-6 exit_code name:3 delimiter='|'", "3", "10", "99"))
                .isEqualTo(new Terminal.Result(255, "10| PSUSP|-|*ld\n3|  EXIT|143|*ap\n", "Job <99> is not found\n"));
        assertThat(terminal.output(new Bjobs(), "-json", "-o", "jobid stat", "1", "99")
                        .replaceAll("\\s", ""))
                .isEqualTo("""
                        {"COMMAND":"bjobs","JOBS":2,"RECORDS":[{"JOBID":"1","STAT":"DONE"},{"JOBID":"99","ERROR":"Job<99>isnotfound"}]}""");
    }

    @Test
    void bjobsChoosesByUserNameAndState() {
        assertThat(terminal.output(new Bjobs(), "-noheader", "-o", "id", "-u", "all", "-p"))
                .isEqualTo("8\n9\n10\n");
        assertThat(terminal.output(new Bjobs(), "-noheader", "-o", "id", "-J", "w*", "-a"))
                .isEqualTo("8\n9\n3\n");
        assertThat(terminal.run(new Bjobs(), "-q", "short"))
                .isEqualTo(new Terminal.Result(0, "", "No unfinished job found\n"));
    }

    @Test
    void queuesAndHostsCountSlots() {
        assertThat(terminal.output(new Bqueues())).isEqualTo("""
                QUEUE_NAME      PRIO STATUS          MAX JL/U JL/P JL/H NJOBS  PEND   RUN  SUSP
                main               1 Open:Active       -    -    -    -    38    20    18     0
                short              1 Open:Active       -    -    -    -     1     1     0     0
                """);
        assertThat(terminal.output(new Bhosts(), "-w", "n1", "n2", "n4")).isEqualTo("""
                HOST_NAME          STATUS         JL/U    MAX  NJOBS    RUN  SSUSP  USUSP    RSV
                n1                 ok                -      8      2      2      -      0      -
                n2                 closed_Full       -      8      8      8      -      0      -
                n4                 closed_Adm        -      8      0      0      -      0      -
                """);
    }

    @Test
    void lsloadShowsOnlyWhatNodesHaveReported() {
        site.nodes.add(Site.node("n5", 8, 0, false, null));

        assertThat(terminal.output(new Lsload(), "n1", "n5")).isEqualTo("""
                HOST_NAME        status  r15s   r1m  r15m    ut    pg    ls    it   tmp   swp   mem
                n1                   ok     -   2.2   1.8     -     -     -     -     -     - 29.3G
                n5              unavail     -     -     -     -     -     -     -     -     -     -
                """);
    }

    @Test
    void historyShowsNoFigureThatWasNotMeasured() {
        assertThat(terminal.output(new Bacct()).replaceAll(" +", " "))
                .contains(
                        "done jobs: 1 Total number of exited jobs: 2",
                        "Total CPU time consumed: - ",
                        "Maximum turnaround time: 2 ");
        assertThat(terminal.output(new Bhist(), "1").replaceAll(" +", " ")).contains("\n1 root okjob 0 - 2 0 - - 2");
        assertThat(terminal.output(new Bhist(), "-l", "4"))
                .contains("Completed <exit>; TERM_OWNER")
                .doesNotContain("CPU time");
    }

    @Test
    void bkillSaysOfEachJobHowItWent() {
        assertThat(terminal.run(new Bkill(), "6", "1", "99"))
                .isEqualTo(new Terminal.Result(
                        255,
                        "Job <6> is being terminated\n",
                        "Job <1>: Job has already finished\nJob <99>: No matching job found\n"));
        assertThat(orders())
                .singleElement()
                .isInstanceOfSatisfying(
                        GatewayCall.ChangeJobs.class,
                        call -> assertThat(call.filter().ids()).containsExactly(new JobId(6)));
    }

    @Test
    void withoutZeroANameMeansOnlyTheLatestJob() {
        assertThat(terminal.output(new Bkill(), "-J", "wide*")).isEqualTo("Job <9> is being terminated\n");
        assertThat(terminal.output(new Bkill(), "0")).hasLineCount(4).doesNotContain("<10>");
    }

    @ParameterizedTest
    @ValueSource(strings = {"-b", "", "99", "1", "-u,", "-J,", "0,6", "6[]"})
    void bkillNeverWidensASelection(String words) {
        assertThat(terminal.run(new Bkill(), words.split(",", -1)).status()).isEqualTo(255);
        assertThat(orders()).isEmpty();
    }

    @Test
    void anOwnersBstopStopsTheProcessesButNotTheClock() {
        site.identity = new GatewayCall.Identity(Site.ROOT, false);
        site.replies.addAll(List.of(
                site.call(new GatewayCall.ListJobs(JobFilter.ALL, false)),
                site.identity,
                new GatewayCall.Changed(List.of())));

        assertThat(terminal.run(new Bstop(), "6").err()).contains("time limit runs on");
        assertThat(orders())
                .singleElement()
                .isInstanceOfSatisfying(
                        GatewayCall.SignalJobs.class,
                        call -> assertThat(call.signal()).isEqualTo(Signal.STOP.number()));
    }
}
