package io.karve.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.lab.Ran;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LsfTest extends LabTest {
    private String bsub(String words) {
        String said = sh.out("bsub " + words);
        assertThat(said).matches("Job <\\d+> is submitted to (default )?queue <main>\\.");
        return said.replaceAll("\\D", "");
    }

    private void awaitStates(String id, String states) {
        sh.awaitOutput("bjobs -noheader -o stat '" + id + "' | xargs", states);
    }

    @Test
    void aScriptOnTwoHostsGetsItsVariablesLaunchesOnBothAndEndsWithAReport() {
        sh.write("job.lsf", """
                #BSUB -J pair -n 3
                #BSUB -R "span[ptile=2] rusage[mem=200]" -o out.%J
                echo "$LSB_JOBID $LSB_JOBINDEX $LSB_JOBNAME $LSB_QUEUE $LSB_DJOB_NUMPROC $MINE-$SECRET"
                [ "$LS_SUBCWD" = "$PWD" ] && echo "$LSB_HOSTS" = $(cat "$LSB_DJOB_HOSTFILE") = "$LSB_MCPU_HOSTS" >&2
                blaunch -n n2 echo one '$SLURMD_NODENAME'
                blaunch -n -u "$LSB_DJOB_HOSTFILE" echo '$SLURMD_NODENAME' | sort | xargs
                exit 3
                """);

        Ran ran = sh.run("MINE=yes SECRET=no bsub -K -m 'n1 n2' -env 'all, ~SECRET' <job.lsf");

        String id = ran.out().replaceAll("\\D", "");
        assertThat(ran.status()).as(ran.err()).isEqualTo(3);
        assertThat(sh.read("out." + id))
                .startsWith(id + " 0 pair main 3 yes-\nn1 n1 n2 = n1 n1 n2 = n1 2 n2 1\none n2\nn1 n1 n2\n")
                .contains("Subject: Job " + id + ": <pair> in cluster", "Exited with exit code 3.");
    }

    @ParameterizedTest
    @CsvSource({"openmpi,mpirun.openmpi", "mpich,mpiexec.mpich"})
    void mpirunStartsARankForEachSlot(String library, String launcher) {
        // MPICH gives every rank the variables of the first node, so the node is that of the rank's parent.
        sh.write("where", """
                node=$(tr '\\0' '\\n' </proc/$PPID/environ | sed -n 's/^SLURMD_NODENAME=//p')
                echo $node ${PMI_RANK:-$OMPI_COMM_WORLD_RANK}
                """);

        sh.out("bsub -K -N -n 3 -R 'span[ptile=2]' -m 'n1 n2' -o " + library + " " + launcher + " sh where");

        assertThat(sh.read(library).lines()).containsExactlyInAnyOrder("n1 0", "n1 1", "n2 2");
    }

    @Test
    void anArrayWaitsForANameAndItsElementsAreControlledOneByOne() {
        String first = bsub("-H -J first -o all 'echo first'");
        String array = bsub("-J 'then[1-5:2]%2' -w 'done(first)' -oo 'out.%I' echo '$LSB_JOBNAME'");
        awaitStates(array, "PEND PEND PEND");

        assertThat(sh.out(
                        "bkill '" + array + "[3]'; bmod -Wn " + first + "; bmod -W 5  " + first + "; bresume -J first"))
                .hasLineCount(4);

        awaitStates(array, "DONE EXIT DONE");
        assertThat(sh.read("out.5")).startsWith("then[5]\n").contains("Successfully completed.");
        assertThat(sh.out("bjobs -noheader -o runtimelimit " + first)).isEqualTo("5.0");
    }

    @Test
    void nodesReportTheirLoad() {
        assertThat(sh.out("lsload -noheader -I r1m:mem n2")).matches("n2 +ok +[\\d.]+ +[\\d.]+[MG]");
    }

    @Test
    @Tag("accept")
    void aRunningJobIsWatchedStoppedResumedAndKilled() {
        String id = bsub("-e err 'echo hello; echo trouble >&2; sleep 600'");
        sh.awaitOutput("bpeek " + id + " | xargs", "<< output from stdout >> hello << output from stderr >> trouble");

        sh.out("bstop " + id);
        awaitStates(id, "USUSP");
        sh.out("bresume " + id);
        awaitStates(id, "RUN");
        sh.out("bkill 0");
        awaitStates(id, "EXIT");

        assertThat(sh.read("lsf-" + id + ".out")).contains("TERM_OWNER", "Read file <err> for stderr");
        assertThat(sh.out("bhist -l " + id + "; bacct " + id)).contains("TERM_OWNER", "exited jobs:     1");
    }

    @Test
    @Tag("accept")
    void anOwnerStopsResumesSignalsAndFollowsAJobAndNobodyElseMay() {
        needsRoot();
        Shell me = lab.shell(TestLab.USER);
        me.write("job", "trap 'echo told; exit' USR1; echo $$ >pid; while :; do sleep 0.1; done");
        String id = me.out("bsub -N <job").replaceAll("\\D", "");
        String stopped = "grep -c 'State:.T' /proc/$(cat pid)/status";
        me.awaitOutput(stopped, "0");

        me.out("bstop " + id);
        me.awaitOutput(stopped, "1");
        assertThat(lab.shell(TestLab.OTHER_USER).run("bresume " + id).err()).contains("User permission denied");
        me.out("bresume " + id);
        me.awaitOutput(stopped, "0");

        assertThat(me.out("bkill -s USR1 " + id + "; bpeek -f " + id)).contains("is being signaled", "told");
    }

    @Test
    @Tag("accept")
    void theReportTellsOfLimitsAndIsWrittenByTheUser() {
        needsRoot();
        Shell me = lab.shell(TestLab.USER);
        sh.out("echo secret >theirs; chmod 600 theirs");

        assertThat(me.run("bsub -K -M 50MB -o memory 'tail /dev/zero'").status())
                .isEqualTo(137);
        me.out("bsub -K -o swapped 'rm swapped; ln -s " + sh.dir() + "/theirs swapped'");
        String id = me.out("bsub -W 1 -o time sleep 600").replaceAll("\\D", "");
        awaitStates(id, "RUN");
        sh.out("scontrol update JobId=" + id + " TimeLimit=0:01");
        awaitStates(id, "EXIT");

        assertThat(me.read("memory")).contains("TERM_MEMLIMIT", "Exited with exit code 137.");
        assertThat(me.read("time")).contains("TERM_RUNLIMIT", "Exited with exit code 143.");
        assertThat(sh.read("theirs")).isEqualTo("secret\n");
    }

    @Test
    @Tag("accept")
    void anInteractiveCommandHasTheCallersStreamsAndTheWholeJob() {
        Ran ran = sh.run(
                "echo in | bsub -I -n 2 -R 'span[ptile=1]' -m 'n1 n2' 'cat; blaunch -n n2 printenv SLURMD_NODENAME; exit 4'");

        assertThat(ran.out()).as(ran.err()).endsWith("queue <main>.\nin\nn2\n");
        assertThat(ran.err()).isEqualTo("<<Waiting for dispatch ...>>\n<<Starting on n1>>\n");
        assertThat(ran.status()).isEqualTo(4);
        assertThat(sh.out("script -qec 'bsub -Is tty' /dev/null")).contains("/dev/pts/");
    }

    @Test
    @Tag("accept")
    void anAppliedJobAndAKubeconfigReadTheSameDirectives() {
        String applied = sh.apply(
                "lsf", "{workingDir: " + sh.dir() + ", script: \"#BSUB -n 2 -o applied\\necho $LSB_DJOB_NUMPROC\"}");
        sh.out("kubectl karve bsub -K -cwd $PWD -n 2 -o remote printenv LSB_DJOB_NUMPROC");
        awaitStates(applied, "DONE");

        assertThat(List.of(sh.read("applied"), sh.read("remote")))
                .allSatisfy(output -> assertThat(output).startsWith("2\n").contains("Successfully completed."));
    }
}
