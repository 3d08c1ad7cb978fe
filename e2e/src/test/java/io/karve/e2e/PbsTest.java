package io.karve.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.lab.Layout;
import io.karve.lab.Ran;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PbsTest extends LabTest {
    /** MPICH gives every rank mpirun's variables, so a rank asks its parent where it is. */
    private static final String WHERE =
            "echo ${OMPI_COMM_WORLD_RANK:-$PMI_RANK} $(grep -z ^SLURMD_NODENAME= /proc/$PPID/environ | tr -d '\\0' | cut -d= -f2)";

    /** Submits the script, waits for its success, and gives its id's number. */
    private String run(String options, String script) {
        sh.write("job.pbs", script);
        Ran ran = sh.run("qsub -W block=true " + options + " job.pbs");
        assertThat(ran.out())
                .as(() -> ran.err() + sh.run("tail *.[oe][0-9]*").out())
                .matches("\\d+(\\[])?\\.karve\n");
        assertThat(ran.status())
                .as(() -> ran.err() + sh.run("tail *.[oe][0-9]*").out())
                .isZero();
        return ran.out().replaceAll("\\D", "");
    }

    @Test
    void aJobStartsAtHomeWithItsNodeFileAndWritesWhereItWasSubmitted() {
        String id = run("-v GIVEN=1", """
                #PBS -N sum
                #PBS -l select=2:ncpus=4:mpiprocs=2:mem=1gb,walltime=5:00
                [ "$PWD" = "$HOME" ] && echo at home
                echo $PBS_JOBID $PBS_JOBNAME $PBS_O_WORKDIR $PBS_QUEUE $PBS_ENVIRONMENT $NCPUS $PBS_WALLTIME $GIVEN
                srun -N2 -n2 sh -c 'cat $PBS_NODEFILE | xargs'
                echo $PBS_NODEFILE >&2
                """);
        assertThat(sh.read("sum.o" + id).lines())
                .containsExactly(
                        "at home",
                        id + ".karve sum " + sh.dir() + " main PBS_BATCH 2 300 1",
                        "n1 n1 n2 n2",
                        "n1 n1 n2 n2");
        sh.awaitOutput("[ -e \"$(cat sum.e" + id + ")\" ] || echo gone", "gone");
        assertThat(sh.run("qstat " + id).status()).isEqualTo(35);
        assertThat(sh.out("qstat -xf " + id)).contains("job_state = F", "Exit_status = 0", "exec_host = n1/0*4+n2/0*4");
    }

    @Test
    void heldJobsAreAlteredReleasedAndDeleted() {
        String first = sh.out("echo 'exit 1' | qsub -h -l nodes=1");
        String second = sh.out("qsub -W depend=afterok:" + first + " -- true");
        String third = sh.out("qsub -h -J 1-3 -- true");
        sh.out("qalter -N renamed -l walltime=10:00 " + first);
        assertThat(sh.out("qstat -a " + first)).containsPattern("renamed .* 00:10 H");
        sh.out("qdel " + third + "; qrls " + first);
        assertThat(sh.awaitEnd(second.replace(".karve", ""))).startsWith("CANCELLED");
        assertThat(sh.run("qdel 987654321").status()).isEqualTo(153);
        assertThat(sh.run("qsub -W block=true -- sh -c 'exit 7'").status()).isEqualTo(7);
    }

    @Test
    void anAppliedJobsDirectivesGiveItsDialect() {
        String id = sh.apply(
                "pbs-array",
                "{workingDir: %s, script: \"#PBS -t 4-5 -j oe\\necho $PBS_ARRAYID $PBS_O_WORKDIR\"}"
                        .formatted(sh.dir()));
        sh.awaitOutput("cat pbs-array.o%s-[45]".formatted(id), "4 " + sh.dir() + "\n5 " + sh.dir());
    }

    @Test
    void anAppliedJobWithTwoDialectsMustChoose() {
        sh.write(
                "job.yaml",
                "---\n{apiVersion: karve.io/v1, kind: Job, metadata: {name: pbs-or-lsf}, spec: {script: \"#PBS -N a\\n#BSUB -J b\\ntrue\"}}");
        sh.out("kubectl apply -f job.yaml");
        sh.awaitOutput(
                "kubectl get kjob/pbs-or-lsf -o jsonpath='{.status.message}' | grep -o 'set spec.dialect'",
                "set spec.dialect");
        sh.out("kubectl delete kjob/pbs-or-lsf");
    }

    @Test
    void aJobSubmittedFromAPbsJobHasNoneOfItsVariables() {
        sh.out("mkdir logs");
        String id = run("-J 7-7 -o logs", """
                cd $PBS_O_WORKDIR
                sbatch -QW -o slurm.txt --wrap 'env | grep -c ^PBS_; true'
                qsub -z -V -W block=true -o pbs.txt -- sh -c 'echo ${PBS_ARRAY_INDEX-none} $PBS_JOBNAME'
                echo $PBS_JOBID
                """);
        assertThat(sh.read("slurm.txt")).isEqualTo("0\n");
        assertThat(sh.read("pbs.txt")).isEqualTo("none STDIN\n");
        assertThat(sh.read("logs/" + id + "[7].karve.OU")).isEqualTo(id + "[7].karve\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"openmpi", "mpich"})
    void mpirunPutsEachRankOnItsNode(String library) {
        String mpirun = "mpirun." + library;
        List<String> launchers = List.of(mpirun, mpirun + " -machinefile $PBS_NODEFILE -np $(wc -l <$PBS_NODEFILE)");
        sh.write("where", WHERE);
        String id = run(
                "-l nodes=2:ppn=2",
                "set -eo pipefail; cd $PBS_O_WORKDIR\n"
                        + launchers.stream()
                                .map(launcher -> launcher + " sh where | sort | xargs\n")
                                .collect(Collectors.joining()));
        assertThat(sh.read("job.pbs.o" + id).lines()).hasSameSizeAs(launchers).containsOnly("0 n1 1 n1 2 n2 3 n2");
    }

    @Tag("accept")
    @ParameterizedTest
    @ValueSource(strings = {"openmpi", "mpich"})
    void ranksOnTwoNodesAddUp(String library) {
        String id = run(
                "-l select=2:ncpus=2:mpiprocs=2",
                "cd $PBS_O_WORKDIR; bash %s %s mpirun.%s"
                        .formatted(Layout.checkout().resolve("samples/mpi.sh"), library, library));
        assertThat(sh.read("job.pbs.o" + id).lines())
                .hasSize(4)
                .allMatch(line -> line.endsWith(" of 4: sum 500000500000"));
    }

    @Tag("accept")
    @Test
    void anInteractiveShellSeesTheWholeJob() {
        sh.write("where", WHERE);
        sh.write(
                "typed",
                "echo is $PBS_ENVIRONMENT $(tty | cut -c1-8) $(cat $PBS_NODEFILE) $(mpirun.mpich sh $PBS_O_WORKDIR/where </dev/null | sort); exit 4\n");
        Ran ran = sh.run("(cat typed; " + until("over")
                + ") | { script -qec 'qsub -I -l nodes=2' /dev/null; echo code $?; touch over; }");
        assertThat(ran.out())
                .containsSubsequence(
                        "qsub: waiting for job",
                        "ready",
                        "is PBS_INTERACTIVE /dev/pts n1 n2 0 n1 1 n2",
                        "completed",
                        "code 4");
    }

    @Tag("accept")
    @Test
    void theSitesSettingReachesACallerWithAKubeconfig() {
        String submit = "echo true | kubectl karve qsub -o /dev/null -e /dev/null";
        assertThat(sh.out(submit)).matches("\\d+\\.karve");
        try {
            sh.configure("{qsub: sge}");
            sh.awaitOutput(submit + " | cut -c1-8", "Your job");
        } finally {
            sh.configure("{qsub: null}");
            sh.awaitOutput(submit + " | cut -d. -f2", "karve");
        }
    }
}
