package io.karve.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.lab.Ran;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ControlTest extends LabTest {
    @Test
    void heldJobWaitsUntilItIsReleased() {
        String id = sh.submit("--hold --wrap true");
        assertThat(sh.out("squeue -h -o '%t %r' -j " + id)).isEqualTo("PD JobHeldUser");
        assertThat(sh.out("karve explain " + id)).contains("scontrol release");
        sh.out("scontrol release " + id);
        assertThat(sh.awaitEnd(id)).isEqualTo("COMPLETED|0:0");
    }

    @Test
    void requeuedJobRunsAgainAndAppendsToItsOutput() {
        String id =
                sh.submit("--wrap 'echo run ${SLURM_RESTART_COUNT:-0}; [ -e again ] && exit; touch again; sleep 999'");
        sh.awaitFile("again");
        sh.out("scontrol requeue " + id);
        sh.awaitState(id, "COMPLETED");
        assertThat(sh.output(id).lines().filter(line -> line.startsWith("run"))).containsExactly("run 0", "run 1");
        assertThat(sh.out("sacct -DXnP -o state -j " + id).lines()).containsExactly("REQUEUED", "COMPLETED");
    }

    @Test
    void drainedNodeFinishesItsJobAndTakesNoMoreUntilResumed() {
        String running = sh.submit("-w n2 --wrap '" + until("go") + "'");
        sh.awaitState(running, "RUNNING");
        sh.out("scontrol update NodeName=n2 State=DRAIN Reason='bad fan'");
        try {
            String waiting = sh.submit("-w n2 --wrap true");
            assertThat(sh.out("sinfo -h -n n2 -o '%T %E'")).isEqualTo("draining bad fan");
            sh.write("go", "");
            assertThat(sh.awaitEnd(running)).isEqualTo("COMPLETED|0:0");
            assertThat(sh.out("karve explain " + waiting)).contains("n2");
            assertThat(sh.out("squeue -h -o %t -j " + waiting)).isEqualTo("PD");
            sh.out("scontrol update NodeName=n2 State=RESUME");
            assertThat(sh.awaitEnd(waiting)).isEqualTo("COMPLETED|0:0");
        } finally {
            sh.run("scontrol update NodeName=n2 State=RESUME");
        }
    }

    @Test
    void nodeTakesNoJobUntilItsMountsExist() {
        needsRoot();
        sh.out("mkdir scratch; kubectl patch knode n3 --type merge -p '{\"spec\":{\"mounts\":[\"'$PWD'/scratch\"]}}'");
        try {
            sh.awaitOutput("sinfo -h -n n3 -o %E | grep -c scratch", "1");
            String id = sh.submit("-w n3 --wrap true");
            assertThat(sh.out("squeue -h -o %t -j " + id)).isEqualTo("PD");
            sh.out("mount -t tmpfs -o size=1m tmpfs scratch");
            assertThat(sh.awaitEnd(id)).isEqualTo("COMPLETED|0:0");
        } finally {
            sh.out("kubectl patch knode n3 --type merge -p '{\"spec\":{\"mounts\":null}}'");
            sh.run("umount scratch");
        }
    }

    @Test
    void waitExitsWithTheJobsCodeAndFailsWhenItIsCancelled() {
        assertThat(sh.run("sbatch --wait --wrap 'exit 7'").status()).isEqualTo(7);
        Ran cancelled = sh.run(
                "sbatch --parsable --wait --hold --wrap true >id & until [ -s id ]; do sleep 0.1; done; scancel $(<id); wait $!");
        assertThat(cancelled.status()).isNotZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"karve", "kubectl karve"})
    void logsFollowAJobToItsEnd(String karve) {
        String id = sh.submit("--wrap 'echo one; " + until("go") + "; echo two'");
        assertThat(sh.out(karve + " logs -f " + id + " | { read -r first; touch go; echo $first; cat; }"))
                .isEqualTo("one\ntwo");
    }

    @Test
    void commandsAgreeOnARunningJobByBothWaysIn() {
        String id = sh.submit("-J shown -N2 -w 'n[1-2]' -t 1:30 --mem=1G --wrap 'sleep 999'");
        sh.awaitState(id, "RUNNING");
        for (String way : List.of("", "kubectl karve ")) {
            assertThat(sh.out(way + "squeue -h -o '%i %j %P %D %N %l %m'"))
                    .isEqualTo(id + " shown main 2 n[1-2] 1:30 1G");
            assertThat(sh.out(way + "sinfo -h -o '%P %t %N'").lines())
                    .containsExactlyInAnyOrder("main* mix n[1-2]", "main* idle n[3-4]");
            assertThat(sh.out(way + "scontrol show job " + id))
                    .contains("JobName=shown", "JobState=RUNNING", "WorkDir=" + sh.dir());
            assertThat(sh.out(way + "scontrol show node n1")).contains("CPUAlloc=1", "CPUTot=8", "RealMemory=32000");
        }
    }
}
