package io.karve.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Steps that run side by side in one job. */
class SharedStepsTest extends LabTest {
    /** Notes its start and its end, and ends when the file go$1 or go appears. */
    private static final String TASK = """
            echo + >>log; touch ran$1
            until [ -e go$1 ] || [ -e go ]; do sleep 0.1; done
            echo - >>log
            """;

    /** Starts a step in the background, and goes on once it has said that it waits. */
    private static String queue(String name, String options) {
        return "srun %s sh task %s 2>waits%s & until [ -s waits%s ]; do sleep 0.1; done\n"
                .formatted(options, name, name, name);
    }

    private void runMany(int steps) {
        sh.write("task", TASK);
        String id = sh.submit("-n4 --mem=500M --wrap 'for i in $(seq " + steps
                + "); do srun -Q -n1 --exact sh task $i & done; wait'");
        sh.awaitOutput("ls ran* | wc -l", "4");
        sh.write("go", "");

        assertThat(sh.awaitEnd(id)).as(() -> sh.output(id)).isEqualTo("COMPLETED|0:0");
        assertThat(sh.out("ls ran* | wc -l")).isEqualTo("" + steps);
        assertThat(sh.out("awk '{n += ($1 == \"+\") ? 1 : -1; if (n > most) most = n} END {print most, n}' log"))
                .isEqualTo("4 0");
    }

    @Test
    void exactStepsRunAsManyAtOnceAsTheJobHasCpus() {
        runMany(8);
    }

    @Test
    @Tag("accept")
    void twoHundredBackgroundStepsAllFinishInASmallJob() {
        runMany(200);
    }

    @Test
    void stepsWaitInOrderAndTheCpusOfAKilledSrunAreFreed() {
        sh.write("task", TASK);
        sh.write(
                "job.sh",
                "#!/bin/sh\nsrun -n1 sh task A & first=$!\n" + until("ranA") + "\n" + queue("B", "-n1") + """
                srun --overlap -n1 echo overlaps
                srun --immediate=0 -n1 --exact true
                squeue -s -h -j $SLURM_JOB_ID -o '%i %j %N %A'
                scontrol -o show step $SLURM_JOB_ID.0 | grep -o 'CPUs=.*'
                touch goB; kill -KILL $first; wait
                """);
        String id = sh.submit("-n2 -w n1 job.sh");

        assertThat(sh.awaitEnd(id)).isEqualTo("COMPLETED|0:0");
        assertThat(sh.output(id).lines())
                .containsExactly(
                        "overlaps",
                        "srun: Unable to create step for job " + id + ": Requested nodes are busy",
                        id + ".0 sh n1 1",
                        id + ".batch batch n1 1",
                        "CPUs=2 Tasks=1 Name=sh Network=(null)");
        assertThat(sh.read("waitsB")).contains("Step created for StepId=" + id + ".2");
    }

    @Test
    @Tag("accept")
    void whatStepsHoldAndTheirOrderOutliveTheAgent() {
        sh.write("task", TASK);
        sh.write(
                "job.sh",
                "#!/bin/sh\nsrun sh task A & first=$!\n" + until("ranA") + "\n" + queue("B", "") + queue("C", "")
                        + "touch queued; " + until("back") + "; srun -I0 true 2>refused; kill -KILL $first; wait");
        String id = sh.submit("-w n1 job.sh");
        sh.awaitFile("queued");
        lab.dev("kill agent-n1").orFail();
        lab.dev("start agent-n1").orFail();
        sh.write("back", "");

        sh.awaitFile("ranB");
        assertThat(sh.read("refused")).contains("busy");
        assertThat(sh.out("ls ran*").lines()).containsExactly("ranA", "ranB");
        sh.write("go", "");
        assertThat(sh.awaitEnd(id)).isEqualTo("COMPLETED|0:0");
        assertThat(sh.dir().resolve("ranC")).exists();
    }

    @ParameterizedTest
    @Tag("accept")
    @ValueSource(strings = {"mpirun.openmpi", "mpiexec.mpich"})
    void mpirunRunsBesideAStepThatHoldsAllCpus(String launcher) {
        sh.write("task", TASK);
        assertThat(sh.outputOf("-N2 -n2 --wrap 'srun sh task A & " + until("ranA") + "; " + launcher
                        + " echo rank; touch go; wait'"))
                .isEqualTo("rank\nrank");
    }

    @Test
    void aStepIsHeldToItsOwnMemoryAndCpus() {
        needsRoot();
        sh.write("job.sh", """
                #!/bin/sh
                srun -n1 --mem=20M sh -c 'head -c 100M /dev/zero | tail' 2>&1 | grep -o 'Out Of Memory'
                srun -n1 --exact sh -c 'taskset -pc 0-1023 $$ >/dev/null 2>&1; nproc'
                """);
        String id = sh.submit("-n2 -N1 job.sh");
        sh.awaitEnd(id);

        assertThat(sh.output(id)).startsWith("Out Of Memory\n1");
    }
}
