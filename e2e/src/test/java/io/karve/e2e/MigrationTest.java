package io.karve.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.lab.Layout;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class MigrationTest extends LabTest {
    private static final String TOTAL = "total 500500";

    @AfterEach
    void leaveTheSiteAsFound() {
        sh.run("kubectl delete kpart low high --ignore-not-found; scontrol update NodeName=n[1-4] State=RESUME");
        sh.awaitOutput("sinfo -h -o %R | grep -cx 'low\\|high'", "0");
    }

    /** The sample, counting to 1000. It takes a second a number until there is a file "go". */
    private String count(String options) {
        return sh.out("sleep() { [ -e go ] || command sleep 1; }; export -f sleep; sbatch --parsable " + options + " "
                + Layout.checkout().resolve("samples/checkpoint.sh") + " 1000");
    }

    /** The node on which an attempt has begun. */
    private String nodeOf(String file, int restart) {
        String line = "grep '^restart " + restart + " ' " + file;
        return Shell.await(line, () -> sh.run(line).out(), found -> !found.isEmpty())
                .split(" ", -1)[3];
    }

    private void assertResumedElsewhere(String job, String file) {
        assertThat(nodeOf(file, 1)).isNotEqualTo(nodeOf(file, 0));
        sh.write("go", "");
        sh.awaitOutput("sacct -XnP -o state -j " + job, "COMPLETED");
        assertThat(sh.read(file)).contains(TOTAL, "AFTER A CHECKPOINT").doesNotContainPattern("restart 1 .* at 1\n");
    }

    @Test
    void aCountingJobWhoseNodeIsDrainedGoesOnFromItsCheckpointOnAnother() {
        String job = count("-o out");
        sh.out("scontrol update NodeName=" + nodeOf("out", 0) + " State=DRAIN Reason=fan");
        assertResumedElsewhere(job, "out");
        assertThat(sh.out("sacct -DXnP -o state -j " + job).lines()).containsExactly("REQUEUED", "COMPLETED");
    }

    @Test
    void aCountingJobThatIsPreemptedGoesOnFromItsCheckpointOnAnotherNode() {
        sh.out("scontrol create PartitionName=low Nodes=n[1-2] PriorityTier=1 PreemptMode=requeue;"
                + "scontrol create PartitionName=high Nodes=n[1-2] PriorityTier=2");
        sh.awaitOutput("sinfo -h -p low,high -o %D | xargs", "2");
        String job = count("-o out -p low");
        sh.submit("-p high -N1 -n8 -w " + nodeOf("out", 0) + " --wrap '" + until("go") + "'");
        assertResumedElsewhere(job, "out");
        assertThat(sh.out("sacct -DXnP -o state -j " + job).lines()).containsExactly("PREEMPTED", "COMPLETED");
    }

    @Test
    @Tag("accept")
    void oneTaskOfAnArrayIsMigrated() {
        String array = count("-a 1-2 -o out%a");
        nodeOf("out2", 0);
        sh.out("karve migrate " + array + "_2");
        assertResumedElsewhere(array + "_2", "out2");
        sh.awaitEnd(array + "_1");
        assertThat(sh.read("out1")).contains(TOTAL).doesNotContain("restart 1");
    }

    @Test
    @Tag("accept")
    void aJobSavesItsWorkAtItsLimitWhileTheOperatorIsAway() {
        String job = count("-o out -t 20s --checkpoint-timeout=8s");
        nodeOf("out", 0);
        lab.dev("kill operator").orFail();
        try {
            sh.awaitOutput("grep -c 'AFTER A CHECKPOINT' out", "1");
            sh.write("go", "");
        } finally {
            lab.dev("start operator").orFail();
        }
        sh.awaitOutput("sacct -DXnP -o state -j " + job + " | xargs", "REQUEUED COMPLETED");
        assertThat(sh.read("out")).contains(TOTAL).doesNotContainPattern("restart 1 .* at 1\n");
    }

    @Test
    @Tag("accept")
    void srunPassesTheSignalOnToTheTasksOfEachNode() {
        sh.write("task", """
                trap 'touch $KARVE_CHECKPOINT_DIR/$SLURM_PROCID; [ $(ls $KARVE_CHECKPOINT_DIR | wc -l) = 2 ] && touch $KARVE_CHECKPOINT_DONE' USR1
                touch began$SLURM_PROCID
                """ + until("go"));
        String job = sh.submit("-N2 --checkpoint-signal=USR1 --wrap 'exec srun bash task'");
        sh.awaitFile("began0");
        sh.awaitFile("began1");
        sh.out("scontrol checkpoint " + job);
        sh.awaitOutput("karve explain " + job + " | grep -c 'last checkpoint was done'", "1");
        sh.out("scontrol checkpoint requeue " + job);
        sh.awaitOutput("squeue -h -O RestartCnt:1,StateCompact:1 -j " + job, "1R");
        sh.write("go", "");
        assertThat(sh.awaitEnd(job)).isEqualTo("COMPLETED|0:0");
    }
}
