package io.karve.node.keeper;

import io.karve.node.energy.Rapl;
import io.karve.node.keeper.cgroup.Cgroups;
import io.karve.node.keeper.container.Containers;
import io.karve.node.keeper.image.Images;
import io.karve.node.keeper.jobs.Host;
import io.karve.node.keeper.jobs.JobMounts;
import io.karve.node.keeper.jobs.Jobs;
import io.karve.node.keeper.journal.Journal;
import io.karve.node.keeper.launch.BatchLauncher;
import io.karve.node.keeper.launch.CommandPath;
import io.karve.node.keeper.launch.Scratch;
import io.karve.node.keeper.linux.FullDisk;
import io.karve.node.keeper.linux.ThisProcess;
import io.karve.node.keeper.linux.Trees;
import io.karve.node.keeper.pmi.StepPmi;
import io.karve.node.keeper.steps.Backlog;
import io.karve.node.keeper.steps.Steps;
import io.karve.node.keeper.usage.Sensors;
import io.karve.node.log.LogLine;
import io.karve.protocol.heap.Heap;
import io.karve.protocol.link.CallException;
import io.karve.protocol.link.Link;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.System.Logger.Level;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.FileChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** The keeper's program. It takes no arguments, and reads its settings from the environment. */
public final class Keeper {
    private static final Duration STEP_PATIENCE = Duration.ofMinutes(10);

    private final Path stateDir;
    private final Path socket;
    private final Path pidFile;
    private volatile boolean retired;

    private Keeper(Path stateDir) {
        this.stateDir = stateDir;
        socket = stateDir.resolve("keeper.sock");
        pidFile = stateDir.resolve("keeper.pid");
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        LogLine.install();
        Path stateDir = Files.createDirectories(Path.of(setting("KARVE_STATE_DIR", "/var/lib/karve")))
                .toRealPath();
        ThisProcess.detach(stateDir.resolve("keeper.log"));
        ThisProcess.resetLimits();
        Heap.keepSmall();
        Path lockFile = stateDir.resolve("keeper.lock");
        var ownerOnly = PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"));
        try (var lock =
                FileChannel.open(lockFile, Set.of(StandardOpenOption.CREATE, StandardOpenOption.WRITE), ownerOnly)) {
            if (lock.tryLock() == null) {
                log("another keeper serves " + stateDir);
                System.exit(1);
            }
            new Keeper(stateDir).serve();
        }
    }

    private void serve() throws IOException, InterruptedException {
        FullDisk.overwrite(pidFile, (ProcessHandle.current().pid() + "\n").getBytes(StandardCharsets.US_ASCII));
        ThisProcess.letUsersThrough(stateDir);
        resistOutOfMemory();
        String holder =
                setting("KARVE_CGROUP_OF", Long.toString(ProcessHandle.current().pid()));
        Cgroups cgroups = Cgroups.open(stateDir, setting("KARVE_CGROUP", "karve"), Long.parseLong(holder));
        Host host = host(cgroups);
        var jobs = new Jobs(host);
        var rehearsal = new Jobs(host.withJournals(emptied(stateDir.resolve("rehearsal"))));
        var shutdown = new Thread(() -> shutDown(List.of(jobs, rehearsal), cgroups));
        Runtime.getRuntime().addShutdownHook(shutdown);
        try (ServerSocketChannel server = listen()) {
            rehearse(rehearsal);
            log("serving " + socket + (cgroups.unenforced() == null ? "" : "; " + cgroups.unenforced()));
            var desk = new Desk(jobs, this::retire);
            while (true) {
                SocketChannel agent = server.accept();
                desk.serve(Link.Streams.of(agent));
            }
        } finally {
            // A keeper that fails leaves its jobs to the next one.
            Runtime.getRuntime().removeShutdownHook(shutdown);
        }
    }

    private Host host(Cgroups cgroups) throws IOException, InterruptedException {
        Path scripts = stateDir.resolve("scripts");
        var commands = new CommandPath(System.getenv("KARVE_COMMANDS_DIR"));
        var scratch = new Scratch(Path.of(setting("KARVE_SCRATCH_DIR", "/tmp")));
        return new Host(
                Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).strip(),
                stateDir.resolve("attempts"),
                cgroups,
                Boolean.parseBoolean(setting("KARVE_ALLOW_UNENFORCED", "false")),
                new BatchLauncher(scripts, commands),
                new JobMounts(scripts, commands),
                scratch,
                containers(scripts, commands, scratch),
                new Steps.Site(
                        commands,
                        STEP_PATIENCE,
                        new Backlog(Runtime.getRuntime().maxMemory() / 8),
                        StepPmi.Site.of(scripts, Runtime.getRuntime().maxMemory() / 4)),
                new Sensors(Rapl.of(Path.of(setting("KARVE_HOST_ROOT", "/"))).watched()));
    }

    private Containers.Site containers(Path scripts, CommandPath commands, Scratch scratch) throws IOException {
        // With Karve's commands, their Java runtime and their socket, srun works in a container.
        Stream<Path> forCommands = Stream.concat(
                Stream.of(commands.folder(), System.getenv("KARVE_SOCKET"))
                        .flatMap(Stream::ofNullable)
                        .map(path -> Path.of(path).getParent()),
                Stream.of(Path.of(System.getProperty("java.home"))));
        Stream<Path> forJob = Stream.of(scripts, Path.of("/etc/hosts"), Path.of("/etc/resolv.conf"));
        String socket = System.getenv("KARVE_CONTAINERD");
        return new Containers.Site(
                new Images(socket == null ? null : Path.of(socket), stateDir),
                System.getenv("KARVE_OCI_RUNTIME"),
                Files.createDirectories(stateDir.resolve("container")),
                Stream.of("etc/cdi", "var/run/cdi")
                        .map(Path.of(setting("KARVE_HOST_ROOT", "/"))::resolve)
                        .toList(),
                Stream.concat(forJob, forCommands).map(String::valueOf).toList(),
                scratch);
    }

    private static Path emptied(Path journals) throws IOException {
        for (Journal journal : Journal.allIn(journals)) {
            journal.delete();
        }
        return journals;
    }

    /** The socket is made in a folder that others cannot enter, and is only then moved to where they could reach it. */
    private ServerSocketChannel listen() throws IOException {
        Path hidden = stateDir.resolve("attempts/s");
        Files.deleteIfExists(hidden);
        var server = ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(UnixDomainSocketAddress.of(hidden));
        Files.setPosixFilePermissions(hidden, PosixFilePermissions.fromString("rw-------"));
        Files.move(hidden, socket, StandardCopyOption.ATOMIC_MOVE);
        return server;
    }

    private static void resistOutOfMemory() {
        try {
            Files.writeString(Path.of("/proc/self/oom_score_adj"), "-900");
        } catch (IOException e) {
            log("the keeper may not lower its out-of-memory score");
        }
    }

    private static void rehearse(Jobs jobs) throws IOException, InterruptedException {
        try {
            Rehearsal.perform(jobs);
        } catch (CallException e) {
            log("a trial job did not run: " + e.getMessage());
        }
    }

    private void retire() {
        retired = true;
        System.exit(0);
    }

    private void shutDown(List<Jobs> all, Cgroups cgroups) {
        all.forEach(Jobs::shutDown);
        cgroups.remove();
        try {
            Files.deleteIfExists(socket);
            Files.deleteIfExists(pidFile);
            if (retired) {
                Trees.remove(stateDir);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String setting(String name, String otherwise) {
        return Objects.requireNonNullElse(System.getenv(name), otherwise);
    }

    private static void log(String message) {
        System.getLogger(Keeper.class.getName()).log(Level.INFO, message);
    }
}
