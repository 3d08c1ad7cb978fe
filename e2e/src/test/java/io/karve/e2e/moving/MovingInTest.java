package io.karve.e2e.moving;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.e2e.Shell;
import io.karve.e2e.TestLab;
import io.karve.lab.Layout;
import io.karve.lab.Ran;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** What karve import and sbatch --dry-run print, before a real API server. */
class MovingInTest {
    static final Path SLURM = Layout.checkout().resolve("cli-plugin/src/test/resources/slurm");

    private final Shell sh = TestLab.shared().shell();

    @Test
    void whatARealSlurmHadIsValid() {
        String made = sh.out(
                "cd " + SLURM
                        + "/lab; karve import slurm.conf --dump accounts.cfg --qos qos.txt | kubectl apply --dry-run=server -o name -f -");

        assertThat(made.lines()).hasSize(10).contains("account.karve.io/astro-x", "qos.karve.io/scav-low");
    }

    @Test
    void aJobFromADryRunDoesWhatSbatchWouldAndHasNoneOfTheCallersVariables() {
        sh.write("My Job.sh", """
                #!/bin/bash
                #SBATCH -N 2 --mem=100 -t 5
                printf '%s|' "$1" "$2" "$MODE" "$PWD" "$SLURM_SUBMIT_DIR" "$SLURM_JOB_NAME" $SLURM_JOB_NUM_NODES $SLURM_NTASKS $SLURM_MEM_PER_CPU \t
                echo 'no: # \u00e9\u2028\u0085\ufeff'
                """);
        String words =
                " -n 4 --mem-per-cpu=50 --export=ALL,MODE=no --open-mode=append -o both.txt 'My Job.sh' 'a b' 1e3";

        Ran dry = sh.run("SECRET=hunter2 sbatch --dry-run -o yaml" + words + " >job.yaml");
        sh.out(
                "sbatch --wait" + words
                        + "; kubectl apply -f job.yaml; kubectl wait --for=condition=Complete kjob/my-job.sh; kubectl delete -f job.yaml");

        assertThat(dry.err()).contains("your environment is left out");
        assertThat(sh.read("job.yaml")).doesNotContain("hunter2", "PATH");
        String line =
                "a b|1e3|no|%s|%s|My Job.sh|2|4|50|no: # \u00e9\u2028\u0085\ufeff\n".formatted(sh.dir(), sh.dir());
        assertThat(sh.read("both.txt")).isEqualTo(line + line);
    }

    @Test
    void whatAJobCannotSayIsNamed() {
        sh.write("old.sh", "#!/bin/sh\n#PBS -l walltime=1:00:00\n#PBS -v MODE=fast\ntrue\n");

        Ran dry = sh.run(
                "sbatch --dry-run --wait --begin=now+1hour old.sh | tee job.yaml; kubectl create --dry-run=server -f job.yaml");

        assertThat(dry.orFail()).contains("dialect: slurm", "begin: now+1hour");
        assertThat(dry.err()).contains("--wait is for the command", "--begin counts from when the Job is applied");
        assertThat(sh.run("sbatch --dry-run --ignore-pbs old.sh").err())
                .contains("put the line #SBATCH --ignore-pbs in the script");
    }

    @Test
    void aDryRunNeedsNoCluster() {
        assertThat(sh.out("KUBECONFIG=/nowhere kubectl-karve sbatch --dry-run -o yaml -c 2 --wrap hostname"))
                .isEqualTo("""
                apiVersion: karve.io/v1
                kind: Job
                metadata:
                  name: wrap
                spec:
                  cpusPerTask: 2
                  script: |
                    #!/bin/sh
                    hostname""");
    }
}
