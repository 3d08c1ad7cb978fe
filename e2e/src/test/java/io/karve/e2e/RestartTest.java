package io.karve.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RestartTest extends LabTest {
    private static final String COUNTER = """
            rank=${OMPI_COMM_WORLD_RANK:-$PMI_RANK} line=0
            touch printing$rank
            until [ -e stop ]; do echo "$rank $((line += 1))"; sleep 0.05; done
            echo $line >lines$rank
            """;

    @AfterEach
    void startWhatIsDown() {
        lab.dev("up").orFail();
    }

    /** A job that notes each of its runs, and exits with the code once the file of that name appears. */
    private String job(String node, int code) {
        String id = sh.submit(
                "-w " + node + " --wrap 'echo $$ >>runs" + code + "; " + until("end" + code) + "; exit " + code + "'");
        sh.awaitFile("runs" + code);
        return id;
    }

    private void end(int code) {
        sh.write("end" + code, "");
        sh.awaitOutput("ls -d /proc/$(<runs" + code + ")", "");
    }

    private void assertRanOnce(String id, int code) {
        assertThat(sh.awaitEnd(id)).isEqualTo("FAILED|" + code + ":0");
        assertThat(sh.read("runs" + code).lines()).hasSize(1);
        assertThat(sh.out("sacct -DXn -j " + id).lines()).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"mpirun.openmpi", "mpiexec.mpich"})
    void jobsOutliveTheOperatorAndTheAgents(String launcher) {
        sh.write("counter", COUNTER);
        String mpi = sh.submit("-N4 -n8 --wrap '" + launcher + " sh counter'");
        IntStream.range(0, 8).forEach(rank -> sh.awaitFile("printing" + rank));
        String first = job("n1", 11);
        String second = job("n1", 12);
        String third = job("n2", 13);
        String waiting = sh.submit("-w n1 --exclusive --wrap 'echo $$ >>runs14; exit 14'");

        lab.dev("kill operator").orFail();
        end(11);
        lab.dev("start operator").orFail();
        lab.dev("kill agent-n1").orFail();
        end(12);
        lab.dev("start agent-n1").orFail();
        lab.dev("kill agent-n2").orFail();
        lab.dev("kill operator").orFail();
        end(13);
        lab.dev("start agent-n2").orFail();
        lab.dev("start operator").orFail();
        sh.write("stop", "");

        assertThat(sh.awaitEnd(mpi))
                .as(() -> sh.out("tail slurm-" + mpi + ".out"))
                .isEqualTo("COMPLETED|0:0");
        assertRanOnce(first, 11);
        assertRanOnce(second, 12);
        assertRanOnce(third, 13);
        assertRanOnce(waiting, 14);
        for (int rank = 0; rank < 8; rank++) {
            assertThat(sh.out("sed -n 's/^" + rank + " //p' slurm-" + mpi + ".out"))
                    .isEqualTo(sh.out("seq $(<lines" + rank + ")"));
        }
    }

    @Test
    void stepOutputSurvivesTheAgentsThatCarryIt() {
        sh.write(
                "task",
                "touch printing$SLURM_PROCID; n=0; until [ -e stop ]; do echo $SLURM_PROCID $((n += 1)); sleep 0.01; done; echo $n >lines$SLURM_PROCID");
        String id = sh.submit("-w 'n[1-2]' --wrap 'srun sh task'");
        sh.awaitFile("printing1");
        for (String command : List.of("kill agent-n2", "start agent-n2", "kill agent-n1", "start agent-n1")) {
            lab.dev(command).orFail();
        }
        sh.write("stop", "");
        assertThat(sh.awaitEnd(id)).isEqualTo("COMPLETED|0:0");
        for (int rank = 0; rank < 2; rank++) {
            assertThat(sh.out("sed -n 's/^" + rank + " //p' slurm-" + id + ".out"))
                    .isEqualTo(sh.out("seq $(<lines" + rank + ")"));
        }
    }

    @Test
    void jobOutlivesTheApiServer() {
        String id = job("n1", 21);
        String next = sh.submit("-w n1 --exclusive --wrap 'echo $$ >>runs22; exit 22'");
        lab.dev("kill apiserver").orFail();
        end(21);
        assertThat(sh.dir().resolve("runs22")).doesNotExist();
        lab.dev("start apiserver").orFail();
        assertRanOnce(id, 21);
        assertRanOnce(next, 22);
    }

    @Test
    void jobOutlivesItsKeeperAndItsExitIsReportedAsLost() {
        needsRoot();
        String id = job("n3", 31);
        lab.dev("kill keeper-n3").orFail();
        assertThat(sh.outputOf("-w n3 --wrap 'echo the next keeper works'")).isEqualTo("the next keeper works");
        assertThat(sh.out("squeue -h -o %t -j " + id)).isEqualTo("R");
        sh.write("end31", "");
        assertThat(sh.awaitEnd(id)).startsWith("FAILED");
        assertThat(sh.out("karve explain " + id)).contains("exit status is not known");
    }

    @Test
    void deletingAnIdleNodeAndRestartingTheOperatorDisturbsNoJob() {
        String running = job("n1", 41);
        String waiting = sh.submit("-w n1 --exclusive --wrap 'echo $$ >>runs42; exit 42'");
        sh.out("kubectl delete knode n2");
        try {
            lab.dev("kill operator").orFail();
            lab.dev("start operator").orFail();
            sh.awaitOutput("squeue -h -S i -o %t | xargs", "R PD");
            end(41);
            assertRanOnce(running, 41);
            assertRanOnce(waiting, 42);
        } finally {
            sh.run(
                    "kubectl patch knode n2 --type merge -p '{\"spec\":{\"login\":true,\"reserved\":{\"cores\":0,\"memory\":0}}}'");
        }
    }

    @Test
    @Tag("accept")
    void aCancelOfManyOutlivesAnOperatorThatIsKilledAsItReturns() {
        sh.out("seq 500 | xargs -P 4 -I {} sbatch --job-name=many --begin=now+1hour --wrap=true");
        String operator = "$(<" + lab.labDir() + "/private/operator.pid)";

        sh.out("scancel --name=many && kill -KILL " + operator);
        assertThat(sh.out("kubectl get configmaps -A -l karve.io/sweep -o name"))
                .isNotEmpty();
        lab.dev("start operator").orFail();

        assertThat(sh.out("squeue -h --name=many")).isEmpty();
        assertThat(sh.out("sacct -Xn --name=many -o state").lines())
                .hasSize(500)
                .allMatch(line -> line.contains("CANCELLED"));
        sh.awaitOutput("kubectl get configmaps -A -l karve.io/sweep -o name", "");
    }

    @Test
    void jobDeletedWhileTheOperatorIsDownIsStopped() {
        sh.apply("unseen", "{workingDir: %s, script: 'echo $$ >pid; exec sleep 999'}".formatted(sh.dir()));
        String id = sh.idOf("unseen");
        sh.awaitFile("pid");
        lab.dev("kill operator").orFail();
        sh.out("kubectl delete kjob unseen --wait=false");
        lab.dev("start operator").orFail();
        sh.awaitOutput("ls -d /proc/$(<pid)", "");
        assertThat(sh.awaitEnd(id)).startsWith("CANCELLED");
    }
}
