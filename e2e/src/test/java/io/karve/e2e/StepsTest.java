package io.karve.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class StepsTest extends LabTest {
    @Test
    void tasksSpreadOverTheNodesAndKnowTheirPlace() {
        sh.write("place", "echo $SLURM_PROCID $SLURM_LOCALID $SLURM_NODEID $SLURMD_NODENAME $SLURM_NTASKS");
        assertThat(sh.outputOf("-w 'n[2-3]' --ntasks-per-node=2 --wrap 'srun sh place | sort'")
                        .lines())
                .containsExactly("0 0 0 n2 4", "1 1 0 n2 4", "2 0 1 n3 4", "3 1 1 n3 4");
    }

    @Test
    void stepInheritsCpusPerTask() {
        assertThat(sh.outputOf("-c 4 --wrap 'srun printenv SLURM_CPUS_PER_TASK'"))
                .isEqualTo("4");
    }

    @Test
    void srunExitsWithTheHighestCodeAndAccountingHasEachStep() {
        sh.write("job.sh", "#!/bin/sh\nsrun true\nsrun sh -c 'exit $((SLURM_PROCID + 2))'\n");
        String id = sh.submit("-N2 job.sh");
        sh.awaitEnd(id);
        assertThat(sh.out("sacct -nP -o jobid,state,exitcode -j " + id)
                        .replace(id, "N")
                        .lines())
                .containsExactly("N|FAILED|3:0", "N.batch|FAILED|3:0", "N.0|COMPLETED|0:0", "N.1|FAILED|3:0");
    }

    @Test
    void stepsAppendToTheirFilesWhereTheJobDoes() {
        String twice = "--wrap 'srun -o task%t echo 1; srun -o task%t echo 2; cat task0; rm task0'";
        assertThat(sh.outputOf("--open-mode=append " + twice)).isEqualTo("1\n2");
        assertThat(sh.outputOf(twice)).isEqualTo("2");
    }

    @Test
    void binaryDataPassesThroughAStepOnAnotherNode() {
        sh.out("head -c 20M /dev/urandom >data");
        assertThat(sh.outputOf("-w 'n[1-2]' --wrap 'srun -N1 -n1 -w n2 cat <data | cmp - data && echo same'"))
                .isEqualTo("same");
    }

    @Test
    void signalToSrunReachesEveryTask() {
        sh.write(
                "task",
                "trap 'echo got USR1; exit 0' USR1; touch ready$SLURM_PROCID; while :; do sleep 0.1; done 2>/dev/null");
        assertThat(sh.outputOf("-N2 --wrap 'srun sh task & " + until("ready0") + "; " + until("ready1")
                        + "; kill -USR1 $!; wait $!'"))
                .isEqualTo("got USR1\ngot USR1");
    }

    @Test
    void tasksEndWhenTheirSrunIsKilled() {
        sh.write("task", "echo $$ >pid$SLURM_PROCID; exec sleep 999");
        String id = sh.submit("-N2 --wrap 'srun sh task & " + until("pid0") + "; " + until("pid1")
                + "; kill -KILL $!; touch killed; sleep 999'");
        sh.awaitFile("killed");
        sh.awaitOutput("ls -d /proc/$(<pid0) /proc/$(<pid1)", "");
        assertThat(sh.out("squeue -h -o %t -j " + id)).isEqualTo("R");
    }

    @Test
    void failedTaskEndsTheOthersWhenAskedTo() {
        sh.write("task", "[ $SLURM_PROCID = 1 ] && exit 5; sleep 999");
        assertThat(sh.awaitEnd(sh.submit("-N2 --wrap 'srun --kill-on-bad-exit sh task'")))
                .startsWith("FAILED");
    }

    @Test
    void stepMayRestateItsJobsRequestAndAskForNoMore() {
        String request = "--gres=gpu:1 --mem=500M -t 5 -p main --hint=nomultithread";
        assertThat(sh.outputOf(request + " --wrap 'srun " + request
                        + " echo ran; srun --mem=1G true 2>&1 | grep -o \"job has 500M\"'"))
                .isEqualTo("ran\njob has 500M");
    }

    @Test
    void stepLargerThanItsJobIsRefused() {
        String id = sh.submit("-N1 --wrap 'srun -N2 true'");
        assertThat(sh.awaitEnd(id)).isEqualTo("FAILED|1:0");
        assertThat(sh.output(id)).contains("srun:", "2", "1");
    }
}
