package io.karve.cli.main;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.karve.cli.command.Caller;
import io.karve.cli.command.FileFacts;
import io.karve.cli.warm.Server;
import io.karve.jobspec.value.Environment;
import io.karve.protocol.warm.WarmFolder;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The real launcher against a server in this JVM, whose commands each test writes. */
class LauncherIT {
    /** A launcher that has no JVM to fall back on says so, and fails. */
    private static final String NO_JVM =
            "mkdir -p bin; cp " + Shell.DIST + "/bin/kubectl-karve bin/cmd; PATH=$PWD/bin:$PATH\n";

    private interface Body {
        int run(List<String> words, Caller caller) throws IOException, InterruptedException;
    }

    private final AtomicInteger runs = new AtomicInteger();
    private Shell shell;
    private WarmFolder folder;
    private Server server;
    private volatile Body body = (_, _) -> 0;

    @BeforeEach
    void start(@TempDir Path dir) throws IOException {
        shell = new Shell(dir);
        folder = WarmFolder.beside(shell.socket());
        Files.createDirectories(folder.keys());
        startServer();
    }

    private void startServer() throws IOException {
        server = new Server(
                (_, words, caller, _) -> {
                    runs.incrementAndGet();
                    try {
                        return body.run(words, caller);
                    } catch (IOException e) {
                        caller.err().println(e.getMessage());
                        return 9;
                    }
                },
                folder.vouched(),
                key -> WarmRehearsal.publish(folder, key));
        Files.writeString(folder.port(), server.port() + "\n");
    }

    @AfterEach
    void stop() throws IOException {
        server.close();
    }

    private Shell.Result run(String script) throws IOException, InterruptedException {
        return shell.run(NO_JVM + script);
    }

    private static Shell.Result printed(String out) {
        return new Shell.Result(0, out, "");
    }

    @Test
    void argumentsEnvironmentFolderAndLimitsArriveAsTheyAre() throws Exception {
        body = (words, caller) -> {
            caller.write("environ", caller.environment().toBytes());
            caller.out()
                    .print(words + " " + caller.limits() + " "
                            + Path.of(caller.workingDir()).getFileName());
            return 0;
        };
        assertThat(run("""
                mkdir 'real one'; ln -s 'real one' link; cd link; umask 027; ulimit -s 4096
                all=$(printf "$(printf '\\\\%03o' {1..255})")
                set -- KARVE_SOCKET=$KARVE_SOCKET "ALL=$all" 'odd.name=' text=1 TMOUT=1 POSIXLY_CORRECT=1 LC_ALL=C.UTF-8
                env -i "$@" ../bin/cmd '' -n $'a\\nb\\1' '%s \\' é
                env -i "$@" /bin/cat /proc/self/environ | cmp - environ
                """))
                .isEqualTo(printed(
                        "[, -n, a\nb\1, %s \\, é] ProcessLimits[umask=23, stackBytes=4194304, others={}] real one"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "printf ''",
                "printf \"$(printf '\\\\%03o' {1..255} 1 1 127 1 10 10)\"",
                "printf 'a\\0b\\0'",
                "yes | head -c 65536",
                "yes | head -c 65537",
                "head -c 3000000 /dev/urandom"
            })
    void bytesPassUnchangedThroughFilesAndStreams(String maker) throws Exception {
        body = (words, caller) -> {
            byte[] bytes = words.isEmpty() ? caller.in().readAllBytes() : caller.read(words.getFirst(), 4 << 20);
            caller.out().writeBytes(bytes);
            caller.err().writeBytes(bytes);
            caller.write("new/copy", bytes);
            return 0;
        };
        assertThat(run(maker + """
                 >data
                same() { cmp data out && cmp data err && cmp data new/copy && rm -r new && echo same; }
                cmd data >out 2>err && same
                cmd <data >out 2>err && same
                cmd <(cat data) >out 2>err && same
                """)).isEqualTo(printed("same\nsame\nsame\n"));
    }

    @Test
    void fileThatCannotBeOpenedOrWrittenIsAnErrorWithItsReason() throws Exception {
        body = (words, caller) -> {
            if (words.size() == 1) {
                caller.read(words.getFirst(), 10);
            } else {
                caller.write(words.getFirst(), new byte[1]);
            }
            return 0;
        };
        Shell.Result result = run("cmd missing; cmd bin; cmd bin write; cmd /dev/full write");
        assertThat(result.code()).isEqualTo(9);
        assertThat(result.err().lines())
                .startsWith("missing (No such file or directory)", "bin (Is a directory)", "bin (Is a directory)")
                .endsWith("the file could not be written to its end");
    }

    @Test
    void factsOfAFileAreThoseThatAProcessOfItsOwnWouldFind() throws Exception {
        var seen = new CopyOnWriteArrayList<FileFacts>();
        body = (words, caller) -> {
            seen.add(caller.describe(words.getFirst()));
            return 0;
        };
        assertThat(run("""
                echo data >./-a; chmod 640 ./-a; ln -s ./-a link; touch -m -d @-1.25 ./-a; touch -a -d @1.000000001 ./-a
                cmd -a; cmd link; cmd bin; cmd missing
                """)).isEqualTo(new Shell.Result(9, "", "missing (No such file or directory)\n"));
        var own = new ProcessCaller(Environment.EMPTY).describe(shell.folder() + "/link");
        assertThat(own).isEqualTo(new FileFacts(0100640, 5, Instant.ofEpochMilli(-1250), Instant.ofEpochSecond(1, 1)));
        assertThat(seen).startsWith(own, own).extracting(FileFacts::isRegular).containsExactly(true, true, false);
    }

    @Test
    void inputThatNobodyAsksForIsLeftAndAClosedOneIsEmpty() throws Exception {
        body = (words, caller) -> words.isEmpty() ? 0 : caller.in().readAllBytes().length;
        assertThat(run("seq 3 | while read -r n; do cmd; echo $n; done; cmd read <&-; echo $?"))
                .isEqualTo(printed("1\n2\n3\n0\n"));
    }

    @Test
    void onlyDevNullIsKnownToBeNoInput() throws Exception {
        body = (_, caller) -> caller.hasInput() ? 1 : 0;
        assertThat(run("cmd </dev/null; echo $?; : | cmd; echo $?")).isEqualTo(printed("0\n1\n"));
    }

    @Test
    void outputAndErrorsKeepTheirOrderInOneFile() throws Exception {
        body = (_, caller) -> {
            for (int line = 1; line <= 20_000; line++) {
                (line % 7_000 == 0 ? caller.err() : caller.out()).println(line);
            }
            return 0;
        };
        assertThat(run("cmd 2>&1 | cmp - <(seq 20000)")).isEqualTo(printed(""));
    }

    @Test
    void outputThatCannotBeWrittenIsNoSuccess() throws Exception {
        body = (words, caller) -> {
            caller.out().print("y\n".repeat(Integer.parseInt(words.getFirst())));
            return 0;
        };
        assertThat(run("""
                cmd 1000000 | head -1; echo ${PIPESTATUS[0]}
                for lines in 1 100000; do cmd $lines >/dev/full 2>/dev/null; echo $?; done
                """)).isEqualTo(printed("y\n141\n1\n1\n"));
    }

    @Test
    void signalsToTheWholeGroupAreForwardedAndCostNoOutput() throws Exception {
        body = (_, caller) -> {
            var signals = new LinkedBlockingQueue<Integer>();
            caller.forwardSignals(signals::add);
            caller.out().print("y\n".repeat(40_000));
            caller.out().flush();
            int first = signals.take();
            caller.write("first", new byte[0]);
            return first + signals.take();
        };
        assertThat(run("""
                mkfifo pipe; set -m; cmd >pipe & exec <pipe
                read -r _; kill -USR1 -- -$!
                until [ -e first ]; do sleep 0.02; done; kill -TERM -- -$!
                wc -l; set +m; wait $!; echo $?
                """).out()).isEqualTo("39999\n25\n");
    }

    @Test
    void killedLauncherIsNotTheEndOfItsInputAndLeavesNoReader() throws Exception {
        var outcome = new CompletableFuture<String>();
        body = (_, caller) -> {
            caller.write("got", caller.in().readNBytes(1));
            caller.write("reading", new byte[0]);
            try {
                outcome.complete("read " + caller.in().read());
            } catch (IOException e) {
                outcome.complete("failed");
            }
            return 0;
        };
        assertThat(run("""
                mkfifo pipe; cmd <pipe & exec 3>pipe; printf x >&3
                until [ -e reading ]; do sleep 0.02; done
                reader=$(pgrep -P $! -x cat | head -1); kill -KILL $!
                while grep -qs '^State:.[^Z]' /proc/$reader/status; do sleep 0.02; done; echo gone
                """).out()).isEqualTo("gone\n");
        assertThat(outcome.get(30, TimeUnit.SECONDS)).isEqualTo("failed");
    }

    @ParameterizedTest
    @CsvSource({"Asia/Tokyo, Asia/Tokyo", ":Europe/Oslo, Europe/Oslo", "XYZ-3:30, +03:30"})
    void zoneIsTheCallers(String variable, String zone) throws Exception {
        body = (_, caller) -> {
            caller.out().print(caller.zone());
            return 0;
        };
        assertThat(run("TZ=" + variable + " cmd")).isEqualTo(printed(zone));
    }

    @Test
    void commandStartsOverInItsOwnJvmOnlyIfNothingHasComeOfIt() throws Exception {
        body = (words, caller) -> {
            if (words.contains("late")) {
                caller.out().println("once");
            }
            caller.needOwnProcess();
            return 0;
        };
        assertThat(shell.run("sbatch --version; sbatch late; echo $?").out()).isEqualTo("slurm 23.11.0\nonce\n1\n");
        assertThat(runs).hasValue(2);
    }

    @Test
    void commandThatOutgrowsItsUsersShareIsEndedAndGivesItBack() throws Exception {
        body = (words, caller) -> caller.in().readNBytes(Integer.parseInt(words.getFirst())).length % 256;
        Shell.Result result = run("cmd 100000000 </dev/zero; echo $?; cmd 30000007 </dev/zero; echo $?");
        assertThat(result.out()).isEqualTo("1\n135\n");
        assertThat(result.err()).contains("which is the limit");
    }

    @Test
    void squeueThatLosesItsServerFailsInTheWordsThatToolsRetryOn() throws Exception {
        body = (_, _) -> {
            throw new InternalError("hangs up");
        };
        assertThat(run("cp bin/cmd bin/squeue; squeue").err())
                .startsWith("slurm_load_jobs error: Unable to contact slurm controller");
    }

    @Test
    void keyOfAnEarlierServerIsReplaced() throws Exception {
        assertThat(run("cmd")).isEqualTo(printed(""));
        server.close();
        startServer();
        assertThat(run("cmd")).isEqualTo(printed(""));
        assertThat(runs).hasValue(2);
    }

    @Test
    void programOnADeadServersPortLearnsNothingOfTheCommand() throws Exception {
        assertThat(run("cmd")).isEqualTo(printed(""));
        try (var other = new ServerSocket(0, 8, InetAddress.getLoopbackAddress())) {
            Files.delete(folder.port());
            Process launcher = shell.start("sed -i 's/^[0-9]*/%d/' %s/*; TOKEN=hush sbatch --version"
                    .formatted(other.getLocalPort(), folder.keys()));
            try (var connection = other.accept()) {
                connection.getOutputStream().write("0".repeat(32).getBytes(UTF_8));
                assertThat(new String(connection.getInputStream().readAllBytes(), UTF_8))
                        .matches("\\d+\0\\p{XDigit}{32}\0\0");
            }
            assertThat(shell.finish(launcher)).isEqualTo(printed("slurm 23.11.0\n"));
        }
    }

    @Test
    void oneUsersKeyIsNotAnothers() throws Exception {
        assertThat(run("""
                cmd; read -r port hello _ <socket.warm/keys/$EUID
                say() { exec 3<>/dev/tcp/127.0.0.1/$port; printf '%s\\0' "$@" '' >&3; head -c 32 <&3 | wc -c; }
                say 4242 ''; say 4242 $hello; say $EUID ${hello%?}x; say $EUID $hello
                """)).isEqualTo(printed("1\n0\n0\n32\n"));
    }
}
