package io.karve.node.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A host, and pods on it that have their own mounts, name, cgroups and limits. It is a pid 1 in namespaces and cgroups
 * beneath the test's own, or, in a guest that runs systemd, the guest itself.
 */
final class TestHost implements AutoCloseable {
    static final boolean IS_SYSTEMD = Boolean.getBoolean("karve.systemd");

    private static final String ENTER = """
            for cgroup in $CGROUPS; do
              for folder in $cgroup $cgroup/$0; do
                mkdir -p $folder
                case $folder in */cpuset/*) for f in cpuset.cpus cpuset.mems; do cat $folder/../$f >$folder/$f; done; esac
              done
              echo 0 >$cgroup/$0/cgroup.procs
            done
            """;
    private static final String INIT =
            "mount -t tmpfs -o size=1m none /run; hostname host; echo; while :; do sleep 999 & wait; done";
    private static final String POD = """
            hostname pod
            mount -t tmpfs -o size=4k none $HOST_ONLY
            ulimit -S -i 100 -t 9999
            echo 500 >/proc/self/oom_score_adj
            exec "$@"
            """;

    /** A folder that pods see as empty. */
    final Path hostOnly;

    private final List<Path> cgroups = new ArrayList<>();
    private final Process init;
    private final long initPid;

    TestHost(Path dir) throws IOException {
        hostOnly = Files.createDirectory(dir.resolve("host-only"));
        for (String line : Files.readAllLines(Path.of("/proc/self/cgroup"))) {
            String[] fields = line.split(":", 3);
            Path own = Path.of("/sys/fs/cgroup", fields[1].replace("name=", ""), fields[2]);
            if (Files.exists(own.resolve("cgroup.procs"))) {
                cgroups.add(own.resolve("karve-" + dir.getFileName()));
            }
        }
        init = IS_SYSTEMD
                ? null
                : shell(
                                "init",
                                List.of(
                                        "unshare",
                                        "--pid",
                                        "--mount-proc",
                                        "--uts",
                                        "--ipc",
                                        "--kill-child",
                                        "bash",
                                        "-ec",
                                        INIT))
                        .start();
        if (init != null) {
            assertThat(init.getInputStream().read()).isEqualTo('\n');
        }
        initPid = init == null ? 1 : init.children().findFirst().orElseThrow().pid();
    }

    Process startPod(List<String> command, Map<String, String> variables) throws IOException {
        var words = new ArrayList<>(List.of("nsenter", "--target=" + initPid, "--pid", "--mount"));
        words.addAll(List.of("unshare", "--mount", "--uts", "--ipc", "--cgroup", "bash", "-ec", POD, "pod"));
        words.addAll(command);
        ProcessBuilder pod = shell("pod", words)
                .redirectErrorStream(true)
                .redirectOutput(hostOnly.resolveSibling("pod.log").toFile());
        pod.environment().putAll(variables);
        return pod.start();
    }

    /** As a container runtime does it: kills what any of the pod's cgroups holds. */
    void deletePod() {
        clear(cgroups.stream().map(cgroup -> cgroup.resolve("pod")).toList());
    }

    /** Runs a command on the host, and gives its output. */
    String run(String script) throws IOException, InterruptedException {
        Process shell = new ProcessBuilder(
                        "nsenter", "--target=" + initPid, "--pid", "--mount", "--uts", "sh", "-ec", script)
                .redirectErrorStream(true)
                .start();
        String output = new String(shell.getInputStream().readAllBytes(), UTF_8);
        assertThat(shell.waitFor()).as(output).isZero();
        return output.strip();
    }

    private ProcessBuilder shell(String cgroup, List<String> command) {
        var words = new ArrayList<>(List.of("sh", "-ec", ENTER + "exec \"$@\"", cgroup));
        words.addAll(command);
        var builder = new ProcessBuilder(words);
        builder.environment()
                .put("CGROUPS", cgroups.stream().map(Path::toString).collect(Collectors.joining(" ")));
        builder.environment().put("HOST_ONLY", hostOnly.toString());
        return builder;
    }

    private static void clear(List<Path> roots) {
        await().ignoreExceptions().until(() -> {
            for (Path root : roots.stream().filter(Files::exists).toList()) {
                try (Stream<Path> tree = Files.walk(root)) {
                    for (Path cgroup : tree.filter(Files::isDirectory).toList().reversed()) {
                        Files.readAllLines(cgroup.resolve("cgroup.procs"))
                                .forEach(pid -> ProcessHandle.of(Long.parseLong(pid))
                                        .ifPresent(ProcessHandle::destroyForcibly));
                        Files.delete(cgroup);
                    }
                }
            }
            return true;
        });
    }

    @Override
    public void close() {
        if (init != null) {
            init.destroyForcibly();
        }
        clear(cgroups);
    }
}
