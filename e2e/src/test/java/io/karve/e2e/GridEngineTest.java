package io.karve.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.lab.Layout;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GridEngineTest extends LabTest {
    private static final Path SAMPLE = Layout.checkout().resolve("samples/grid-engine.sh");

    @BeforeAll
    static void speakGridEngine() {
        setDialect("sge", "1");
    }

    @AfterAll
    static void speakTheDefault() {
        setDialect("null", "0");
    }

    private static void setDialect(String qsub, String xmlOptions) {
        Shell admin = TestLab.shared().shell();
        admin.out("kubectl patch $(kubectl get kcluster -o name) --type=merge -p 'spec: {qsub: " + qsub + "}'");
        admin.awaitOutput("qstat --help | grep -c -- -xml || true", xmlOptions);
    }

    @Test
    void sampleSumsItsRangeInTasksAndWritesAFileForEach() {
        String said = sh.out("mkdir logs; qsub -sync y " + SAMPLE);

        String id = said.replaceFirst("(?s)\\D*(\\d+).*", "$1");
        assertThat(said)
                .isEqualTo("Your job-array %s.1-100:40 (\"sum\") has been submitted\nJob %s exited with exit code 0."
                        .formatted(id, id));
        assertThat(sh.out("cd logs; grep . *").lines())
                .containsExactly(
                        "sum.o" + id + ".1:1 to 40 on 2 slots: 820",
                        "sum.o" + id + ".41:41 to 80 on 2 slots: 2420",
                        "sum.o" + id + ".81:81 to 100 on 2 slots: 1810");
    }

    @Test
    void jobStartsAtHomeWithItsVariablesAndAppends() {
        sh.write("out", "before\n");
        sh.write(".sge_request", "# Defaults\r\n-v FROM_FILE=yes -N overridden\r\n");
        sh.write("job.sh", """
                #!/bin/false
                #$ -N probe -S /bin/bash -v KEPT
                #$HOME is where it starts
                [[ $PWD == "$HOME" ]] && echo $JOB_NAME $NSLOTS $NHOSTS $QUEUE $SGE_TASK_ID $SGE_TASK_LAST ${PE_HOSTFILE-none}
                echo $KEPT ${LOST-lost} $FROM_FILE $SGE_O_WORKDIR
                echo $JOB_ID >&2
                exit 3
                """);

        String id = sh.out("KEPT=kept LOST=1 qsub -terse -sync y -o $PWD/out -e $PWD job.sh 2>said || test $? = 3");

        assertThat(sh.read("out"))
                .isEqualTo("before\nprobe 1 1 main undefined undefined none\nkept lost yes " + sh.dir() + "\n");
        assertThat(sh.read("probe.e" + id)).isEqualTo(id + "\n");
        assertThat(sh.read("said")).isEqualTo("Job " + id + " exited with exit code 3.\n");
    }

    @Test
    void eachTaskHasATemporaryFolderThatGoesWithIt() {
        sh.out("qsub -cwd -sync y -t 1-2 -o out -j y -b y 'mkdir $TMPDIR/work && stat -c \"%a %n\" $TMPDIR'");

        assertThat(sh.read("out").lines())
                .hasSize(2)
                .doesNotHaveDuplicates()
                .allMatch(line -> line.matches("700 /.*/job-.*"));
        sh.awaitOutput("ls -d $(cut -c5- out) 2>/dev/null || true", "");
    }

    @Test
    void jobWaitsForAnotherByNameWhichIsAlteredAndReleased() {
        String first = sh.out("qsub -terse -cwd -h -N Step_1 -b y 'echo one >>order'");
        String second = sh.out("qsub -terse -cwd -hold_jid 'Step_*' -b y 'echo two >>order'");
        sh.awaitOutput("qstat -s h | awk 'NR > 2 {print $1, $5}' | sort -n", first + " hqw\n" + second + " hqw");
        assertThat(sh.out("qstat -j " + second)).contains("jid_predecessor_list:       " + first);

        assertThat(sh.out("qalter -l h_rt=600 -j y -o moved -cwd -h U " + first))
                .endsWith("modified hold of job " + first);

        assertThat(sh.awaitEnd(second)).isEqualTo("COMPLETED|0:0");
        assertThat(sh.out("cat order moved; sacct -XnP -o timelimit -j " + first))
                .isEqualTo("one\ntwo\n00:10:00");
    }

    @Test
    void tasksAreHeldReleasedAndDeletedByRange() {
        String id = sh.out("qsub -terse -cwd -t 1-6 -tc 1 -b y sleep 100").replace(".1-6:1", "");
        String tasks = "qstat -s a | awk 'NR > 2 {print $5, $NF}' | sort";
        sh.awaitOutput(tasks, "qw 2-6:1\nr 1");

        sh.out("qhold %s.2-4; qrls %s.4".formatted(id, id));
        assertThat(sh.out("qdel %s -t 6".formatted(id))).endsWith(" has deleted job-array task " + id + ".6");

        sh.awaitOutput(tasks, "hqw 2-3:1\nqw 4-5:1\nr 1");
    }

    @Test
    void interruptedWaitCancelsTheJob() {
        sh.out("qsub -terse -cwd -sync y -b y 'touch started; sleep 100' >id & " + until("started")
                + "; kill $!; ! wait $!");

        assertThat(sh.awaitEnd(sh.read("id").strip())).startsWith("CANCELLED");
    }

    @Test
    void appliedJobReadsTheSameDirectives() {
        String id = sh.apply("sge", """
                {workingDir: %s, script: "#$ -j y -pe smp 2 -t 5\\necho $PE $NSLOTS $SGE_TASK_ID $SGE_TASK_LAST $SGE_O_WORKDIR >&2"}""".formatted(sh.dir()));

        sh.awaitEnd(id);
        assertThat(sh.out("cat sge.[oe]*" + id + ".5")).isEqualTo("smp 2 5 5 " + sh.dir());
    }

    /** Each rank says where it is by its cgroup, since the nodes of a lab share their host's name. */
    @ParameterizedTest
    @CsvSource({"mpirun.openmpi,OMPI_COMM_WORLD_RANK", "mpiexec.mpich,PMI_RANK"})
    void mpirunStartsARankInEachSlotOfTwoNodes(String launcher, String rank) {
        needsRoot();
        sh.out(
                "mkdir bin; for shell in ssh qrsh; do printf '#!/bin/sh\\nexit 99\\n' >bin/$shell; done; chmod +x bin/*");
        sh.write(
                "where",
                "echo $" + rank + " $(grep -o 'karve-[0-9a-f]*-n[0-9]' /proc/self/cgroup | sed -n '1s/.*-//p')");
        sh.write("job.sh", """
                #$ -cwd -V -j y -o out -pe mpi_2_tasks_per_node 4 -l h=!(n1|n2)
                cat $PE_HOSTFILE
                PATH=$PWD/bin:$PATH %s -np $NSLOTS sh where | sort
                """.formatted(launcher));

        sh.out("SGE_ROOT=/opt/sge qsub -sync y job.sh");

        assertThat(sh.read("out").lines())
                .containsExactly("n3 2 main@n3 UNDEFINED", "n4 2 main@n4 UNDEFINED", "0 n3", "1 n3", "2 n4", "3 n4");
    }

    @ParameterizedTest
    @CsvSource({"openmpi,mpirun.openmpi", "mpich,mpiexec.mpich"})
    void ranksOnTwoNodesAddUp(String library, String launcher) {
        sh.out(
                "{ echo '#$ -cwd -V -o out -pe mpi_2ppn 4'; grep -v SBATCH %s; } >job.sh; qsub -sync y -S /bin/bash job.sh %s %s"
                        .formatted(SAMPLE.resolveSibling("mpi.sh"), library, launcher));

        assertThat(sh.read("out").lines()).hasSize(4).allMatch(line -> line.endsWith("of 4: sum 500000500000"));
    }
}
