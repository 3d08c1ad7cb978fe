package io.karve.e2e.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.e2e.LabTest;
import org.junit.jupiter.api.Test;

/** What PyTorch Lightning reads of a job, and its requeue. {@link LightningTest} runs the real one. */
class LightningCallsTest extends LabTest {
    @Test
    void ranksKnowTheirPlacesAndTheFirstRequeuesTheJobOnItsSignal() {
        sh.write("rank.sh", """
                [ -z "$SLURM_RESTART_COUNT" ] || exit 0
                trap '[ $SLURM_PROCID != 0 ] || scontrol requeue $SLURM_JOB_ID' USR1
                echo $SLURM_NODELIST $SLURM_NNODES $SLURM_NTASKS $SLURM_NTASKS_PER_NODE \\
                  $SLURM_PROCID $SLURM_NODEID $SLURM_LOCALID >rank$SLURM_PROCID
                while :; do sleep 0.1; done
                """);
        String id = sh.submit("-w n[2-3] --nodes=2 --ntasks-per-node=2 --time=10 --signal=SIGUSR1@90"
                + " --wrap 'srun sh rank.sh && echo attempt $SLURM_RESTART_COUNT'");
        sh.awaitOutput("cat rank?", """
                n[2-3] 2 4 2 0 0 0
                n[2-3] 2 4 2 1 0 1
                n[2-3] 2 4 2 2 1 0
                n[2-3] 2 4 2 3 1 1""");

        sh.out("scancel --signal=USR1 " + id);

        sh.awaitState(id, "COMPLETED");
        assertThat(sh.output(id)).endsWith("attempt 1");
    }
}
