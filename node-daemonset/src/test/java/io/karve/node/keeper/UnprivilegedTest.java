package io.karve.node.keeper;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.karve.core.node.End;
import io.karve.jobspec.value.IndexSet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class UnprivilegedTest {
    @Test
    void withNoCgroupJobsAreRefusedUnlessAllowedAndThenStillCleanedUp() throws IOException {
        try (var keeper = adasKeeper()) {
            assertThat(keeper.start().inventory().unenforced()).contains("no cgroup");
            End refused = keeper.job("true").start().end();
            assertThat(refused.cause()).isEqualTo(End.Cause.NODE_FAULT);
            assertThat(refused.message()).contains("KARVE_ALLOW_UNENFORCED");

            keeper.terminate();
            keeper.settings.put("KARVE_ALLOW_UNENFORCED", "true");
            keeper.start();
            TestJob job = keeper.job("(setsid env -i sleep 999 & echo $! >pid); id -u");
            job.denied = List.of("/etc/passwd", "/dev/full");
            assertThat(job.run()).isEqualTo("41001\n");
            assertThat(TestKeeper.runs(job.awaitPid("pid"))).isFalse();

            TestJob bobs = keeper.job("true");
            bobs.owner = TestKeeper.BOB;
            assertThat(bobs.start().end().cause()).isEqualTo(End.Cause.LAUNCH_FAILED);
            assertThat(bobs.end().message()).contains("not root");
        }
    }

    @Test
    void delegatedCgroupEnforcesLimitsAlsoAfterTheKeeperHasDied() throws IOException {
        Path top = Path.of("/sys/fs/cgroup");
        assumeTrue(
                TestJob.read(Path.of("/proc/self/cgroup")).equals("0::/\n")
                        && !Files.exists(top.resolve("cgroup.type")),
                "needs to run in the root of cgroup v2, as in e2e/scripts/accept-v2");
        Path delegated =
                top.resolve("karve-delegated-" + ProcessHandle.current().pid());
        try (var keeper = adasKeeper()) {
            String common = keeper.setUp;
            keeper.setUp = common
                    + " && mkdir %1$s && chown ada %1$s %1$s/cgroup.procs %1$s/cgroup.subtree_control && echo 0 >%1$s/cgroup.procs"
                            .formatted(delegated);
            assertThat(keeper.start().inventory().unenforced()).isNull();
            TestJob job = keeper.job("nproc; until [ -e go ]; do sleep 0.02; done; " + ConfinementTest.HOG);
            job.cpus = IndexSet.of(0);
            job.megabytes = 30;
            job.denied = List.of("/etc/passwd");
            assertThat(job.start().awaitLine("out")).isEqualTo("1");

            keeper.kill();
            // The agent was moved along with the keeper, and starts the next one from there.
            keeper.setUp = common + " && echo 0 >" + delegated + "/karve-daemons/cgroup.procs";
            keeper.start();
            job.go();
            assertThat(job.end().cause()).isEqualTo(End.Cause.OUT_OF_MEMORY);
        } finally {
            Files.deleteIfExists(delegated.resolve("karve-daemons"));
            Files.deleteIfExists(delegated);
        }
    }

    /** The class path may be in root's home, so this keeper gets a copy that it can read. */
    private static TestKeeper adasKeeper() throws IOException {
        var keeper = new TestKeeper();
        Files.setAttribute(keeper.state, "unix:uid", (int) TestKeeper.ADA.uid());
        Path copies = Files.createDirectory(keeper.root.resolve("classes"));
        var classPath = new StringJoiner(":");
        int count = 0;
        for (String entry : System.getProperty("java.class.path").split(":", -1)) {
            if (entry.matches(".*(/classes|(karve|jackson|jspecify)[^/]*\\.jar)")) {
                Path copy = copies.resolve(count++ + ".jar");
                try (Stream<Path> files = Files.walk(Path.of(entry))) {
                    for (Path file : files.toList()) {
                        Files.copy(file, copy.resolve(Path.of(entry).relativize(file)));
                    }
                }
                classPath.add(copy.toString());
            }
        }
        keeper.classPath = classPath.toString();
        keeper.wrapper = List.of("setpriv", "--reuid=ada", "--regid=ada", "--init-groups");
        return keeper;
    }
}
