package io.karve.e2e.install;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.karve.e2e.Shell;
import io.karve.e2e.TestLab;
import io.karve.lab.Layout;
import io.karve.lab.Ran;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A one-node cluster with a real kubelet, and shells on its host. It is taken down when this JVM ends, however that happens. */
final class RealNode implements AutoCloseable {
    private static final String SCRIPT =
            Layout.checkout().resolve("e2e/scripts/real-node").toString();
    private static final int NO_CGROUPS = 3;

    private final Path dir;
    private final Process holder;

    RealNode() throws IOException, InterruptedException {
        assumeTrue(TestLab.AS_ROOT, "needs root, for a kubelet");
        dir = Files.createTempDirectory(Path.of("/tmp"), "karve-node-");
        holder = new ProcessBuilder(SCRIPT, "hold", dir.toString())
                .redirectErrorStream(true)
                .start();
        String said = holder.inputReader(UTF_8).readLine();
        if (!"ready".equals(said)) {
            assumeTrue(holder.waitFor() != NO_CGROUPS, said);
            throw new IllegalStateException(said);
        }
    }

    /** The one folder that is the same inside the node and outside. */
    Path dir() {
        return dir;
    }

    /** Builds a checkout's release on a base of this machine's files, and gives the folder that holds it. */
    Path build(Path checkout, String version) throws IOException, InterruptedException {
        Path release = dir.resolve(version);
        var build = new ProcessBuilder(
                checkout.resolve("e2e/scripts/test-release").toString(), version, release.toString());
        if (checkout.equals(Layout.checkout())) {
            build.environment().put("KARVE_BUILT", "1");
        }
        Ran.of(build, "").orFail();
        return release;
    }

    void load(Path release) {
        admin("for image in %s/*.tar; do ctr --namespace k8s.io images import $image; done".formatted(release));
    }

    /** What a script of root's prints, with the admin's kubeconfig. It must succeed at every command. */
    String admin(String script) {
        return run("set -eo pipefail\n" + script).orFail();
    }

    /** The same for the host's user ada in her home, whose kubeconfig has no rights of its own. */
    String ada(String script) {
        return run(
                        "exec setpriv --reuid=ada --regid=ada --init-groups env --chdir=/home/ada HOME=/home/ada KUBECONFIG=%s/ada.kubeconfig bash -eo pipefail -c \"$0\""
                                .formatted(dir),
                        script)
                .orFail();
    }

    /** Waits until a script of root's succeeds. */
    void await(String script) {
        Shell.await(script, () -> run(script), Ran::succeeded);
    }

    private Ran run(String... script) {
        var command = new ProcessBuilder(SCRIPT, "exec", dir.toString(), "bash", "-c");
        command.command().addAll(List.of(script));
        try {
            return Ran.of(command, "");
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Keeps the logs in e2e/target. */
    @Override
    public void close() throws IOException, InterruptedException {
        run("cp -r /var/log/pods " + dir + "; find /var/lib/karve -name keeper.log -exec cat {} + >" + dir
                + "/keepers.log");
        holder.getOutputStream().close();
        holder.waitFor();
        Path logs = Files.createDirectories(
                Layout.checkout().resolve("e2e/target/lab-logs").resolve(dir.getFileName()));
        Ran.of("sh", "-c", "cp -r $0/*.log $0/pods $1; rm -rf --one-file-system $0", dir.toString(), logs.toString());
    }
}
