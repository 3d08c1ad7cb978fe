package io.karve.cli.main;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.cli.main.Shell.Result;
import io.karve.cli.site.JobBuilder;
import io.karve.core.job.Exit;
import io.karve.core.job.Phase;
import io.karve.jobspec.value.Environment;
import io.karve.jobspec.value.JobId;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobView;
import io.karve.protocol.gateway.Submission;
import io.karve.protocol.launch.ProcessLimits;
import io.karve.protocol.link.CallException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SbatchIT {
    private static final JobId ID = new JobId(7);

    private final Deque<JobView> ends = new ArrayDeque<>();
    private final AtomicInteger repliesToLose = new AtomicInteger();
    private Shell shell;
    private StandInAgent agent;

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        shell = new Shell(folder);
        agent = new StandInAgent(shell.socket(), (call, link) -> {
            if (repliesToLose.getAndDecrement() > 0) {
                link.close();
                link.awaitClose();
            }
            return switch (call) {
                case GatewayCall.Submit submit
                when submit.submission().options().containsValue("nowhere") ->
                    throw new CallException(CallException.Kind.INVALID, "there is no partition nowhere");
                case GatewayCall.Submit _ -> new GatewayCall.Submitted(ID, List.of());
                case GatewayCall.TestSubmit _ ->
                    new GatewayCall.Forecast(Instant.EPOCH, "main", List.of("n1", "n2"), 2);
                default -> ends.removeFirst();
            };
        });
    }

    @AfterEach
    void stop() throws IOException {
        agent.close();
    }

    private Submission submitted() {
        return agent.got(GatewayCall.Submit.class).getLast().submission();
    }

    @Test
    void theScriptsPathIsSentWhereThereIsOne() throws Exception {
        Result result = shell.run("printf '#!/bin/sh\\ntrue\\n' >job.sh; sbatch -Q job.sh secret; pwd");
        assertThat(submitted().script()).isEqualTo(result.out().strip() + "/job.sh");

        shell.run("sbatch --wrap true");
        assertThat(submitted().script()).isNull();
    }

    @Test
    void theCommandLineBeatsVariablesWhichBeatDirectives() throws Exception {
        Result result = shell.run("""
                mkdir 'dé jà'; cd 'dé jà'
                printf '#!/bin/sh\\r\\n#SBATCH -t 1 -p a -A a --mem=1G -D sub\\r\\n #SBATCH -N 2\\r\\ntrue\\r\\n' > 'tâche 1.sh'
                umask 027; ulimit -s 4096
                SBATCH_TIMELIMIT=2 SBATCH_PARTITION=b sbatch -t 3 --mem-per-cpu=2G './tâche 1.sh' -N 5 '' @é --namespace=x
                """);

        assertThat(result)
                .isEqualTo(new Result(
                        0,
                        "Submitted batch job 7\n",
                        "sbatch: warning: ./tâche 1.sh line 3 is taken as a comment: #SBATCH is indented\n"));
        assertThat(submitted().dir()).endsWith("/dé jà");
        assertThat(submitted().options())
                .isEqualTo(Map.of(
                        "name",
                        "tâche 1.sh",
                        "timeLimit",
                        "00:03:00",
                        "partition",
                        "b",
                        "account",
                        "a",
                        "memoryPerCpu",
                        "2G",
                        "workingDir",
                        submitted().dir() + "/sub"));
        assertThat(submitted().batch().args()).containsExactly("-N", "5", "", "@é", "--namespace=x");
        assertThat(submitted().batch().script().text()).doesNotContain("\r");
        assertThat(submitted().batch().limits()).isEqualTo(new ProcessLimits(0b010_111, 4 << 20));
    }

    @Test
    void theEnvironmentArrivesByteForByteAndNeverSteersTheJvm() throws Exception {
        Result result = shell.run("""
                module() { echo "loading $1"; }; readlink() { false; }; export -f module readlink
                export LINES=$'a\\nb' RAW=$'\\xff\\xfe' BIG=$(printf '%0100000d' 0) karve_home=mine SHELLOPTS PS1=x OLDPWD=/gone
                export JAVA_TOOL_OPTIONS=-Xbad _JAVA_OPTIONS=-Xbad JDK_JAVA_OPTIONS=-Xbad LD_LIBRARY_PATH=/lib/mine
                env a.b=c cat /proc/self/environ > expected
                env a.b=c sbatch --parsable --wrap 'echo hi'
                """);

        assertThat(result).isEqualTo(new Result(0, "7\n", ""));
        assertThat(submitted().batch().environment().toBytes())
                .isEqualTo(Files.readAllBytes(shell.folder().resolve("expected")));
        assertThat(submitted().batch().loginEnvironment()).isFalse();
        assertThat(submitted().batch().script().text()).isEqualTo("#!/bin/sh\necho hi\n");
        assertThat(submitted().options()).containsEntry("name", "wrap");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "/dev/stdin"})
    void aListOfExportsGoesOnTopOfTheLoginEnvironment(String file) throws Exception {
        Result result = shell.run("printf '#SBATCH -Q --export=A,B=2\\ntrue' | A=1 C=3 sbatch " + file);

        assertThat(result).isEqualTo(new Result(0, "", ""));
        assertThat(submitted().batch().environment()).isEqualTo(Environment.of(Map.of("A", "1", "B", "2")));
        assertThat(submitted().batch().loginEnvironment()).isTrue();
    }

    @Test
    void aLostReplyIsAskedForAgainWithTheSameKey() throws Exception {
        repliesToLose.set(2);

        assertThat(shell.run("sbatch --parsable --wrap true")).isEqualTo(new Result(0, "7\n", ""));
        assertThat(agent.got(GatewayCall.Submit.class))
                .hasSize(3)
                .containsOnly(agent.got(GatewayCall.Submit.class).getFirst());
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "missing.sh|1|missing.sh (No such file",
                ".|1|Is a directory",
                "/dev/null|1|is empty",
                "/dev/zero|1|over the limit",
                "--cpus=4 --wrap true|255|ambiguous",
                "--wrap echo hi|1|put quotes around",
                "-p nowhere --wrap true|1|no partition nowhere",
                "--wrap $'\\xff'|255|not UTF-8",
                "--$'\\e'[2J|255|--?[2J"
            })
    void aRefusalIsOneLineAndSlurmsExitCode(String args, int code, String complaint) throws Exception {
        Result result = shell.run("sbatch " + args);

        assertThat(result.code()).isEqualTo(code);
        assertThat(result.out()).isEmpty();
        assertThat(result.err()).startsWith("sbatch: ").contains(complaint).hasLineCount(1);
    }

    @ParameterizedTest
    @CsvSource({"COMPLETED,0,0,0", "FAILED,3,0,3", "FAILED,0,15,1", "OUT_OF_MEMORY,0,0,1", "CANCELLED,,,1"})
    void waitExitsAsTheJobDid(Phase phase, Integer code, Integer signal, int expected) throws Exception {
        ends.add(job(Phase.RUNNING, null));
        ends.add(job(phase, code == null ? null : new Exit(code, signal)));

        assertThat(shell.run("sbatch --wait --wrap true").code()).isEqualTo(expected);
        assertThat(ends).isEmpty();
    }

    @Test
    void testOnlySubmitsNothing() throws Exception {
        assertThat(shell.run("TZ=Asia/Tokyo sbatch --test-only --wrap true"))
                .isEqualTo(
                        new Result(
                                0,
                                "",
                                "sbatch: Job 0 to start at 1970-01-01T09:00:00 using 2 processors on nodes n[1-2] in partition main\n"));
        assertThat(agent.got(GatewayCall.Submit.class)).isEmpty();
    }

    @Test
    void aCopyElsewhereUsesItsCacheAndLoadsNoFabric8() throws Exception {
        Result result = shell.run("cp -a '" + Shell.DIST + "' 'a copy'\n" + """
                rm -rf socket.warm
                ln -s 'a copy/bin/sbatch' sbatch
                printf '%s\\n' -XX:AOTMode=on -Xlog:class+load:file=classes >> 'a copy/lib/jvm.options'
                ./sbatch --parsable --wrap true
                """);

        assertThat(result).isEqualTo(new Result(0, "7\n", ""));
        assertThat(shell.read("classes"))
                .contains("io.karve.cli.sbatch.Sbatch source: shared objects file")
                .doesNotContain("io.fabric8");
    }

    private static JobView job(Phase phase, Exit exit) {
        return new JobBuilder(ID.value(), "wrap").ended(phase, exit).build().job();
    }
}
