package io.karve.node.keeper;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.karve.core.job.Owner;
import io.karve.core.node.End;
import io.karve.core.node.Holding;
import io.karve.jobspec.value.Bytes;
import io.karve.jobspec.value.Environment;
import io.karve.protocol.launch.ProcessLimits;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class LaunchTest {
    private TestKeeper keeper;

    @BeforeEach
    void findKeeper() throws IOException {
        keeper = TestKeeper.shared();
    }

    @Test
    void scriptRunsAsItsUserWithAllGroupsAndItsArguments() throws IOException {
        TestJob job = keeper.job("id -u; id -g; id -G; printf '<%s>' \"$@\"; stat -c ' %U %a' \"$0\"");
        job.args = List.of("a b", "it's", "$(id)", "é");
        assertThat(job.run()).isEqualTo("41001\n41001\n41001 41100\n<a b><it's><$(id)><é> ada 700\n");
        assertThat(job.stages()).isSorted().endsWith(Holding.Stage.ENDED);
        assertThat(Files.getAttribute(job.folder.resolve("out"), "unix:uid")).isEqualTo(41001);
    }

    @ParameterizedTest
    @CsvSource({"exit 143, 143:0", "kill -TERM $$, 0:15", "exit 127, 127:0"})
    void exitCodeAndSignalAreToldApart(String script, String exit) throws IOException {
        End end = keeper.job(script).start().end();
        assertThat(end.cause()).isEqualTo(End.Cause.EXITED);
        assertThat(end.exit()).hasToString(exit);
    }

    @Test
    void environmentArrivesByteForByte() throws IOException {
        var everyByte = new StringBuilder();
        IntStream.range(1, 256).forEach(code -> everyByte.append((char) code));
        var entries = new StringBuilder("PATH=/opt/karve/bin:/usr/bin\0BASH_FUNC_module%%=() {  echo \"$1\"\n}\0");
        entries.append("ALL=")
                .append(everyByte)
                .append("\0BIG=")
                .append("x'\\".repeat(40_000))
                .append("\0-odd name=${K0}\0IFS=x\0K1=\0");
        IntStream.range(0, 2000).forEach(i -> entries.append("V").append(i).append("=value\0"));
        byte[] sent = entries.toString().getBytes(ISO_8859_1);
        TestJob job = keeper.job("cat /proc/$$/environ >environ; module loaded");
        job.environment = Environment.fromBytes(sent);
        assertThat(job.run()).isEqualTo("loaded\n");
        assertThat(Environment.fromBytes(Files.readAllBytes(job.folder.resolve("environ")))
                        .without(name -> name.startsWith("SLURM_") || name.endsWith("TMPDIR"))
                        .toBytes())
                .isEqualTo(sent);
    }

    @Test
    void nothingOfTheKeeperIsInherited() throws Exception {
        TestJob job = keeper.job("""
                grep -E '^(SigBlk|SigIgn|CapInh|CapPrm|CapEff|CapAmb|NoNewPrivs)' /proc/self/status | cut -f2 | tr -d '0\\n'
                ls /proc/self/fd | tr '\\n' ' '
                echo "${POD_SECRET-unset} $(umask) $(ulimit -s) $(cat /proc/self/oom_score_adj) $PATH"
                echo $(ulimit -t) $(ulimit -l)
                [ "$(cut -d' ' -f6 /proc/$$/stat)" = $$ ]""");
        job.limits = new ProcessLimits(027, 12 << 20);
        // Raising a hard limit needs CAP_SYS_RESOURCE, which root in a container often lacks.
        boolean mayRaise = new ProcessBuilder("sh", "-c", "ulimit -l 64 && ulimit -l 65")
                        .start()
                        .waitFor()
                == 0;
        assertThat(job.run().lines())
                .containsExactly(
                        "0 1 2 3 unset 0027 12288 0 /opt/karve/bin:/usr/bin:/bin",
                        mayRaise ? "unlimited unlimited" : "unlimited 64");
    }

    @Test
    void loginEnvironmentGoesUnderTheJobsOwn() throws IOException {
        Files.writeString(
                keeper.root.resolve("ada/.bash_profile"), "echo hello; export A=profile B=profile; sleep 999 &\n");
        TestJob job = keeper.job("echo $A $B $USER $HOME $SHELL ${PATH%%:*}");
        job.environment = Environment.of(Map.of("B", "job"));
        job.login = true;
        assertThat(job.run())
                .isEqualTo("profile job ada " + keeper.root.resolve("ada") + " /bin/bash /opt/karve/bin\n");
    }

    @Test
    void scriptWithNoInterpreterLineRunsUnderTheUsersShell() throws IOException {
        TestJob job = keeper.job("");
        job.script = Bytes.of("readlink /proc/$$/exe; true");
        assertThat(job.run()).endsWith("/bash\n");
    }

    @Test
    void pathsStartAtHomeAndMissingOutputFoldersAreMadeAsTheUser() throws IOException {
        TestJob job = keeper.job("pwd; echo oops >&2");
        job.workingDir = "~";
        job.output = "~/logs/a b/é.out";
        job.error = "-logs/err";
        job.run();
        TestJob reader = keeper.job("cat ~ada/logs/*/*.out ~ada/-logs/err; stat -c %U ~ada/logs");
        assertThat(reader.run()).isEqualTo(keeper.root.resolve("ada") + "\noops\nada\n");
    }

    @ParameterizedTest
    @CsvSource({"false, in", "true, oldin"})
    void outputIsEmptiedUnlessAppendedTo(boolean append, String expected) throws IOException {
        TestJob job = keeper.job("cat");
        Files.setAttribute(Files.writeString(job.folder.resolve("out"), "old"), "unix:uid", 41001);
        job.input = Files.writeString(job.folder.resolve("input"), "in")
                .getFileName()
                .toString();
        job.append = append;
        assertThat(job.run()).isEqualTo(expected);
    }

    static Stream<Arguments> faultyJobs() {
        return Stream.of(
                fault("the working folder /no/such does not exist", job -> job.workingDir = "/no/such"),
                fault("../new/err as ada: Permission denied", job -> job.error = "../new/err"),
                fault("/etc/passwd as ada: Permission denied", job -> job.error = "/etc/passwd"),
                fault("/tmp is a folder", job -> job.error = "/tmp"),
                fault("/etc/passwd is not a folder", job -> job.error = "/etc/passwd/err"),
                fault("missing does not exist", job -> job.input = "missing"),
                fault("interpreter \"/bin/bsah\" is not a program", job -> job.script = Bytes.of("#! /bin/bsah -e\n")),
                fault("NUL", job -> job.args = List.of("a\0b")),
                fault("does not know the user eve", job -> job.owner = new Owner("eve", 41003, 41003, "eve")),
                fault("an id that no user", job -> job.owner = new Owner("eve", 0xffff_ffffL, 41003, "eve")));
    }

    private static Arguments fault(String reason, Consumer<TestJob> change) {
        return Arguments.of(reason, change);
    }

    @ParameterizedTest
    @MethodSource("faultyJobs")
    void launchThatCannotWorkSaysWhyAndCreatesNothing(String reason, Consumer<TestJob> change) throws IOException {
        TestJob job = keeper.job("touch ran");
        job.output = job.folder + "/logs/out";
        change.accept(job);
        End end = job.start().end();
        assertThat(end.message()).contains(reason);
        assertThat(end.cause()).isEqualTo(End.Cause.LAUNCH_FAILED);
        assertThat(end.started()).isNull();
        assertThat(job.folder).isEmptyDirectory();
    }

    @Test
    void launchThatHangsStallsOnlyItsJobAndCanBeStopped() throws Exception {
        TestJob hung = keeper.job("touch ran");
        new ProcessBuilder("mkfifo", "-m", "666", hung.folder + "/fifo").start().waitFor();
        hung.error = "fifo";
        hung.start();
        TestKeeper.eventually(() -> Files.exists(hung.folder.resolve("out")));
        assertThat(keeper.job("echo other").run()).isEqualTo("other\n");
        End end = hung.stop().end();
        assertThat(end.cause()).isEqualTo(End.Cause.STOPPED);
        assertThat(end.started()).isNull();
    }

    @Test
    void launchThatWaitsForNssCanBeStopped() throws Exception {
        // One that does not remember the user's groups.
        try (var fresh = new TestKeeper().start()) {
            fresh.inItsNamespace(
                    "mkfifo " + fresh.root + "/silent && mount --bind " + fresh.root + "/silent /etc/group");
            TestJob hung = fresh.job("touch ran").start();
            TestKeeper.eventually(() -> fresh.process
                    .children()
                    .anyMatch(child -> child.info().command().orElse("").endsWith("/setpriv")));
            assertThat(hung.stop().end()).extracting(End::cause, End::started).containsExactly(End.Cause.STOPPED, null);
            assertThat(hung.folder).isEmptyDirectory();
        }
    }

    @Test
    void repeatedOrdersRunTheScriptOnce() throws IOException {
        TestJob job = keeper.job("echo ran >>runs");
        job.start().start().end();
        job.start().stop();
        keeper.job("true").run();
        assertThat(job.read("runs")).isEqualTo("ran\n");
        assertThat(job.stages()).doesNotHaveDuplicates();
    }

    @Test
    void scriptAndTasksAreToldTheirProcessIdsAndTheJobsTimes() throws IOException {
        String tell =
                "echo $((SLURM_TASK_PID - $$)) $((SLURM_JOB_END_TIME - SLURM_JOB_START_TIME)) $((EPOCHSECONDS - SLURM_JOB_START_TIME < 60))";
        TestJob job = keeper.job(tell);
        job.seconds = 600;
        assertThat(job.hold().step(0, tell).spawn(1).finish().out(0)).isEqualTo("0 600 1\n");
        assertThat(job.run()).isEqualTo("0 600 1\n");
    }
}
