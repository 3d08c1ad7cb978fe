package io.karve.cli.pbs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.karve.cli.qsub.SharedCommand;
import io.karve.cli.site.JobBuilder;
import io.karve.cli.site.Site;
import io.karve.cli.site.Terminal;
import io.karve.jobspec.value.Dialect;
import io.karve.jobspec.value.JobName;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.link.CallException;
import java.io.IOException;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PbsCommandsTest {
    private final Site site = new Site();
    private final Terminal terminal = new Terminal(site);

    @Test
    void qstatListsLiveJobs() {
        assertThat(terminal.output(new Qstat())).isEqualTo("""
                Job id            Name             User              Time Use S Queue
                ----------------  ---------------- ----------------  -------- - -----
                6.karve           a-very-long-job* root              00:00:05 R main
                7.karve           big              root              00:00:05 R main
                8.karve           wide             root                     0 Q main
                9.karve           wide2            root                     0 Q main
                10.karve          held             ada                      0 H short
                """);
    }

    @Test
    void theAlternateTableHasSizesAndNodes() {
        assertThat(terminal.output(new Qstat(), "-rn", "-u", "root")).isEqualTo("""

                karve:
                                                                            Req'd  Req'd   Elap
                Job ID          Username Queue    Jobname    SessID NDS TSK Memory Time  S Time
                --------------- -------- -------- ---------- ------ --- --- ------ ----- - -----
                6.karve         root     main     a-very-lo*     --   1   2 2000mb 01:30 R 00:00
                   n1/0*2
                7.karve         root     main     big            --   2  16   16gb 51:00 R 00:00
                   n2/0+n3/0
                """);
    }

    @Test
    void anEndedJobNeedsXAndAnUnknownOneIsNamed() throws IOException {
        assertThat(terminal.run(new Qstat(), "3.karve"))
                .isEqualTo(new Terminal.Result(
                        35,
                        "",
                        "qstat: 3.karve Job has finished, use -x or -H to obtain historical job information\n"));
        Terminal.Result some = terminal.run(new Qstat(), "99", "8");
        assertThat(some.status()).isEqualTo(153);
        assertThat(some.err()).isEqualTo("qstat: Unknown Job Id 99.karve\n");
        assertThat(some.out()).contains("8.karve");
        JsonNode job = new ObjectMapper()
                .readTree(terminal.output(new Qstat(), "-x", "-f", "-F", "json", "3"))
                .at("/Jobs/3.karve");
        assertThat(job.get("job_state").asText()).isEqualTo("F");
        assertThat(job.get("Exit_status").intValue()).isEqualTo(271);
        assertThat(job.at("/Resource_List/ncpus").intValue()).isEqualTo(1);
    }

    @Test
    void anArrayIsOneLineUnlessItsSubjobsAreAskedFor() {
        site.jobs.clear();
        site.jobs.add(new JobBuilder(21, "a")
                .on("n1", 1)
                .option("arrayTask", "20_1/3/1-3:1")
                .build());
        site.jobs.add(new JobBuilder(22, "a")
                .option("arrayTask", "20_2/3/1-3:1")
                .option("array", "2-3")
                .build());
        assertThat(states()).containsExactly("20[].karve B");
        assertThat(states("-t")).containsExactly("20[].karve B", "20[1].karve R", "20[2].karve Q", "20[3].karve Q");
        site.jobs.removeFirst();
        assertThat(states()).containsExactly("20[].karve B");
        assertThat(states("20[3].karve")).containsExactly("20[3].karve Q");
        assertThat(terminal.output(new Qstat(), "-f", "20[]"))
                .contains("    array_state_count = Queued:2 Running:0 Exiting:0 Expired:1\n");
    }

    private Stream<String> states(String... args) {
        return terminal.output(new Qstat(), args)
                .lines()
                .skip(2)
                .map(line -> line.split(" +", -1))
                .map(cells -> cells[0] + " " + cells[4]);
    }

    @Test
    void queuesCountTheirJobs() {
        assertThat(terminal.output(new Qstat(), "-Q").replaceAll(" +", " "))
                .contains("\nmain 0 4 yes yes 2 2 0 0 0 0 Exec\nshort 0 1 yes yes 0 0 1 0 0 0 Exec\n");
        assertThat(terminal.output(new Qstat(), "-q").replaceAll(" +", " "))
                .contains("\nshort -- -- 00:30:00 -- 0 1 -- E R\n")
                .endsWith(" 2 3\n");
        assertThat(terminal.output(new Qstat(), "-Bf"))
                .contains("Server: karve\n", "    total_jobs = 5\n", "    default_queue = main\n");
        assertThat(terminal.run(new Qstat(), "nowhere").status()).isEqualTo(170);
    }

    @Test
    void pbsnodesShowsStatesAndJobs() {
        assertThat(terminal.output(new Pbsnodes(), "n1"))
                .startsWith("n1\n     Mom = n1\n")
                .contains("     state = free\n", "     jobs = 6.karve\n", "     resources_assigned.ncpus = 2\n");
        assertThat(terminal.output(new Pbsnodes(), "-l")).matches("n4 +offline +bad disk in the second slot\n");
        assertThat(terminal.output(new Pbsnodes(), "-aSj").replaceAll(" +", " "))
                .contains("\nn2 job-busy 1 1 0 25gb/31gb 0/8 0/0 1/2 7.karve\n");
    }

    @Test
    void qalterReplacesTheWholeSize() {
        terminal.output(new Qalter(), "-l", "select=2:ncpus=4:mpiprocs=4,walltime=60", "-o", "out", "8.karve");
        assertThat(((GatewayCall.ChangeJobs) site.calls.getLast()).fields())
                .isEqualTo(Map.of(
                        "nodes",
                        "2",
                        "tasksPerNode",
                        "4",
                        "tasks",
                        "",
                        "cpusPerTask",
                        "",
                        "gpusPerNode",
                        "",
                        "timeLimit",
                        "00:01:00",
                        "output",
                        "~/out"));
        assertThat(terminal.run(new Qalter(), "-l", "mem=4gb", "8").err()).contains("give select or nodes with it");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            '#PBS -N a' | | sge | pbs
            '#$ -N a' | | pbs | sge
            '' | -cwd | pbs | sge
            '' | -pe smp 2 | pbs | sge
            '' | -j y | pbs | sge
            '' | -l h_rt=60 | pbs | sge
            '' | -j oe | sge | pbs
            '' | -l select=1:ncpus=2 | sge | pbs
            '' | -N a | pbs | pbs
            '' | -N a | sge | sge
            '#PBS -N a;#$ -N b' | | sge | sge
            """)
    void qsubTellsItsDialectByDirectivesThenOptionsThenTheSite(
            String directives, @Nullable String options, String setting, String dialect) throws IOException {
        site.qsub = Dialect.parse(setting);
        terminal.write("job", (directives.replace(';', '\n') + "\ntrue\n").getBytes(UTF_8));
        Terminal.Result result =
                terminal.run(new SharedCommand("qsub"), (options == null ? "job" : options + " job").split(" "));
        assertThat(((GatewayCall.Submit) site.calls.getLast()).submission().options())
                .containsEntry("dialect", dialect);
        assertThat(result.err().contains("taken as a comment")).isEqualTo(directives.contains(";"));
    }

    @Test
    void gridEnginesOptionsDoNotGoWithPbsDirectives() throws IOException {
        terminal.write("job", "#PBS -N a\ntrue\n".getBytes(UTF_8));
        assertThatThrownBy(() -> terminal.run(new SharedCommand("qsub"), "-cwd", "job"))
                .hasMessageStartingWith("-cwd is an option of Grid Engine");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            qsub | -b y -t 0-9 true | qsub: -t 0-9: expected a whole number from 1 to 1000000
            qdel | 1[1-999999999].karve | expected a whole number from 1 to 1000000
            """)
    void aBadValueIsNamedByTheDialectThatHasTheWords(String command, String words, String message) {
        assertThat(terminal.run(new SharedCommand(command), words.split(" ", -1))
                        .err())
                .contains(message);
    }

    @Test
    void everyUserAsAStarIsGridEnginesEvenAtAPbsSite() {
        assertThat(terminal.output(new SharedCommand("qstat"), "-u", "*")).contains("job-ID", "ada");
    }

    @ParameterizedTest
    @CsvSource({"-j oe job, -l walltime", "-cwd job, -l h_rt"})
    void theClustersRefusalNamesTheDialectsOptions(String words, String time) throws IOException {
        terminal.write("job", "true\n".getBytes(UTF_8));
        site.replies.add(new CallException(CallException.Kind.INVALID, "--mem=9T is much; see --partition and --time"));

        assertThat(terminal.run(new SharedCommand("qsub"), words.split(" ", -1)).err())
                .isEqualTo("qsub: a memory of 9T is much; see -q and " + time + "\n");
    }

    @Test
    void aPbsIdIsPbsEvenAtAGridEngineSite() {
        site.qsub = Dialect.SGE;
        assertThat(terminal.output(new SharedCommand("qdel"), "20[3]")).isEmpty();
        assertThat(((GatewayCall.ChangeJobs) site.calls.getLast()).filter().tasks())
                .containsExactly(JobName.parse("20_3"));
    }
}
