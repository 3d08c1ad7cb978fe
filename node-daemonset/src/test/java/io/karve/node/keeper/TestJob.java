package io.karve.node.keeper;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.karve.core.hardware.Allocation;
import io.karve.core.hardware.Share;
import io.karve.core.job.Attempt;
import io.karve.core.job.Exit;
import io.karve.core.job.Owner;
import io.karve.core.node.End;
import io.karve.core.node.Holding;
import io.karve.jobspec.value.Bytes;
import io.karve.jobspec.value.Environment;
import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.Memory;
import io.karve.jobspec.value.TimeLimit;
import io.karve.protocol.keeper.ToKeeper;
import io.karve.protocol.launch.Batch;
import io.karve.protocol.launch.JobFiles;
import io.karve.protocol.launch.JobScripts;
import io.karve.protocol.launch.Launch;
import io.karve.protocol.launch.ProcessLimits;
import io.karve.protocol.step.StepId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/** A job of ada's in a folder of its own. A test changes the fields that matter to it, and then starts it. */
final class TestJob {
    static final IndexSet ALL_CPUS =
            IndexSet.parse(read(Path.of("/proc/self/status")).replaceAll("(?s).*Cpus_allowed_list:\t([^\n]*).*", "$1"));
    private static final AtomicLong LAST_ID = new AtomicLong();

    final Attempt attempt = new Attempt(new JobId(LAST_ID.incrementAndGet()), 1);
    final Path folder;
    Bytes script;
    Owner owner = TestKeeper.ADA;
    String workingDir;
    String input = "/dev/null";
    String output = "out";
    String error = "out";
    boolean append;
    List<String> args = List.of();
    Environment environment = Environment.of(Map.of("PATH", "/usr/bin:/bin"));
    boolean login;
    ProcessLimits limits = ProcessLimits.DEFAULT;
    IndexSet cpus = ALL_CPUS;
    IndexSet gpus = IndexSet.EMPTY;
    long megabytes = 200;
    int processes = 200;
    double ofNode = 1;
    List<String> denied = List.of();
    Map<String, String> agents = Map.of();
    Map<String, String> options = new HashMap<>();
    int restarts;
    long seconds;
    JobScripts scripts;
    Duration grace = Duration.ofMinutes(10);

    private final TestKeeper keeper;

    TestJob(TestKeeper keeper, String script) throws IOException {
        this.keeper = keeper;
        this.script = Bytes.of("#!/bin/bash\n" + script + "\n");
        folder = keeper.folderOf(owner, "job" + attempt);
        workingDir = folder.toString();
    }

    static String read(Path file) {
        try {
            return new String(Files.readAllBytes(file), UTF_8);
        } catch (IOException missing) {
            return "";
        }
    }

    TestJob hold() {
        keeper.link.send(holdOrder());
        return this;
    }

    TestJob foretell() {
        keeper.link.send(new ToKeeper.Foretell(holdOrder(), batch()));
        return this;
    }

    private Batch batch() {
        return new Batch(script, args, environment, login, limits);
    }

    private ToKeeper.Hold holdOrder() {
        var share = new Share("n1", "boot", cpus, cpus.size(), new Memory(megabytes), gpus, 1);
        var launch = new Launch(
                attempt,
                owner,
                "test",
                "main",
                "karve",
                options,
                new Allocation(List.of(share)),
                agents,
                new TimeLimit(seconds),
                grace,
                processes,
                restarts,
                new JobFiles(workingDir, input, output, error, append),
                "login",
                "/",
                List.of());
        return new ToKeeper.Hold(launch, share, new ToKeeper.Confinement(cpus, denied, ofNode), scripts);
    }

    TestJob start() {
        hold();
        keeper.link.send(new ToKeeper.Run(attempt, batch()));
        return this;
    }

    TestJob stop() {
        keeper.link.send(new ToKeeper.Stop(attempt));
        return this;
    }

    Holding await(Holding.Stage stage) {
        TestKeeper.eventually(() -> stages().contains(stage) || stages().contains(Holding.Stage.ENDED));
        return keeper.progress(attempt).stream()
                .filter(holding -> holding.stage() == stage)
                .findFirst()
                .orElseThrow(() -> new AssertionError(
                        "never " + stage + ": " + keeper.progress(attempt).getLast()));
    }

    List<Holding.Stage> stages() {
        return keeper.progress(attempt).stream().map(Holding::stage).toList();
    }

    End end() {
        return await(Holding.Stage.ENDED).end();
    }

    /** Runs it, checks that it succeeded, and gives its output. */
    String run() {
        End end = start().end();
        assertThat(end.cause()).as("%s %s", end, read("out")).isEqualTo(End.Cause.EXITED);
        assertThat(end.exit()).as(read("out")).isEqualTo(Exit.SUCCESS);
        return read("out");
    }

    String read(String file) {
        return read(folder.resolve(file));
    }

    /** Waits for a whole line in the file. */
    String awaitLine(String file) {
        TestKeeper.eventually(() -> read(file).endsWith("\n"));
        return read(file).strip();
    }

    long awaitPid(String file) {
        return Long.parseLong(awaitLine(file));
    }

    /** Ends a script's {@code until [ -e go ]} loop. */
    void go() throws IOException {
        Files.createFile(folder.resolve("go"));
    }

    TestStep step(int number, String script) {
        return new TestStep(keeper, new StepId(attempt, number), folder, List.of("bash", "-c", script));
    }
}
