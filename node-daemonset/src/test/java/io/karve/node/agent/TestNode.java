package io.karve.node.agent;

import static org.awaitility.Awaitility.await;

import io.karve.node.agent.discovery.HostTree;
import io.karve.protocol.link.Call;
import io.karve.protocol.link.CallException;
import io.karve.protocol.link.Link;
import io.karve.protocol.link.Receiver;
import java.io.File;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A real agent in this JVM, over a generated host of four cores and two GPUs, with the real keeper that it starts. */
final class TestNode implements AutoCloseable {
    final String name;
    final Path dir;
    final Map<String, String> variables = new HashMap<>();
    private Agent agent;

    TestNode(Path parent, String name, OperatorEnd operator) throws IOException {
        this.name = name;
        dir = Files.createDirectories(parent.resolve(name));
        HostTree.plain(dir.resolve("host"), 4)
                .gpu("0000:01:00.0", "Tesla T4", 0, 0)
                .gpu("0000:02:00.0", "Tesla T4", 1, 0);
        Path devices = Files.createDirectories(dir.resolve("dev"));
        Files.createSymbolicLink(devices.resolve("nvidia0"), Path.of("/dev/full"));
        Files.createSymbolicLink(devices.resolve("nvidia1"), Path.of("/dev/random"));
        operator.authority.writeTo(dir.resolve("ca.crt"));
        variables.put("PATH", System.getenv("PATH"));
        variables.put("KARVE_OPERATOR", operator.address());
        variables.put("KARVE_OPERATOR_NAME", OperatorEnd.NAME);
        variables.put("KARVE_CA_FILE", dir.resolve("ca.crt").toString());
        variables.put(
                "KARVE_TOKEN_FILE",
                Files.writeString(dir.resolve("token"), name + "\n").toString());
        variables.put(
                "KARVE_JOB_ENV",
                Files.writeString(dir.resolve("env"), "SITE=" + name + "\n").toString());
        variables.put("KARVE_PEER_ADDRESS", "127.0.0.1:0");
        variables.put("KARVE_SOCKET", socket().toString());
        variables.put("KARVE_STATE_DIR", dir.resolve("state").toString());
        variables.put("KARVE_HOST_ROOT", dir.resolve("host").toString());
        variables.put("KARVE_DEVICE_DIR", devices.toString());
        variables.put("KARVE_COMMANDS_DIR", dir.toString());
        variables.put("KARVE_FOLD_CPUS", "true");
        variables.put("KARVE_CGROUP", "karve-test-" + UUID.randomUUID());
        variables.put("KARVE_ALLOW_UNENFORCED", "true");
    }

    /** Lays a release out as an image's is, if it is new. Its commands print its name. */
    Path useRelease(String name) throws IOException {
        Path release = dir.resolve("programs/" + name);
        variables.put("KARVE_PROGRAMS", release.toString());
        if (Files.exists(release)) {
            return release;
        }
        Files.createDirectories(release.resolve("node"));
        Files.createSymbolicLink(release.resolve("runtime"), Path.of(System.getProperty("java.home")));
        String[] classPath = System.getProperty("java.class.path").split(":", -1);
        for (int i = 0; i < classPath.length; i++) {
            if (classPath[i].matches(".*(karve|jackson|jspecify|/classes)[^/]*")) {
                Files.createSymbolicLink(release.resolve("node/" + i + ".jar"), Path.of(classPath[i]));
            }
        }
        Path bin = Files.createDirectories(release.resolve("cli/bin"));
        writeProgram(bin.resolve("kubectl-karve"), "echo " + name);
        for (String command : List.of("srun", "sbatch", "qsub", "qstat")) {
            Files.createSymbolicLink(bin.resolve(command), Path.of("kubectl-karve"));
        }
        return release;
    }

    static void writeProgram(Path file, String script) throws IOException {
        Files.createDirectories(file.getParent());
        Files.setPosixFilePermissions(
                Files.writeString(file, "#!/bin/sh\n" + script + "\n"), PosixFilePermissions.fromString("rwxr-xr-x"));
    }

    /** The keepers' folders. */
    List<Path> keepers() {
        File[] ofReleases = dir.resolve("state/keepers").toFile().listFiles();
        return ofReleases == null
                ? List.of(dir.resolve("state"))
                : Stream.of(ofReleases).map(File::toPath).toList();
    }

    TestNode start() throws IOException {
        agent = Agent.start(variables);
        return this;
    }

    void stop() {
        agent.close();
    }

    Path socket() {
        return dir.resolve("agent.sock");
    }

    /** A command's connection. */
    Link dial() throws IOException {
        return Link.open(
                Link.Streams.of(SocketChannel.open(UnixDomainSocketAddress.of(socket()))),
                Link.Limits.TRUSTED,
                Receiver.NONE);
    }

    ProcessHandle keeper() {
        return await().pollInterval(Duration.ofMillis(5))
                .ignoreExceptions()
                .until(
                        () -> ProcessHandle.of(Long.parseLong(
                                        Files.readString(keepers().getFirst().resolve("keeper.pid"))
                                                .strip()))
                                .orElseThrow(),
                        ProcessHandle::isAlive);
    }

    /** Asks again while something on the way is down, as the commands do. */
    static <R> R insist(Link link, Call<R> call) {
        return await().pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(20))
                .atMost(Duration.ofSeconds(30))
                .ignoreExceptionsMatching(
                        e -> e instanceof CallException refusal && refusal.kind() == CallException.Kind.UNAVAILABLE)
                .until(() -> link.call(call), Objects::nonNull);
    }

    @Override
    public void close() {
        ProcessHandle keeper = keeper();
        stop();
        keeper.destroy();
        keeper.onExit().orTimeout(20, TimeUnit.SECONDS).join();
    }
}
