package io.karve.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.karve.lab.Lab;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Has a lab of its own, since it drains nodes. */
@Tag("accept")
class HealthChecksTest {
    private static final String REASONS = "sinfo -h -R -o '%N %E'";

    @AutoClose
    private static TestLab lab;

    private Shell sh;

    @BeforeAll
    static void up() {
        lab = TestLab.empty();
        lab.dev("up --nodes 2 --cores 2 --gpus 2").orFail();
    }

    @BeforeEach
    void reset() {
        sh = lab.shell();
        sh.configure("{health: null}");
        sh.out("scontrol update NodeName=n[1-2] State=RESUME");
        sh.awaitOutput(REASONS, "");
    }

    private void awaitRuns(int more) {
        long before = sh.read("n2.runs").lines().count();
        Shell.await("more runs", () -> sh.read("n2.runs").lines().count(), runs -> runs >= before + more);
    }

    @Test
    void theScriptDrainsItsNodeWithNoFurtherWritesAndThroughAnAgentsRestartAndThenResumesIt() throws Exception {
        sh.out("touch n2.ill");
        sh.configure("""
                {health: {intervalSeconds: 1, script: "cd HERE; echo >>$SLURMD_NODENAME.runs; [ -e $SLURMD_NODENAME.ill ] || exit 0; echo no fabric at $(date +%s); exit 3"}}""");
        sh.awaitOutput("sinfo -h -R -o '%N %t'", "n2 drain");
        assertThat(sh.out(REASONS)).startsWith("n2 the health check failed with status 3: no fabric at ");
        sh.awaitOutput("kubectl get knode n2 -o jsonpath='{.status.state}'", "Unhealthy");
        long writes = Lab.open(lab.labDir()).apiWrites();
        awaitRuns(3);
        assertThat(Lab.open(lab.labDir()).apiWrites()).isEqualTo(writes);

        String job = sh.submit("-w n2 --wrap 'test ! -e n2.ill'");
        lab.dev("kill agent-n2").orFail();
        lab.dev("start agent-n2").orFail();
        awaitRuns(2);
        assertThat(sh.out("karve explain " + job)).contains("take no jobs now: n2");
        sh.out("rm n2.ill");
        assertThat(sh.awaitEnd(job)).isEqualTo("COMPLETED|0:0");
    }

    @Test
    void aScriptThatHangsHoldsUpNoJobAndNoOtherCheckAndFailsAtItsTimeout() {
        sh.configure(
                "{health: {timeoutSeconds: 25, script: 'cd HERE; [ $SLURMD_NODENAME = n1 ] || { touch began; sleep 999; }'}}");
        sh.awaitFile("began");
        assertThat(sh.outputOf("-w n2 --wrap 'echo ran'")).isEqualTo("ran");
        String mounts = "kubectl patch knode n2 --type merge -p '{\"spec\":{\"mounts\":%s}}'";
        sh.out(mounts.formatted("[\"/nowhere\"]"));
        sh.awaitOutput(REASONS, "n2 not mounted: /nowhere");
        sh.out(mounts.formatted("null"));
        sh.awaitOutput(REASONS, "n2 the health check took more than 25 s");
    }

    @Test
    void aNodeIsDrainedWhileItLacksMemoryOrAGpu() {
        String host = lab.labDir() + "/nodes/n1/host/proc/";
        sh.out("cd " + host + "; cp meminfo whole; sed -i 's/^MemTotal.*/MemTotal: 4096000 kB/' meminfo");
        sh.awaitOutput(REASONS, "n1 Node lost hardware: it has only 4000 of its 8000 MB");
        sh.out("cd " + host + "; mv whole meminfo");
        sh.awaitOutput(REASONS, "");

        String card = lab.labDir() + "/nodes/n2/host/proc/driver/nvidia/gpus/0000:01:00.0";
        sh.out("mv " + card + " card");
        sh.awaitOutput(REASONS, "n2 Node lost hardware: it has only 1 of its 2 GPUs (GPU 0: gone from the bus)");
        sh.out("mv card " + card);
        sh.awaitOutput(REASONS, "");
    }

    @Test
    void aProcessThatWillNotDieDrainsItsNodeUntilItDoes() {
        assumeTrue(
                TestLab.AS_ROOT && Files.exists(Path.of("/sys/fs/cgroup/freezer/tasks")),
                "only the freezer of cgroup v1 keeps a process from SIGKILL");
        sh.configure("{health: {unkillableSeconds: 1}}");
        sh.write("job.sh", """
                #!/bin/sh
                ice=/sys/fs/cgroup/freezer$(sed -n 's/.*:freezer://p' /proc/self/cgroup)/ice
                mkdir $ice && ln -s $ice ice || exit
                sleep 999 &
                echo $! | tee pid >ice/cgroup.procs
                echo FROZEN >ice/freezer.state
                until grep -q FROZEN ice/freezer.state; do sleep 0.1; done
                """);
        String job = sh.submit("-w n1 job.sh");
        try {
            sh.awaitState(job, "COMPLETING");
            sh.awaitOutput(
                    REASONS,
                    "n1 job " + job + " has processes that will not die: "
                            + sh.read("pid").strip());
        } finally {
            sh.run("echo THAWED >ice/freezer.state");
        }
        assertThat(sh.awaitEnd(job)).isEqualTo("COMPLETED|0:0");
        sh.awaitOutput(REASONS, "");
    }
}
