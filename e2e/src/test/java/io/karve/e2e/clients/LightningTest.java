package io.karve.e2e.clients;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LightningTest extends ClientTest {
    @Test
    void fourRanksOnTwoNodesTrainOneModel() {
        String id = withTools("sbatch --parsable --wait lightning.sh");

        assertThat(sh.output(id).lines())
                .containsAll(IntStream.range(0, 4)
                        .mapToObj("rank %d of 4: slope 3.000"::formatted)
                        .toList());
    }

    @Test
    void trainingIsRequeuedOnItsSignalAndGoesOnFromTheCheckpoint() {
        String id = withTools("sbatch --parsable -N1 --ntasks-per-node=1 lightning.sh");
        sh.awaitOutput("grep -x 'epoch 1' slurm-" + id + ".out", "epoch 1");

        sh.out("scancel --signal=USR1 " + id);

        sh.awaitOutput("grep -c '^starting at' slurm-" + id + ".out", "2");
        assertThat(sh.awaitEnd(id)).isEqualTo("COMPLETED|0:0");
        assertThat(sh.output(id))
                .containsOnlyOnce("starting at step 0")
                .containsSubsequence("Handling auto-requeue signal", "hpc_ckpt_1", "rank 0 of 1: slope 3.000");
    }
}
