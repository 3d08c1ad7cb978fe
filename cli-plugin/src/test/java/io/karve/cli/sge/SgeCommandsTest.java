package io.karve.cli.sge;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.karve.cli.selection.Lists;
import io.karve.cli.site.JobBuilder;
import io.karve.cli.site.Site;
import io.karve.cli.site.Terminal;
import io.karve.cli.site.Terminal.Result;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.GatewayCall.JobChange;
import java.io.IOException;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The layouts and messages are those that Grid Engine 8.1.9 printed for such jobs. */
class SgeCommandsTest {
    private final Site site = new Site();
    private final Terminal terminal = new Terminal(site).export("USER", "root");

    @BeforeEach
    void addAnArray() {
        site.jobs.add(new JobBuilder(21, "a <sweep>")
                .on("n4", 1)
                .option("arrayTask", "20_1/5/1-9:2")
                .build());
        site.jobs.add(new JobBuilder(23, "a <sweep>")
                .reason("Dependency")
                .option("arrayTask", "20_3/5/1-9:2")
                .option("array", "3-9:2%1")
                .build());
    }

    private GatewayCall.ChangeJobs lastChange() {
        return (GatewayCall.ChangeJobs) site.calls.getLast();
    }

    @Test
    void qstatListsTheCallersJobsWithThoseThatRunFirst() {
        assertThat(terminal.output(new Qstat())).isEqualTo("""
                job-ID  prior   name       user         state submit/start at     queue                          slots ja-task-ID\s
                -----------------------------------------------------------------------------------------------------------------
                      6 1.00000 a-very-lon root         r     01/02/2027 09:23:53 main@n1                            2       \s
                      7 0.99999 big        root         r     01/02/2027 09:23:53 main@n2                           16       \s
                     20 0.99985 a_<sweep>  root         r     01/02/2027 09:23:53 main@n4                            1 1
                      8 0.99998 wide       root         qw    01/02/2027 09:23:53                                    4       \s
                      9 0.99997 wide2      root         qw    01/02/2027 09:23:53                                   16       \s
                     20 0.99983 a_<sweep>  root         hqw   01/02/2027 09:23:53                                    1 3-9:2
                """);
        assertThat(terminal.output(new Qstat(), "-u", "nobody")).isEmpty();
        assertThat(terminal.output(new Qstat(), "-u", "*", "-s", "h", "-g", "d")
                        .lines()
                        .skip(2))
                .extracting(line -> line.strip().replaceAll(" .* hqw .* 1\\b", ""))
                .containsExactlyInAnyOrder("10", "20 3", "20 5", "20 7", "20 9");
    }

    @Test
    void qstatDescribesAJobAndPrintsXml() {
        assertThat(terminal.output(new Qstat(), "-j", "wide"))
                .contains(
                        "job_number:                 8\n",
                        "submission_time:            Sat Jan  2 09:23:53 2027\n",
                        "hard resource_list:         h_rt=300\n");
        assertThat(terminal.run(new Qstat(), "-j", "1"))
                .isEqualTo(new Result(1, "", "Following jobs do not exist: \n1\n"));
        assertThat(terminal.output(new Qstat(), "-xml", "-s", "h")).endsWith("""
                  <queue_info>
                  </queue_info>
                  <job_info>
                    <job_list state="pending">
                      <JB_job_number>20</JB_job_number>
                      <JAT_prio>0.99983</JAT_prio>
                      <JB_name>a &lt;sweep&gt;</JB_name>
                      <JB_owner>root</JB_owner>
                      <state>hqw</state>
                      <JB_submission_time>2027-01-02T09:23:53</JB_submission_time>
                      <queue_name></queue_name>
                      <slots>1</slots>
                      <tasks>3-9:2</tasks>
                    </job_list>
                  </job_info>
                </job_info>
                """);
    }

    @Test
    void qdelTakesIdsTasksAndPatternsOfOnesOwn() {
        assertThat(terminal.run(new Qdel(), "6,20.5", "wide*", "held", "99"))
                .isEqualTo(
                        new Result(1, """
                        root has registered the job 6 for deletion
                        root has deleted job-array task 20.5
                        root has deleted job 8
                        root has deleted job 9
                        """, "denied: job \"held\" does not exist\ndenied: job \"99\" does not exist\n"));
        assertThat(lastChange().filter().ids()).hasToString("[6, 20, 8, 9]");
        assertThat(lastChange().filter().tasks()).hasToString("[20_5]");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "99", "nosuch", "6.1"})
    void wordsThatNameNoJobChangeNone(String word) {
        assertThat(terminal.run(new Qdel(), word).status()).isEqualTo(1);
        assertThat(site.calls).noneMatch(GatewayCall.ChangeJobs.class::isInstance);
    }

    @Test
    void listOfHighTasksCannotFillTheMemory() {
        assertThatThrownBy(() -> Lists.jobs(List.of("12_999999,".repeat(10_000))))
                .hasMessageContaining("may add up to");
        String ranges =
                IntStream.range(0, 1000).mapToObj(i -> "20.1-" + (999_000 + i)).collect(Collectors.joining(","));
        assertThat(terminal.run(new Qdel(), ranges).err()).contains("may add up to");
    }

    @Test
    void aCommandCanBeTheDefaultButNotAScriptsWish() throws IOException {
        terminal.write("job", "#$ -b y\ntrue\n".getBytes(UTF_8));
        assertThat(terminal.run(new Qsub(), "job").err()).contains("-b y means nothing in a script");

        terminal.write(terminal.workingDir() + "/.sge_request", "-b y\n".getBytes(UTF_8));
        assertThat(terminal.output(new Qsub(), "hostname", "-f")).contains("(\"hostname\") has been submitted");
    }

    @Test
    void qalterSetsFieldsBeforeItReleases() {
        assertThat(terminal.output(
                        new Qalter(), "-h", "U", "-l", "h_rt=60", "-pe", "mpi", "4", "-o", "logs/", "-tc", "3", "20"))
                .contains("modified hard resource list of job 20\n")
                .endsWith("modified hold of job 20\n");
        assertThat(lastChange().change()).isEqualTo(JobChange.RELEASE);
        assertThat(new TreeMap<>(((GatewayCall.ChangeJobs) site.calls.get(site.calls.size() - 2)).fields()))
                .hasToString(
                        "{arrayTaskThrottle=3, nodes=, output=logs/%x.o%A.%a, tasks=4, tasksPerNode=, timeLimit=00:01:00}");
        assertThat(terminal.run(new Qalter(), "-V", "8").err()).contains("-V is not supported: it is fixed");
    }
}
