package io.karve.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("accept")
class PreemptionCommandsTest extends LabTest {
    private static final String PARTITION = """
            kubectl apply -f - <<END
            ---
            {apiVersion: karve.io/v1, kind: Partition, metadata: {name: %s}, spec: {nodes: n1, defaultMemoryPerCpu: 100M, %s}}
            END
            """;

    /** Both have the 8 cores of n1. */
    private void partitions(String preemption) {
        sh.out(PARTITION.formatted("low", "priority: 1, preemption: " + preemption)
                + PARTITION.formatted("high", "priority: 2"));
        sh.awaitOutput("sinfo -h -p low,high -o %R | wc -l", "2");
    }

    @AfterEach
    void leaveTheSiteAsFound() {
        sh.out(
                "kubectl delete kpart low high --ignore-not-found; kubectl patch kcluster karve --type merge -p '{\"spec\":{\"licenses\":null}}'");
        sh.awaitOutput("sinfo -h -o %R | grep -cx 'low\\|high'", "0");
    }

    private String states(String partition) {
        return "squeue -h -r -p " + partition + " -o %t | sort | uniq -c | xargs";
    }

    @Test
    void equalJobsRunInTwoWavesWithNoEviction() {
        partitions("{mode: Requeue}");
        sh.out("scontrol update PartitionName=low Nodes=n[1-3]");
        sh.awaitOutput("sinfo -h -p low -o %D", "3");
        String ids = sh.out(
                "for i in $(seq 24); do sbatch --parsable -p low -c2 --wrap '" + until("go") + "'; done | paste -sd,");
        sh.awaitOutput(states("low"), "12 PD 12 R");
        sh.write("go", "");
        sh.awaitOutput("sacct -DXnP -o state -j " + ids + " | sort | uniq -c | xargs", "24 COMPLETED");
    }

    @Test
    void aJobThatCannotFitAnywayHasNoVictimAndOneThatNeedsACoreHasOne() {
        partitions("{mode: Cancel}");
        sh.awaitState(sh.submit("-p high --wrap 'sleep 999'"), "RUNNING");
        String low = sh.submit("-p low -a 1-7 --wrap 'sleep 999'");
        sh.awaitOutput(states("low"), "7 R");
        String wide = sh.submit("-p high -n8 --wrap true");
        sh.awaitOutput("squeue -h -o %r -j " + wide, "Resources");
        assertThat(sh.out(states("low"))).isEqualTo("7 R");

        // Without a limit it could delay the wide job's reserved start.
        assertThat(sh.outputOf("-p high -t 5 --wrap 'echo ran'")).isEqualTo("ran");
        sh.awaitOutput("sacct -XnP -o state -j " + low + " | sort | uniq -c | xargs", "1 PREEMPTED 6 RUNNING");
    }

    @Test
    void aVictimSavesItsWorkInItsGraceIsRequeuedAndFinishes() {
        partitions("{mode: Requeue, graceSeconds: 600}");
        assertThat(sh.out("scontrol show partition low")).contains("PreemptMode=REQUEUE", "GraceTime=600");
        sh.write(
                "save", "trap '" + until("go") + "; touch saved; exit' TERM; touch began; while :; do sleep 0.1; done");
        String low = sh.submit("-p low -n8 --wrap '[ -e saved ] && exit; bash save; echo never'");
        sh.awaitFile("began");
        String high = sh.submit("-p high --wrap 'test -e saved'");
        sh.awaitOutput("squeue -h -o %r -j " + low, "Preempted");
        assertThat(sh.out("karve explain " + low)).contains("make way for job " + high);
        assertThat(sh.out("karve explain " + high)).contains("It preempts job " + low);

        sh.write("go", "");
        assertThat(sh.awaitEnd(high)).isEqualTo("COMPLETED|0:0");
        sh.awaitOutput("sacct -XnP -o state -j " + low, "COMPLETED");
        assertThat(sh.out("sacct -DXnP -o state -j " + low).lines()).containsExactly("PREEMPTED", "COMPLETED");
        assertThat(sh.output(low)).contains("DUE TO PREEMPTION ***").doesNotContain("never");
    }

    @Test
    void anInteractiveVictimIsToldWhyItEnded() {
        partitions("{mode: Requeue}");
        String told = sh.out("srun -p low -c8 sh -c 'touch began; sleep 999' 2>told & " + until("began")
                + "; sbatch -Q -p high --wrap true >/dev/null; wait $! || cat told");
        assertThat(told).contains("preempted for job");
    }

    @Test
    void aSuspendedVictimLendsItsCoresAcrossRestartsAndGoesOn() {
        partitions("{mode: Requeue}");
        sh.out("scontrol update PartitionName=low PreemptMode=suspend");
        sh.awaitOutput("scontrol show partition low | grep -o 'PreemptMode=[A-Z]*'", "PreemptMode=SUSPEND");
        String low = sh.submit("-p low -n8 --wrap 'touch began; " + until("end") + "'");
        sh.awaitFile("began");
        String high = sh.submit("-p high -n2 --wrap 'touch borrowed; " + until("go") + "'");
        sh.awaitFile("borrowed");
        sh.write("end", "");
        for (String part : List.of("operator", "agent-n1")) {
            lab.dev("kill " + part).orFail();
            lab.dev("start " + part).orFail();
        }
        assertThat(sh.outputOf("-p high -n6 --wrap 'echo ran'")).isEqualTo("ran");
        sh.awaitState(low, "SUSPENDED");

        sh.write("go", "");
        assertThat(List.of(sh.awaitEnd(high), sh.awaitEnd(low))).containsOnly("COMPLETED|0:0");
    }

    @Test
    void licencesAreCountedShownAndWaitedFor() {
        sh.out(
                "kubectl patch kcluster karve --type merge -p '{\"spec\":{\"licenses\":[{\"name\":\"cfd\",\"count\":3}]}}'");
        sh.awaitOutput("scontrol -o show licenses", "LicenseName=cfd Total=3 Used=0 Free=3 Reserved=0 Remote=no");
        assertThat(sh.out("! sbatch -L cfd:4 --wrap true 2>&1")).contains("Invalid license specification", "most: 3");
        String first = sh.submit("-L cfd:2 --wrap 'echo $SLURM_JOB_LICENSES; " + until("go") + "'");
        sh.awaitState(first, "RUNNING");
        String second = sh.apply("licensed", "{script: 'true', licenses: 'cfd:2'}");
        sh.awaitOutput("squeue -h -L cfd -t PD -o '%W %r'", "cfd:2 Licenses");
        assertThat(sh.out("scontrol show lic cfd")).contains("Used=2 Free=1");

        sh.write("go", "");
        assertThat(sh.awaitEnd(second)).isEqualTo("COMPLETED|0:0");
        assertThat(sh.output(first)).isEqualTo("cfd:2");
        sh.out("kubectl delete kjob licensed");
    }
}
