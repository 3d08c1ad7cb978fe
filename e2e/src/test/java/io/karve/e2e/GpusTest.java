package io.karve.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class GpusTest extends LabTest {

    @Test
    void eachTaskIsShownItsOwnGpuAndTheCommandsShowTheRequest() {
        sh.write("show", "echo $SLURM_PROCID $CUDA_VISIBLE_DEVICES $SLURM_STEP_GPUS $SLURM_CPUS_ON_NODE\n");
        String id = sh.submit("-G4 --gpus-per-task=1 --cpus-per-gpu=3 --mem-per-gpu=1G --wrap '"
                + "echo $SLURM_GPUS $SLURM_NTASKS $SLURM_MEM_PER_GPU; srun sh show | sort;"
                + " srun -N1 -n2 --gpu-bind=map_gpu:1,0 sh show | sort; touch shown; sleep 999'");
        sh.awaitFile("shown");
        assertThat(sh.output(id).lines())
                .containsExactly("4 4 1024", "0 0 0 6", "1 1 1 6", "2 0 0 6", "3 1 1 6", "0 1 1 6", "1 0 0 6");
        assertThat(sh.out("scontrol show job " + id))
                .contains(
                        "AllocTRES=cpu=12,mem=4G,node=2,billing=12,gres/gpu=4",
                        "TresPerJob=gres/gpu:4",
                        "MemPerTres=gres/gpu:1024");
        assertThat(sh.out("squeue -h -O tres-per-task -j " + id).strip()).isEqualTo("gres/gpu:1");
    }

    @Test
    void adminsResourcesAreCountedAndTheirFilesOpenOnlyToTheirHolder() {
        assumeTrue(TestLab.AS_ROOT, "only root can deny a device");
        String patch = "kubectl patch knode n1 --type merge -p '{\"spec\":{\"gres\":%s}}'";
        sh.write(
                "open",
                "echo $KARVE_DEVICES; for d in zero random; do head -c1 /dev/$d >/dev/null 2>&1 && echo $d; done; true\n");
        sh.out(
                patch.formatted(
                        "[{\"name\":\"scratch\",\"count\":\"100G\"},{\"name\":\"card\",\"devices\":[\"/dev/zero\",\"/dev/random\"]}]"));
        try {
            sh.awaitOutput("sinfo -h -n n1 -o %G", "gpu:v100:2,card:2,scratch:100G");
            String holder = sh.submit("--gres=gpu:1,card,scratch:60G --wrap 'sh open; touch looked; sleep 999'");
            sh.awaitFile("looked");
            assertThat(sh.output(holder)).isEqualTo("/dev/zero\nzero");
            assertThat(sh.out("squeue -h -o %b -j " + holder)).isEqualTo("gres/gpu:1,gres/card:1,gres/scratch:60G");
            assertThat(sh.out("scontrol show node n1")).contains("gres/gpu=1,gres/card=1,gres/scratch=60G");
            assertThat(sh.outputOf("--gres=card:1 --wrap 'sh open'")).isEqualTo("/dev/random\nrandom");
            assertThat(sh.run("sbatch --gres=scratch:101G --wrap true").err()).contains("(most: 100G)");

            String applied = sh.apply("scratchy", "{script: 'echo $SLURM_GPUS', gres: 'scratch:50G', gpus: 1}");
            assertThat(sh.out("karve explain " + applied)).contains("It is short of scratch.");
            sh.out("scancel " + holder);
            assertThat(sh.awaitEnd(applied)).startsWith("COMPLETED");
        } finally {
            sh.out(patch.formatted("null"));
            sh.awaitOutput("sinfo -h -n n1 -o %G", "gpu:v100:2");
        }
    }

    @Test
    @Tag("accept")
    void aGpuThatGoesIsShownAndNoOtherIsGivenTwiceAcrossRestarts() {
        try (TestLab lab = TestLab.empty()) {
            lab.dev("up --nodes 1 --gpus 3").orFail();
            Shell shell = lab.shell();
            shell.out(
                    "kubectl patch cluster karve --type merge -p '{\"spec\":{\"health\":{\"drainOnLostGpu\":false}}}'");
            String first = shell.submit("-G1 --wrap 'sleep 999'");
            shell.awaitState(first, "RUNNING");
            shell.submit("-G1 --wrap 'echo $SLURM_JOB_GPUS >second; sleep 999'");
            shell.awaitOutput("cat second", "1");
            shell.out("scancel " + first);

            String card = lab.labDir() + "/nodes/n1/host/proc/driver/nvidia/gpus/0000:01:00.0";
            shell.out("mv " + card + " card");
            shell.awaitOutput("sinfo -h -R -o %E", "GPU 0: gone from the bus");
            assertThat(shell.out("kubectl get knode n1")).contains("Ready", "GPU 0: gone from the bus");
            String three = shell.submit("-G3 --wrap true");
            for (String action : List.of("kill agent-n1", "kill operator", "start operator", "start agent-n1")) {
                lab.dev(action).orFail();
            }
            assertThat(shell.outputOf("-G1 --wrap 'echo $SLURM_JOB_GPUS'")).isEqualTo("2");
            assertThat(shell.out("karve explain " + three)).contains("GPUs that it needs have failed");

            shell.out("mv card " + card + "; scancel -t RUNNING -u $(id -un)");
            assertThat(shell.awaitEnd(three)).startsWith("COMPLETED");
            assertThat(shell.out("sinfo -h -R")).isEmpty();
        }
    }
}
