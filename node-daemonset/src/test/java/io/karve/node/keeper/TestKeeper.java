package io.karve.node.keeper;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.karve.core.job.Attempt;
import io.karve.core.job.Owner;
import io.karve.core.node.Holding;
import io.karve.node.keeper.linux.ThisProcess;
import io.karve.protocol.agent.ToOperator;
import io.karve.protocol.keeper.FromKeeper;
import io.karve.protocol.launch.RegistryLogins;
import io.karve.protocol.link.Call;
import io.karve.protocol.link.Link;
import io.karve.protocol.link.Notice;
import io.karve.protocol.link.Receiver;
import io.karve.protocol.link.Vocabulary;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A real keeper process and an agent's end of its socket. It runs in a mount namespace of its own, in which the users
 * ada and bob exist.
 */
final class TestKeeper implements Receiver, AutoCloseable {
    static final Owner ADA = new Owner("ada", 41001, 41001, "ada");
    static final Owner BOB = new Owner("bob", 41002, 41002, "bob");
    /** An emulated machine asks for more. */
    static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("karve.patience", 20));

    private static final String AS_IN_A_POD =
            "ulimit -l 64 && ulimit -S -l 32 && ulimit -S -t 9999 && trap '' USR1 && umask 077"
                    + " && echo 500 >/proc/self/oom_score_adj && exec 7</etc/passwd";

    private static TestKeeper shared;

    final Path root;
    final Path state;
    final Map<String, String> settings = new HashMap<>();
    /** Shell commands that run as root in the keeper's mount namespace, before it starts. */
    String setUp = AS_IN_A_POD;

    List<String> wrapper = List.of();
    String classPath = System.getProperty("java.class.path");
    /** What the operator would say to a pull. */
    volatile Supplier<List<RegistryLogins.Login>> logins = List::of;

    Process process;
    Link link;

    private final Map<Attempt, List<Holding>> progress = new ConcurrentHashMap<>();
    private volatile FromKeeper.Inventory inventory;

    TestKeeper() throws IOException {
        assumeTrue(ThisProcess.IS_ROOT, "these tests make cgroups and users, which needs root");
        root = Files.createTempDirectory("karve-keeper");
        Files.setPosixFilePermissions(root, PosixFilePermissions.fromString("rwxr-xr-x"));
        state = Files.createDirectory(root.resolve("state"));
        Files.writeString(root.resolve("passwd"), """
                root:x:0:0::/root:/bin/sh
                ada:x:41001:41001:Ada:%s:/bin/bash
                bob:x:41002:41002:Bob:%s:/usr/sbin/nologin
                """.formatted(folderOf(ADA, "ada"), folderOf(BOB, "bob")));
        Files.writeString(root.resolve("group"), "root:x:0:\nada:x:41001:\nbob:x:41002:\nlab:x:41100:ada\n");
        settings.put("KARVE_STATE_DIR", state.toString());
        settings.put("KARVE_CGROUP", root.getFileName().toString());
        settings.put("KARVE_COMMANDS_DIR", "/opt/karve/bin");
        Path scratch = Files.setAttribute(Files.createDirectory(root.resolve("tmp")), "unix:mode", 01777);
        settings.put("KARVE_SCRATCH_DIR", scratch.toString());
        settings.put("POD_SECRET", "token");
    }

    /** One keeper for all tests that leave it as they found it. */
    static synchronized TestKeeper shared() throws IOException {
        if (shared == null) {
            shared = new TestKeeper().start();
            Runtime.getRuntime().addShutdownHook(new Thread(shared::close));
        }
        return shared;
    }

    static void eventually(Callable<Boolean> condition) {
        await().atMost(PATIENCE)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(5))
                .until(condition);
    }

    static boolean runs(long pid) {
        try {
            return !Files.readString(Path.of("/proc/" + pid + "/status")).contains("State:\tZ");
        } catch (IOException gone) {
            return false;
        }
    }

    Path folderOf(Owner user, String name) throws IOException {
        Path folder = Files.createDirectory(root.resolve(name));
        Files.setAttribute(folder, "unix:uid", (int) user.uid());
        return folder;
    }

    TestKeeper start() throws IOException {
        process = spawn();
        return connect();
    }

    Process spawn() throws IOException {
        String script = "mount --bind $0/passwd /etc/passwd && mount --bind $0/group /etc/group && " + setUp
                + " && exec \"$@\"";
        var command = new ArrayList<>(List.of("unshare", "--mount", "sh", "-c", script, root.toString()));
        command.addAll(wrapper);
        command.addAll(KeeperCommand.words());
        command.set(command.indexOf("-cp") + 1, classPath);
        var builder = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(root.resolve("start.log").toFile());
        builder.environment().putAll(settings);
        return builder.start();
    }

    /** As an agent does after its restart. */
    TestKeeper connect() {
        inventory = null;
        eventually(() -> {
            assertThat(process.isAlive()).withFailMessage(this::log).isTrue();
            try {
                var channel = SocketChannel.open(UnixDomainSocketAddress.of(state.resolve("keeper.sock")));
                link = Link.open(Link.Streams.of(channel), Link.Limits.TRUSTED, this);
                return true;
            } catch (IOException notYet) {
                return false;
            }
        });
        eventually(() -> {
            assertThat(process.isAlive()).withFailMessage(this::log).isTrue();
            return inventory != null;
        });
        return this;
    }

    void inItsNamespace(String command) throws IOException, InterruptedException {
        assertThat(new ProcessBuilder("nsenter", "-m", "-t", "" + process.pid(), "sh", "-c", command)
                        .start()
                        .waitFor())
                .isZero();
    }

    void kill() {
        process.destroyForcibly().onExit().join();
    }

    void terminate() {
        process.destroy();
        process.onExit().join();
    }

    FromKeeper.Inventory inventory() {
        return inventory;
    }

    List<Holding> progress(Attempt attempt) {
        return progress.computeIfAbsent(attempt, _ -> new CopyOnWriteArrayList<>());
    }

    /** The cgroups that hold this keeper's jobs. */
    List<Path> cgroups() throws IOException {
        return Pattern.compile("\"(/[^\"]+)\"")
                .matcher(Files.readString(state.resolve("cgroups.json")))
                .results()
                .map(found -> Path.of(found.group(1)))
                .toList();
    }

    TestJob job(String script) throws IOException {
        return new TestJob(this, script);
    }

    String log() {
        return TestJob.read(root.resolve("start.log")) + TestJob.read(state.resolve("keeper.log"));
    }

    @Override
    public Vocabulary vocabulary() {
        return new Vocabulary(FromKeeper.class, ToOperator.FindLogins.class);
    }

    @Override
    public Object answer(Link from, Call<?> call) {
        return new RegistryLogins(logins.get(), "Ask an admin.");
    }

    @Override
    public void receive(Link from, Notice notice) {
        switch ((FromKeeper) notice) {
            case FromKeeper.Inventory all -> {
                all.attempts()
                        .forEach(kept -> progress(kept.holding().attempt()).add(kept.holding()));
                inventory = all;
            }
            case FromKeeper.Progress(Holding holding) ->
                progress(holding.attempt()).add(holding);
        }
    }

    @Override
    public void close() {
        if (process != null) {
            terminate();
        }
        String log = log();
        try (Stream<Path> files = Files.walk(root)) {
            files.sorted(Comparator.reverseOrder())
                    .forEach(file -> file.toFile().delete());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        assertThat(log).doesNotContain("SEVERE", "Exception");
    }
}
