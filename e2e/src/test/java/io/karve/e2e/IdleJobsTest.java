package io.karve.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class IdleJobsTest {
    private final Shell sh = TestLab.shared().shell();

    private void partition(String idle) {
        sh.write(
                "partition.yaml",
                "---\n{apiVersion: karve.io/v1, kind: Partition, metadata: {name: strict}, spec: {idle: " + idle
                        + "}}");
        sh.out("kubectl apply -f partition.yaml; kubectl wait --for=condition=Ready kpart/strict");
    }

    @AfterEach
    void tidy() {
        sh.run("scancel -p strict");
        sh.awaitOutput("squeue -h", "");
        sh.run("kubectl delete kpart/strict");
    }

    @Test
    void aSleepOnEightCoresIsFlaggedAndThenEndedAndABusyJobIsNot() {
        assumeTrue(TestLab.AS_ROOT, "only root has cgroups here");
        partition("{flagAfter: 3s}");
        String sleeper = sh.submit("-p strict -c8 --wrap 'sleep 999'");
        String loop = "--wrap 'while :; do :; done'";
        String busy = sh.submit("-p strict " + loop);
        String serial = sh.submit("-p strict -c8 --mem=20G " + loop);

        sh.awaitOutput("seff " + sleeper + " | grep -c '^Waste: It has done nothing for .* with its 8 CPUs'", "1");
        sh.awaitOutput("seff " + serial + " | grep -cE '^Waste: .*(of its 8 CPUs busy|of its 20G of memory)'", "2");
        assertThat(sh.out("karve explain " + sleeper)).contains("It has done nothing");
        assertThat(sh.out("seff " + busy)).doesNotContain("Waste");

        partition("{flagAfter: 3s, endAfter: 4s}");
        assertThat(sh.awaitEnd(sleeper)).startsWith("CANCELLED");
        assertThat(sh.out("karve explain " + sleeper)).contains("partition strict ends a job that is idle for 4 s");
        assertThat(sh.out("seff " + sleeper)).contains("Waste: It did next to nothing");
        assertThat(sh.out("squeue -h -p strict -t RUNNING -o %i").lines()).containsExactlyInAnyOrder(busy, serial);
    }
}
