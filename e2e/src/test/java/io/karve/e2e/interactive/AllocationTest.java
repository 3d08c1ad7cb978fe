package io.karve.e2e.interactive;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.e2e.LabTest;
import io.karve.e2e.Shell;
import io.karve.e2e.TestLab;
import io.karve.lab.Ran;
import java.time.Duration;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** srun outside a job, salloc and sattach, with no terminal. */
class AllocationTest extends LabTest {
    private static final String LIVE = "squeue -h -o %i";

    @ParameterizedTest
    @CsvSource({"true,0,COMPLETED|0:0", "exit 3,3,FAILED|3:0", "kill -SEGV $$,139,FAILED|0:11"})
    void srunsOwnJobEndsAsItsTasksDid(String command, int status, String end) {
        Ran ran = sh.run("srun -N2 --comment=mine sh -c 'ulimit -c 0; echo $SLURM_JOB_ID; " + command + "'");
        assertThat(ran.status()).isEqualTo(status);
        String id = ran.out().lines().findFirst().orElseThrow();
        assertThat(ran.out().lines()).containsExactly(id, id);
        assertThat(sh.awaitEnd(id)).isEqualTo(end);
        assertThat(sh.out("sacct -nP -o jobid,jobname -j " + id).lines()).containsExactly(id + "|sh", id + ".0|sh");
        assertThat(sh.out("ls")).isEmpty();
    }

    @Test
    @Tag("accept")
    void withAKubeconfigTasksStartAsAfterALoginAndDataPassesUnchanged() {
        sh.out("head -c 3M /dev/urandom >data; kubectl karve srun -o copy cat <data; cmp data copy");
        assertThat(sh.out("MINE=1 kubectl karve srun sh -c 'echo ${MINE-unset}; [ $PWD = $HOME ] && echo home'"))
                .isEqualTo("unset\nhome");
    }

    @Test
    void sallocDescribesItsJobToItsCommand() {
        Ran ran = sh.run(
                "SALLOC_TIMELIMIT=7 salloc -w 'n[2-3]' sh -c 'echo $SLURM_JOB_ID $SLURM_JOB_NODELIST"
                        + " ${SLURM_PROCID-none} $(squeue -h -o %l -j $SLURM_JOB_ID) $(srun printenv SLURMD_NODENAME | sort); exit 3'");
        String id = ran.out().split(" ", 2)[0];
        assertThat(ran)
                .isEqualTo(new Ran(
                        3,
                        id + " n[2-3] none 7:00 n2 n3\n",
                        "salloc: Granted job allocation %1$s\nsalloc: Relinquishing job allocation %1$s\n"
                                .formatted(id)));
        assertThat(sh.awaitEnd(id)).isEqualTo("FAILED|3:0");
    }

    @Test
    void sallocOnALaptopLeadsSrunToTheSameCluster() {
        assertThat(sh.out("env -i PATH=/usr/bin:/bin $(type -p kubectl-karve) --kubeconfig $KUBECONFIG salloc -w n4"
                        + " srun printenv SLURMD_NODENAME"))
                .isEqualTo("n4");
    }

    @Test
    void allocationWithNoShellStaysUntilItIsCancelled() {
        String id = sh.out("salloc --no-shell -w n2 2>&1").replace("salloc: Granted job allocation ", "");
        assertThat(sh.out("srun --jobid " + id + " printenv SLURM_JOB_NAME")).isEqualTo("no-shell");
        assertThat(sh.run("scontrol requeue " + id).err()).contains("is interactive");
        assertThat(sh.out("scontrol show job " + id)).contains("JobState=RUNNING", "BatchFlag=0");
        sh.out("scancel " + id);
        assertThat(sh.awaitEnd(id)).startsWith("CANCELLED");
    }

    @Test
    void appliedJobWithNoScriptTakesSteps() {
        String id = sh.apply("room", "{interactive: true, nodeList: n3}");
        sh.awaitOutput("srun --jobid " + id + " printenv SLURMD_NODENAME", "n3");
        sh.out("kubectl delete kjob room");
    }

    @ParameterizedTest
    @CsvSource({"srun,true", "salloc,--no-shell"})
    void immediateGivesUpAndLeavesNothingQueued(String command, String rest) {
        Ran ran = sh.run(command + " --hold --immediate " + rest);
        assertThat(ran.status()).isEqualTo(1);
        assertThat(ran.err()).contains(command + ": error: Unable to allocate resources");
        assertThat(sh.out(LIVE)).isEmpty();
    }

    @Test
    void queuedSrunRunsWhenItsTurnComes() {
        inBackground("srun --hold echo ran");
        String id = awaitQueued();
        sh.out("scontrol release " + id);
        sh.awaitOutput("cat status", "0");
        assertThat(sh.read("said").lines())
                .containsExactly(
                        "srun: job " + id + " queued and waiting for resources",
                        "srun: job " + id + " has been allocated resources",
                        "ran");
    }

    @ParameterizedTest
    @CsvSource({"srun,INT,1", "srun,KILL,137", "salloc,HUP,1", "kubectl-karve srun,KILL,137"})
    void signalTakesAWaitingJobOutOfTheQueue(String command, String signal, String status) {
        inBackground(command + " --hold true");
        String id = awaitQueued();
        sh.out("kill -" + signal + " $(<pid)");
        assertThat(sh.awaitEnd(id)).startsWith("CANCELLED");
        sh.awaitOutput("cat status", status);
    }

    @ParameterizedTest
    @CsvSource({"srun,INT,CANCELLED", "srun,KILL,CANCELLED", "salloc,HUP,COMPLETED", "salloc,TERM,CANCELLED"})
    void signalEndsARunningJobAndItsProgram(String command, String signal, String state) {
        String id = startSleeper(command);
        sh.out("kill -" + signal + " $(<pid)");
        assertThat(sh.awaitEnd(id)).startsWith(state);
        awaitSleepersEnd();
    }

    @Test
    void secondInterruptKillsTasksThatIgnoreTheFirst() {
        startSleeper("srun env --ignore-signal=INT");
        sh.awaitOutput("grep -m1 -o forcing said || kill -INT $(<pid)", "forcing");
        sh.awaitOutput("cat status", "137");
    }

    @ParameterizedTest
    @ValueSource(strings = {"srun", "salloc --kill-command"})
    void commandSaysWhoCancelledItsJob(String command) {
        String id = startSleeper(command);
        sh.out("scancel " + id);
        sh.awaitOutput("cat status", "143");
        assertThat(sh.read("said")).contains("Job allocation " + id + " has been revoked.", "cancelled it");
    }

    @Test
    void sattachShowsRecentAndNewOutputAndTypes() {
        sh.out("mkfifo pipe");
        inBackground(
                "srun -w 'n[1-2]' sh -c 'echo early; touch up$SLURM_PROCID; read word; echo $word; exit 2' 0<>pipe");
        sh.awaitFile("up0");
        sh.awaitFile("up1");
        String step = sh.out(LIVE) + ".0";
        assertThat(sh.out("sattach --layout " + step))
                .contains("2 tasks, 2 nodes (n[1-2])", "Node 1 (n2), 1 task(s): 1");
        if (TestLab.AS_ROOT) {
            assertThat(lab.shell(TestLab.USER).run("sattach " + step).err()).contains("permission denied");
        }
        Ran ran = sh.run("echo late | sattach --label " + step);
        assertThat(ran.out().lines()).containsExactlyInAnyOrder("0: early", "1: early", "0: late", "1: late");
        assertThat(ran.status()).isEqualTo(2);
        sh.awaitOutput("cat status", "2");
        assertThat(sh.read("said")).contains("late");
    }

    @Test
    @Tag("accept")
    void sallocSaysThatItsTimeIsUp() {
        Ran ran = sh.run("salloc --kill-command -t1 sh -c 'echo $SLURM_JOB_ID; exec sleep 999'");
        assertThat(ran.err()).contains("has exceeded its time limit");
        assertThat(sh.awaitEnd(ran.out().strip())).startsWith("TIMEOUT");
    }

    @Test
    @Tag("accept")
    void allocationOutlivesItsKeeperAndItsExitOutlivesTheOperator() {
        inBackground(
                "salloc -w n3 sh -c 'touch up; " + until("go") + "; srun touch ran; " + until("end") + "; exit 5'");
        sh.awaitFile("up");
        String id = sh.out(LIVE);
        try {
            lab.dev("kill keeper-n3").orFail();
            sh.outputOf("-w n3 --wrap true");
            sh.write("go", "");
            sh.awaitFile("ran");
            lab.dev("kill operator").orFail();
            sh.write("end", "");
            sh.awaitOutput("cat status", "5");
        } finally {
            lab.dev("up").orFail();
        }
        assertThat(sh.awaitEnd(id)).isEqualTo("FAILED|5:0");
    }

    @Test
    @Tag("accept")
    void jobOfASilentCommandEndsAfterTenMinutesAndThatOfALiveOneDoesNot() {
        String silent = startSleeper("salloc");
        sh.out("kill -STOP $(<pid); setsid salloc -J live --kill-command sleep 999 >/dev/null 2>&1 &");
        try {
            Awaitility.await()
                    .pollInterval(Duration.ofSeconds(10))
                    .atMost(Duration.ofMinutes(13))
                    .until(() -> sh.out("squeue -h -j " + silent).isEmpty());
            assertThat(sh.out("karve explain " + silent)).contains("silent for 10 minutes");
            assertThat(sh.out("sleep 60; squeue -h -o '%j %t'")).isEqualTo("live R");
        } finally {
            sh.out("kill -TERM $(<pid); kill -CONT $(<pid)");
        }
    }

    /** Leaves its process id, its output and at last its exit status in files. */
    private void inBackground(String command) {
        sh.write(
                "background", "set -m\n" + command + " >said 2>&1 &\necho $! >pid\nset +m\nwait $!\necho $? >status\n");
        sh.out("env --default-signal setsid --fork bash background >/dev/null 2>&1");
        sh.awaitOutput("test -s pid && echo written", "written");
    }

    private String awaitQueued() {
        Shell.await("the job to be queued", () -> sh.run("cat said").out(), said -> said.contains("queued"));
        return sh.out(LIVE);
    }

    private String startSleeper(String command) {
        inBackground(command + " sh -c 'echo $$ >new; mv new sleeper; exec sleep 999'");
        sh.awaitFile("sleeper");
        return sh.out(LIVE);
    }

    private void awaitSleepersEnd() {
        sh.awaitOutput("ps -o stat= -p $(<sleeper) | grep -v Z", "");
    }
}
