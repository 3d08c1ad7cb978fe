package io.karve.node.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.karve.protocol.keeper.HostCall;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The keeper runs in a mount namespace of its own, with no cgroups, as the wrapper puts it. */
@Timeout(60)
class HealthTest {
    @TempDir
    Path dir;

    @Test
    void aNodeIsUnfitWithoutLimitsUnlessAllowedAndUntilItsMountsAppear() throws Exception {
        assumeTrue(
                new ProcessBuilder("unshare", "--mount", "true").start().waitFor() == 0,
                "only root can make a mount namespace");

        Path home = Files.createDirectory(dir.resolve("home"));
        try (var operator = new OperatorEnd();
                var node = new TestNode(dir, "n1", operator)) {
            Path runtime = node.useRelease("one").resolve("runtime");
            Files.delete(runtime);
            TestNode.writeProgram(
                    runtime.resolve("bin/java"),
                    "exec unshare --mount sh -c 'umount --lazy /sys/fs/cgroup && exec \"$0\" \"$@\"' "
                            + System.getProperty("java.home") + "/bin/java \"$@\"");
            node.variables.remove("KARVE_ALLOW_UNENFORCED");
            node.start();
            var strict = operator.stream("n1");
            strict.link.send(OperatorEnd.configuration());
            assertThat(strict.registration.limitsEnforced()).isFalse();
            assertThat(strict.health.take().problem())
                    .contains("limits cannot be enforced", "KARVE_ALLOW_UNENFORCED=true");

            assertThat(strict.link.call(new HostCall.Inspect(true, Map.of())).findings())
                    .anyMatch(finding -> finding.problem().contains("not held to their limits"));

            node.stop();
            strict.link.awaitClose();
            node.variables.put("KARVE_ALLOW_UNENFORCED", "true");
            node.start();
            var lenient = operator.stream("n1");
            lenient.link.send(OperatorEnd.configuration(home.toString()));
            assertThat(lenient.health.take().problem()).isEqualTo("not mounted: " + home);

            // The keeper with the old setting leaves.
            await().until(() -> node.keepers().size() == 1);
            var mount = new ProcessBuilder(
                    "nsenter",
                    "--mount",
                    "--target=" + node.keeper().pid(),
                    "mount",
                    "-t",
                    "tmpfs",
                    "-o",
                    "size=4k",
                    "home",
                    home.toString());
            assertThat(mount.start().waitFor()).isZero();
            assertThat(lenient.health.take().problem()).isNull();
        }
    }
}
