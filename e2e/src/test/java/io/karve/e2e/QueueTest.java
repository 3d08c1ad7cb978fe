package io.karve.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.lab.Ran;
import org.junit.jupiter.api.Test;

class QueueTest extends LabTest {
    private static final String STATES = "squeue -h -o %t | sort | uniq -c | xargs";

    @Test
    void fortyOneCoreJobsFillThirtyTwoCoresAndTheRestFollow() {
        sh.out("mkfifo gate; for i in $(seq 40); do sbatch -J forty --wrap 'read line <>gate'; done");
        sh.awaitOutput(STATES, "8 PD 32 R");
        sh.out("for i in 1 2 3; do echo >gate; done");
        sh.awaitOutput(STATES, "5 PD 32 R");
        sh.out("exec 3<>gate; seq 37 >&3; while [ -n \"$(squeue -h)\" ]; do sleep 0.2; done");
        assertThat(sh.out("sacct -XnP --name forty -o state | uniq -c | xargs")).isEqualTo("40 COMPLETED");
    }

    @Test
    void shortJobBackfillsWithoutDelayingTheWideOne() {
        String first = sh.submit("-N3 --exclusive -t 0:15 --wrap 'sleep 999'");
        sh.awaitState(first, "RUNNING");
        String wide = sh.submit("-N4 --exclusive -t 1 --wrap 'date +%s'");
        long reserved = Long.parseLong(sh.out("date +%s -d $(squeue -h --start -o %S -j " + wide + ")"));
        String longer = sh.submit("-t 10 --wrap 'date +%s'");
        String shorter = sh.submit("-t 0:03 --wrap true");

        assertThat(sh.awaitEnd(shorter)).isEqualTo("COMPLETED|0:0");
        assertThat(sh.out("squeue -h -o '%t %r' -j " + wide)).isEqualTo("PD Resources");
        assertThat(sh.out("squeue -h -o '%t %r' -j " + longer)).isEqualTo("PD Priority");
        assertThat(sh.out("karve explain " + longer)).contains(wide);

        assertThat(sh.awaitEnd(first)).startsWith("TIMEOUT");
        assertThat(sh.awaitEnd(longer)).isEqualTo("COMPLETED|0:0");
        assertThat(Long.parseLong(sh.output(wide)))
                .isLessThanOrEqualTo(reserved)
                .isLessThanOrEqualTo(Long.parseLong(sh.output(longer)));
    }

    @Test
    void wideJobStartsByItsReservedTimeThoughSmallOnesKeepComing() {
        // Behind the wide one, whatever run times are predicted.
        String small = "sbatch --nice=25000 -w n1 -c 2 -t 0:04 --wrap 'sleep 2'";
        sh.out("for i in 1 2 3 4 5; do " + small + "; done");
        String wide = sh.submit("-w n1 -c 8 -t 1 --wrap 'date +%s >started'");
        long reserved = Long.parseLong(sh.out("date +%s -d $(squeue -h -t all -o %S -j " + wide + ")"));
        sh.out("for i in $(seq 150); do [ -s started ] && break; " + small + "; sleep 0.2; done");
        assertThat(Long.parseLong(sh.read("started").strip())).isLessThanOrEqualTo(reserved + 1);
    }

    @Test
    void cpuJobPassesAJobThatWaitsForGpus() {
        sh.awaitState(sh.submit("-N4 --gres=gpu:2 --wrap 'sleep 999'"), "RUNNING");
        String gpu = sh.submit("--gres=gpu:1 --wrap true");
        assertThat(sh.outputOf("--wrap 'echo passed'")).isEqualTo("passed");
        assertThat(sh.out("squeue -h -o '%t %r' -j " + gpu)).isEqualTo("PD Resources");
        assertThat(sh.out("karve explain " + gpu)).contains("GPU");
    }

    @Test
    void gangStartsWholeOrNotAtAll() {
        String busy = sh.submit("-N3 --exclusive --wrap '" + until("go") + "'");
        sh.awaitState(busy, "RUNNING");
        String gang = sh.submit("-N2 --wrap 'touch began; srun printenv SLURMD_NODENAME'");
        assertThat(sh.out("squeue -h -o '%t %r' -j " + gang)).isEqualTo("PD Resources");
        assertThat(sh.out("sinfo -h -t idle -o %D")).isEqualTo("1");
        assertThat(sh.dir().resolve("began")).doesNotExist();
        sh.write("go", "");
        assertThat(sh.awaitEnd(gang)).isEqualTo("COMPLETED|0:0");
        assertThat(sh.output(gang).lines()).hasSize(2).doesNotHaveDuplicates();
    }

    @Test
    void nodeIsFreeOnlyWhenACancelledJobIsGone() {
        String stubborn =
                sh.submit("-w n1 --exclusive --wrap 'trap \"\" TERM; echo $$ >pid; while :; do sleep 0.1; done'");
        String next = sh.submit("-w n1 --wrap 'if [ -e /proc/$(cat pid) ]; then echo early; else echo clear; fi'");
        sh.awaitFile("pid");
        assertThat(sh.out("scancel " + stubborn + "; squeue -h -S i -o %T | xargs"))
                .isEqualTo("COMPLETING PENDING");
        assertThat(sh.awaitEnd(next)).isEqualTo("COMPLETED|0:0");
        assertThat(sh.output(next)).isEqualTo("clear");
        assertThat(sh.awaitEnd(stubborn)).startsWith("CANCELLED by " + sh.out("id -u"));
    }

    @Test
    void jobThatCouldNeverRunIsRefusedWithTheNumbers() {
        Ran memory = sh.run("sbatch --mem=900G --wrap true");
        assertThat(memory.status()).isEqualTo(1);
        assertThat(memory.err()).contains("900G", "32000M");
        assertThat(sh.run("sbatch -N5 --wrap true").err()).contains("5", "4");
        assertThat(sh.run("sbatch -p nowhere --wrap true").err()).contains("nowhere", "main");
        assertThat(sh.out("squeue -h")).isEmpty();
    }

    @Test
    void testOnlyForecastsAndSubmitsNothing() {
        Ran forecast = sh.run("sbatch --test-only -N2 -w 'n[2-3]' --wrap true");
        assertThat(forecast.status()).isZero();
        assertThat(forecast.err()).contains("to start at", "n[2-3]");
        assertThat(sh.out("squeue -h")).isEmpty();
    }
}
