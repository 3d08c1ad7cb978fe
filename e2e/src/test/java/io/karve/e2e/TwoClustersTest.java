package io.karve.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.lab.Ran;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Two labs, each with an authority of its own, from a login node of the first. */
@Tag("accept")
class TwoClustersTest {
    private static Shell start(TestLab lab, String name) {
        lab.dev("up --nodes 1 --cores 2").orFail();
        Shell sh = lab.shell();
        sh.out("kubectl patch cluster karve --type merge -p '{\"spec\":{\"name\":\"" + name + "\"}}'");
        sh.awaitOutput("sinfo -ho %V", name);
        return sh;
    }

    @Test
    void jobRunsOnTheClusterWithRoomAndTheQueueShowsBoth() {
        try (TestLab first = TestLab.empty();
                TestLab second = TestLab.empty()) {
            Shell a = start(first, "a");
            Shell b = start(second, "b");
            a.out("sed 's/\\blab\\b/a/g' $KUBECONFIG >one");
            a.write("two", b.out("sed 's/\\blab\\b/b/g' $KUBECONFIG"));
            a.write("three", b.out("sed 's/\\blab\\b/b-again/g' $KUBECONFIG"));
            String both = "export KUBECONFIG=one:two:three; ";
            String full = a.submit("-J full --exclusive -t 60 --wrap 'sleep 999'");
            a.awaitState(full, "RUNNING");

            assertThat(a.out(both + "sbatch -M a,b -J moved -o /dev/null --wrap 'sleep 999'"))
                    .matches("Submitted batch job \\d+ on cluster b");
            assertThat(
                            a.out(
                                    both
                                            + "printf '#!/bin/sh\\n#SBATCH -M all -J piped -o /dev/null\\nexit 3' | sbatch -W --parsable || echo $?"))
                    .matches("\\d+;b\n3");
            for (String squeue : new String[] {"squeue", "kubectl karve squeue"}) {
                a.awaitOutput(
                        both + squeue + " -M all -o '%j %T'",
                        "CLUSTER: a\nNAME STATE\nfull RUNNING\n\nCLUSTER: b\nNAME STATE\nmoved RUNNING");
            }
            assertThat(a.out(both + "sacct -M all -nXP -o cluster,jobname")).isEqualTo("a|full\nb|moved\nb|piped");
            assertThat(a.out("env -u KUBECONFIG HOME=$PWD squeue -M a -o %j")).isEqualTo("CLUSTER: a\nNAME\nfull");
            a.out(both + "scancel -M a,b -n moved");
            b.awaitOutput("squeue -h", "");

            second.dev("kill apiserver").orFail();
            Ran waiting = a.run(both + "sbatch -M b,a --parsable -J late --wrap true");
            assertThat(waiting.out()).matches("\\d+;a\n");
            assertThat(waiting.err()).contains("cluster b: ");
            assertThat(a.run(both + "squeue -M all -ho %j").out().lines()).containsExactlyInAnyOrder("full", "late");
            second.dev("start apiserver").orFail();
        }
    }
}
