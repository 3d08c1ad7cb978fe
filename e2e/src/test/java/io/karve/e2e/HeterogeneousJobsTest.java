package io.karve.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.lab.Layout;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HeterogeneousJobsTest extends LabTest {
    private static final Path SAMPLE = Layout.checkout().resolve("samples/heterogeneous.sh");

    @ParameterizedTest
    @ValueSource(strings = {"openmpi", "mpich"})
    void theSamplesTwoProgramsAreOneMpiWorld(String library) {
        String id = sh.submit("--wait " + SAMPLE + " " + library);

        assertThat(sh.output(id).lines())
                .containsExactlyInAnyOrder(
                        "rank 0 of 5, leader: CPUs 4, GPUs 1, sum 10",
                        "rank 1 of 5, worker: CPUs 1, GPUs 0, sum 10",
                        "rank 2 of 5, worker: CPUs 1, GPUs 0, sum 10",
                        "rank 3 of 5, worker: CPUs 1, GPUs 0, sum 10",
                        "rank 4 of 5, worker: CPUs 1, GPUs 0, sum 10");
    }

    @Test
    void aDryRunsJobHasThePartsOfBothTheScriptAndTheCommandLine() {
        sh.write("job.sh", "#!/bin/sh\n#SBATCH hetjob\n#SBATCH -c2\nsrun --het-group=1 printenv SLURM_CPUS_PER_TASK\n");
        sh.out("sbatch --dry-run -J het-dry : -n3 job.sh | kubectl apply -f -");
        String id = sh.idOf("het-dry");

        sh.awaitOutput(
                "sacct -XnP -o jobid,state,alloccpus -j " + id, "%1$s+0|COMPLETED|1\n%1$s+1|COMPLETED|6".formatted(id));
        assertThat(sh.output(id)).isEqualTo("2\n2\n2");
        assertThat(sh.out("sacct -nP -o jobid -j %1$s+0.batch,%1$s+1".formatted(id))
                        .lines())
                .containsExactly(id + "+0.batch", id + "+1", id + "+1.0");
        assertThat(sh.out("sacct -XnP -o jobid --whole-hetjob -j " + id + "+1").lines())
                .hasSize(2);
    }

    @Test
    @Tag("accept")
    void anAppliedJobKeepsItsPartsThroughARestartOfTheOperatorAndTheAgents() {
        sh.write("task", "touch began; " + until("go") + "; srun --het-group=0,1 printenv SLURMD_NODENAME");
        String id = sh.apply(
                "het-restart",
                "{script: 'sh task', workingDir: %s, nodeList: n4, furtherParts: [{nodeList: 'n[1-2]', cpusPerTask: 3}]}"
                        .formatted(sh.dir()));
        sh.awaitFile("began");
        for (String daemon : List.of("operator", "agent-n1", "agent-n4")) {
            lab.dev("kill " + daemon).orFail();
            lab.dev("start " + daemon).orFail();
        }
        sh.awaitOutput("squeue -h -o '%i %C %N' -j " + id, "%1$s+0 1 n4\n%1$s+1 6 n[1-2]".formatted(id));
        sh.write("go", "");

        sh.awaitOutput("sacct -XnP -o state -j " + id, "COMPLETED\nCOMPLETED");
        assertThat(sh.output(id).lines()).containsExactlyInAnyOrder("n4", "n1", "n2");
    }
}
