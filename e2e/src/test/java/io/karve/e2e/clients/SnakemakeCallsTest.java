package io.karve.e2e.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.e2e.LabTest;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** The calls of Snakemake's Slurm plugin, read as it reads them. */
class SnakemakeCallsTest extends LabTest {
    private final String run = UUID.randomUUID().toString();

    private String submitRule(String resources, String command) {
        return sh.out("""
                sbatch --parsable --job-name %s --output "$PWD/logs/rule_a/%%j.log" --export=ALL --comment "rule_a" \\
                  -p main -t 10 --mem 1000 %s -D "$PWD" --wrap="%s"
                """.formatted(run, resources, command));
    }

    @Test
    void rulesRunAsStepsAndAreFoundByTheNameOfTheRun() {
        String account = sh.out("sacctmgr -n -s list user \"$(id -un)\" format=account%256")
                .strip();
        String report = "sh -c 'echo \\$SLURM_JOB_ACCOUNT \\$SLURM_CPUS_ON_NODE \\$CUDA_VISIBLE_DEVICES'";
        String plain = submitRule(
                "-A '" + account + "' -C '' --qos='' --ntasks=1 --cpus-per-task=2",
                "srun -n1 --cpu-bind=q --cpus-per-task=2 " + report);
        String onGpu = submitRule(
                "--gpus=1 --ntasks-per-gpu=1 --cpus-per-gpu=2", "srun -n1 --cpu-bind=q --cpus-per-gpu=2 " + report);
        String failing = submitRule("--ntasks=1 --cpus-per-task=1 -w n3", "srun -n1 --cpu-bind=q false");
        String held = submitRule("--hold", "true");
        sh.out("scancel " + held + " --clusters=all");
        sh.awaitOutput("squeue -h", "");

        assertThat(sh.out("sacct -X --parsable2 --clusters all --noheader --format=JobIdRaw,State --starttime"
                                + " $(date -d -2days +%Y-%m-%dT%H:00) --endtime now --name " + run)
                        .lines()
                        .map(line -> line.split(" ", 2)[0]))
                .containsExactly(plain + "|COMPLETED", onGpu + "|COMPLETED", failing + "|FAILED", held + "|CANCELLED");
        assertThat(sh.out("squeue '--format=%i|%T' --states=all --noheader --name " + run)
                        .lines())
                .hasSize(4)
                .contains(plain + "|COMPLETED", failing + "|FAILED");
        assertThat(sh.read("logs/rule_a/" + plain + ".log").strip()).isEqualTo(account + " 2");
        assertThat(sh.read("logs/rule_a/" + onGpu + ".log").strip()).matches("2 \\S+");
        assertThat(sh.out("sacct -j " + failing + " -n -X -o nodelist%-256")).isEqualTo("n3");
    }

    @Test
    void siteIsAskedForItsDefaults() {
        assertThat(sh.out("sshare -U --format Account%256 --noheader").strip()).isEqualTo("root");
        assertThat(sh.out("sinfo -o %P").lines()).contains("main*");
        assertThat(sh.out("scontrol show config"))
                .containsPattern("(?m)^MinJobAge += 300 sec$")
                .containsPattern("(?m)^MaxArraySize += \\d+$");
    }
}
