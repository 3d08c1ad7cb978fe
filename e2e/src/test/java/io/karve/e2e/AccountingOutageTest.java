package io.karve.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The number of completions is the property karve.completions. */
@Tag("accept")
class AccountingOutageTest extends TwoReplicas {
    private static final int JOBS = Integer.getInteger("karve.completions", 1000);

    /** A fifth are jobs of their own, and the rest one array. */
    private void submitAll(String name) {
        sh.write("job", "#!/bin/sh\necho $SLURM_JOB_ID >>runs");
        sh.out("touch runs; for n in $(seq %d); do sbatch -Q -H -J %s -o /dev/null job || exit; done"
                .formatted(JOBS / 5, name));
        String array = sh.submit("-J %s -o /dev/null -a 1-%d job".formatted(name, JOBS - JOBS / 5));
        sh.out("scontrol release $(squeue -h -n %s -t PD -o %%A | grep -vx %s | paste -sd,)".formatted(name, array));
    }

    private void awaitRuns(int count) {
        for (int some = 0; some < count; ) {
            int before = some;
            some = Shell.await("more runs", () -> (int) sh.read("runs").lines().count(), runs -> runs > before);
        }
    }

    private void killTheLeader() {
        String leader = sh.out(LEADER);
        lab.dev("kill " + leader).orFail();
        lab.dev("start " + leader).orFail();
    }

    private void assertEachRanAndIsRecordedOnce(String name) {
        awaitRuns(JOBS);
        sh.awaitOutput("squeue -h 2>&1", "");
        sh.awaitOutput("kubectl -n karve-system get configmaps -l karve.io/unstored-records -o name", "");
        // A new leader knows nothing but what the database has.
        sh.out("kubectl -n karve-jobs delete jobs.karve.io --all --wait=false");
        killTheLeader();
        sh.awaitOutput("sacct -DXnP -S now-1day -o state --name " + name + " | uniq -c | xargs", JOBS + " COMPLETED");
        assertThat(sh.out("sacct -DXnP -S now-1day -o jobidraw --name " + name).lines())
                .containsExactlyInAnyOrderElementsOf(sh.read("runs").lines().toList());
        assertThat(sh.out("sacct -DnP -S now-1day -o jobid --name " + name + " | grep -c batch"))
                .isEqualTo("" + JOBS);
    }

    @Test
    void killingTheOperatorLosesAndDoublesNoRecord() {
        submitAll("killed");
        awaitRuns(JOBS / 3);
        killTheLeader();
        assertEachRanAndIsRecordedOnce("killed");
    }

    @Test
    void everythingEndsWithoutPostgresqlAndIsRecordedOnceItIsBackEvenByAnotherOperator() {
        submitAll("stopped");
        awaitRuns(JOBS / 5);
        lab.dev("kill postgres").orFail();
        awaitRuns(JOBS / 2);
        killTheLeader();
        awaitRuns(JOBS);
        sh.awaitOutput("squeue -h 2>&1", "");
        String parent = sh.submit("--wrap true");
        assertThat(sh.out("sbatch -Q --wait -d afterok:" + parent + " --wrap 'exit 3' || echo $?"))
                .isEqualTo("3");
        lab.dev("start postgres").orFail();
        assertEachRanAndIsRecordedOnce("stopped");
    }
}
