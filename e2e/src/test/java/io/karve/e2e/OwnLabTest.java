package io.karve.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.karve.lab.Layout;
import io.karve.lab.Ran;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What needs a lab of its own. */
class OwnLabTest {
    @Test
    void jobsOnRealCoresGetDifferentCpusAndCannotWidenThem() {
        assumeTrue(TestLab.AS_ROOT && Runtime.getRuntime().availableProcessors() >= 2, "needs root and two CPUs");
        try (TestLab lab = TestLab.empty()) {
            lab.dev("up --nodes 1 --cores 2").orFail();
            Shell user = lab.shell(TestLab.USER);
            user.write(
                    "job.sh",
                    "#!/bin/sh\ntaskset -pc 0-1023 $$ >/dev/null 2>&1\nawk '/Cpus_allowed_list/ {print $2}' /proc/self/status\ntouch seen$1\nsleep 999");
            List<String> ids = List.of(user.submit("job.sh 1"), user.submit("job.sh 2"));
            user.awaitFile("seen1");
            user.awaitFile("seen2");
            assertThat(ids.stream().map(user::output)).doesNotHaveDuplicates().allMatch(cpus -> cpus.matches("\\d+"));
        }
    }

    @Test
    @Tag("accept")
    void downEndsEverythingAndUpReopensTheData() {
        try (TestLab lab = TestLab.empty()) {
            lab.dev("up --nodes 1 --cores 2").orFail();
            Shell sh = lab.shell();
            String done = sh.submit("--wait --wrap true");
            String held = sh.submit("--hold --wrap 'echo kept'");
            String running = sh.submit("--wrap 'echo $$ >pid; exec sleep 999'");
            sh.awaitFile("pid");

            lab.dev("down").orFail();
            assertThat(sh.run("grep -la 'sleep\\|" + lab.labDir() + "/[pn]' /proc/$(<pid)/cmdline; pgrep -f '"
                                    + lab.labDir() + "/[pn]'")
                            .out())
                    .isEmpty();
            assertThat(sh.run("find /sys/fs/cgroup -name 'karve-%08x-*'"
                                    .formatted(lab.labDir().toString().hashCode()))
                            .out())
                    .isEmpty();

            assertThat(lab.dev("up").orFail()).contains("1 node of 2 cores");
            assertThat(sh.awaitEnd(done)).isEqualTo("COMPLETED|0:0");
            assertThat(sh.awaitEnd(running)).startsWith("NODE_FAIL");
            sh.out("scontrol release " + held);
            sh.awaitEnd(held);
            assertThat(sh.output(held)).isEqualTo("kept");
            assertThat(Long.parseLong(sh.submit("--wrap true"))).isGreaterThan(Long.parseLong(running));
        }
    }

    @Test
    @Tag("accept")
    void userWhoIsNotRootGetsALabAndIsToldThatLimitsAreNotEnforced() {
        assumeTrue(TestLab.AS_ROOT, "needs root, to be a user who has no cgroup");
        try (TestLab host = TestLab.empty()) {
            Shell user = host.shell(TestLab.USER);
            // The checkout may lie where only root can go.
            host.run(
                            user.dir(),
                            List.of(
                                    "sh",
                                    "-ec",
                                    "mkdir checkout; mount --bind -o ro $0 checkout",
                                    Layout.checkout().toString()))
                    .orFail();
            String dev = "KARVE_BUILT=1 JAVA_HOME=%s PATH=%s checkout/dev %%s --dir lab"
                    .formatted(System.getProperty("java.home"), System.getenv("PATH"));
            try {
                Ran up = user.run(dev.formatted("up --nodes 2"));
                assertThat(up.orFail()).contains("Karve is up");
                assertThat(up.err()).contains("limits are not enforced");
                assertThat(user.out(". lab/env; sbatch -Q --wait -N2 -o out --wrap 'srun id -un'; cat out"))
                        .isEqualTo(TestLab.USER + "\n" + TestLab.USER);
            } finally {
                user.run(dev.formatted("down"));
                host.run(user.dir(), List.of("umount", "checkout")).orFail();
            }
        }
    }
}
