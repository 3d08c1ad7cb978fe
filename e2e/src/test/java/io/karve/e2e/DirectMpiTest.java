package io.karve.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.lab.Layout;
import io.karve.lab.Ran;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** MPI programs that srun starts with no mpirun. */
class DirectMpiTest extends LabTest {
    /** Rank 1, or the only one, does what the argument says, and the others add up. */
    private static final String PROGRAM = """
            #include <mpi.h>
            #include <signal.h>
            #include <stdio.h>
            #include <stdlib.h>
            #include <string.h>
            #include <unistd.h>

            int main(int argc, char **argv) {
                int rank, size, sum, near;
                MPI_Comm node;
                MPI_Init(NULL, NULL);
                MPI_Comm_rank(MPI_COMM_WORLD, &rank);
                MPI_Comm_size(MPI_COMM_WORLD, &size);
                const char *deed = argc > 1 && rank == (size > 1) ? argv[1] : "";
                /* Else the others may fail first, still within MPI_Init. */
                if (argc > 1) MPI_Barrier(MPI_COMM_WORLD);
                if (!strcmp(deed, "abort")) MPI_Abort(MPI_COMM_WORLD, 7);
                if (!strcmp(deed, "die")) raise(SIGKILL);
                if (!strcmp(deed, "leave")) _exit(0);
                if (!strcmp(deed, "run") && system(argv[2])) return 1;
                MPI_Request request;
                MPI_Iallreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD, &request);
                for (int done = 0; !done; usleep(5000)) MPI_Test(&request, &done, MPI_STATUS_IGNORE);
                MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
                MPI_Allreduce(&rank, &near, 1, MPI_INT, MPI_SUM, node);
                MPI_Finalize();
                printf("%d of %d: all %d, node %d\\n", rank, size, sum, near);
            }
            """;

    private static final List<String> TWO_ON_TWO_NODES = List.of("0 of 2: all 1, node 0", "1 of 2: all 1, node 1");

    private String job = "";

    /** Compiles the program under the library's name. */
    private void build(String library) {
        sh.write("program.c", PROGRAM);
        sh.out("mpicc." + library + " -o " + library + " program.c");
    }

    private void allocate(String size) {
        job = sh.submit(size + " --wrap 'touch held; sleep 999'");
        sh.awaitFile("held");
    }

    private Ran srun(String words) {
        return sh.run("srun --jobid=" + job + " " + words);
    }

    private List<String> linesOf(String words) {
        return sh.out("srun --jobid=" + job + " " + words).lines().sorted().toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"openmpi", "mpich"})
    void ranksFindEachOtherAndKnowWhoSharesTheirNode(String library) {
        build(library);
        allocate("-N4 -n8");
        assertThat(linesOf("-N4 -n8 ./" + library))
                .isEqualTo(IntStream.range(0, 8)
                        .mapToObj(rank -> rank + " of 8: all 28, node " + (rank / 2 * 4 + 1))
                        .toList());
        assertThat(linesOf("-N3 -n5 --mpi=pmi2 --distribution=cyclic --treewidth=2 ./" + library))
                .containsExactly(
                        "0 of 5: all 10, node 3",
                        "1 of 5: all 10, node 5",
                        "2 of 5: all 10, node 2",
                        "3 of 5: all 10, node 3",
                        "4 of 5: all 10, node 5");
    }

    @ParameterizedTest
    @CsvSource({"openmpi,mpirun.openmpi", "mpich,mpiexec.mpich"})
    void wrappersAndLaunchersWorkInsideAStep(String library, String launcher) {
        build(library);
        allocate("-N2 -n2");
        assertThat(linesOf("bash -c 'exec 10>&-; ./%1$s >/dev/null && ./%1$s'".formatted(library)))
                .isEqualTo(TWO_ON_TWO_NODES);
        assertThat(sh.outputOf(
                        "-N2 --ntasks-per-node=2 --wrap 'srun -N1 -n1 -c2 " + launcher + " -n 1 ./" + library + "'"))
                .isEqualTo("0 of 1: all 0, node 0");
    }

    @ParameterizedTest
    @ValueSource(strings = {"openmpi", "mpich"})
    void rankThatLeavesTheOthersEndsTheStep(String library) {
        build(library);
        allocate("-N2 -n2");
        assertEnds("./" + library + " abort", 7, "task 1 called MPI_Abort with code 7");
        assertEnds("./" + library + " die", 137, "task 1 ended without calling MPI_Finalize");
        assertEnds("./" + library + " leave", 1, "task 1 ended without calling MPI_Finalize");
        assertThat(srun("sh -c './" + library + " die; sleep 999'").err())
                .contains("an MPI program ended without calling MPI_Finalize");
        assertEnds(
                "sh -c '[ $SLURM_PROCID = 1 ] || exec ./" + library + "'", 1, "task 1 ended without calling MPI_Init");
    }

    @ParameterizedTest
    @ValueSource(strings = {"openmpi", "mpich"})
    @Tag("accept")
    void loneTaskOutlivesTheProgramsThatItRuns(String library) {
        build(library);
        allocate("-n1");
        assertThat(linesOf("sh -c './%1$s abort; echo $?; ./%1$s die; ./%1$s'".formatted(library)))
                .contains("7", "0 of 1: all 0, node 0");
    }

    private void assertEnds(String words, int code, String message) {
        Ran ran = srun(words);
        assertThat(ran.err()).contains("srun: error: " + message);
        assertThat(ran.status()).as(ran.err()).isEqualTo(code);
    }

    @Test
    void pmixServerStartsOnlyWhenCalledAndIsTheUsersAndDeafToSignals() {
        build("openmpi");
        allocate("-N2 -n2");
        sh.write("servers", "pgrep -u $(id -u) --runstates R,S,D -fc \"$1.*[P]mixServer\" || true");
        String count = "sh servers " + lab.labDir();
        assertThat(linesOf(count)).containsExactly("0", "0");
        sh.write("meanwhile", count + " >running; scancel --signal=USR1 $SLURM_JOB_ID");
        assertThat(linesOf("sh -c \"trap '' USR1; exec ./openmpi run 'sh meanwhile'\""))
                .isEqualTo(TWO_ON_TWO_NODES);
        assertThat(sh.read("running").strip()).isEqualTo("2");
        assertThat(sh.out(count)).isEqualTo("0");
    }

    @Test
    void slurmsTypesAreTakenAndNoneServesNothing() {
        allocate("-n1");
        assertThat(sh.out("srun --mpi=list")).contains("none", "pmi2", "pmix");
        assertThat(linesOf("--mpi=pmix_v4 env")).contains("PMI_RANK=0", "PMIX_RANK=0");
        assertThat(linesOf("srun --overlap --mpi=none env")).noneMatch(line -> line.startsWith("PMI"));
        assertThat(srun("--mpi=cray_shasta true").err()).contains("--mpi", "none, pmi2, pmix");
    }

    @Test
    void strangerOnThePortIsToldNothingAndDisturbsNothing() {
        build("mpich");
        allocate("-N2 -n2");
        sh.write("task", """
                for words in 'cmd=initack pmiid=-1' 'cmd=abort' 'GET /'; do
                  exec 5<>/dev/tcp/${PMI_PORT/:/\\/}; echo "$words" >&5; cat <&5
                done
                exec ./mpich
                """);
        assertThat(linesOf("bash task")).isEqualTo(TWO_ON_TWO_NODES);
    }

    @Test
    void anotherUserStartsNoPmixServer() {
        needsRoot();
        sh.submit("--wrap \"srun sh -c 'printenv PMIX_SERVER_URI4 >uri; sleep 999'\"");
        sh.awaitOutput("wc -l <uri", "1");
        String port = sh.out("sed 's/.*://' uri");

        assertThat(lab.shell(TestLab.USER).out("cat </dev/tcp/127.0.0.1/" + port + "; echo hung up"))
                .isEqualTo("hung up");
        assertThat(sh.run("pgrep -f '" + lab.labDir() + ".*[P]mixServer'").out())
                .isEmpty();
    }

    @Test
    void pmixNamespaceCannotBeWorkedOutFromTheStep() {
        allocate("-N2 -n2");
        List<String> first = linesOf("printenv PMIX_NAMESPACE");
        assertThat(first).hasSize(2).containsOnly(first.getFirst());
        String secret = first.getFirst().substring(("karve." + job + ".0.").length());
        assertThat(secret).hasSizeGreaterThanOrEqualTo(32);
        assertThat(linesOf("printenv PMIX_NAMESPACE")).noneMatch(name -> name.contains(secret));
    }

    @Test
    void taskThatBabblesIsToldSo() {
        allocate("-n1");
        assertEnds(
                "--mpi=pmi2 bash -c 'head -c 5000 /dev/zero >&$PMI_FD; sleep 999'",
                1,
                sh.out("squeue -h -o %N -j " + job) + ": task 0: PMI: a command may have 4096 characters");
    }

    /** One step of each library is held in its first fence, and one after it, so that its last comes later. */
    @Test
    @Tag("accept")
    void stepsLiveThroughARestartOfEveryAgentAndTheOperator() {
        var script = new StringBuilder("#!/bin/bash\n");
        for (String library : List.of("openmpi", "mpich")) {
            build(library);
            script.append("""
                    srun --overlap sh -c '[ $SLURM_PROCID != 1 ] || sh hold %1$s-early; exec ./%1$s' || echo failed &
                    srun --overlap ./%1$s run 'sh hold %1$s-late' || echo failed &
                    """.formatted(library));
        }
        sh.write("hold", "touch $1; " + until("go"));
        sh.write("job", script + "wait\n");
        String id = sh.submit("-N4 -n4 -e errors job");
        Stream.of("openmpi-early", "openmpi-late", "mpich-early", "mpich-late").forEach(sh::awaitFile);
        List<String> daemons = List.of("operator", "agent-n1", "agent-n2", "agent-n3", "agent-n4");
        try {
            daemons.forEach(daemon -> lab.dev("kill " + daemon).orFail());
            sh.write("go", "");
        } finally {
            lab.dev("up").orFail();
        }
        assertThat(sh.awaitEnd(id)).isEqualTo("COMPLETED|0:0");
        assertThat(sh.output(id).lines())
                .as(() -> sh.read("errors"))
                .containsExactlyInAnyOrderElementsOf(IntStream.range(0, 16)
                        .mapToObj(line -> line % 4 + " of 4: all 6, node " + line % 4)
                        .toList());
    }

    @Test
    @Tag("accept")
    void torchrunAddsUpOnTwoNodes() {
        needsRoot();
        // torchrun listens on every address, so it gets a network that has only loopback.
        sh.write("network", "ip link set lo up && hostname localhost && echo $$ >holder && exec sleep 999");
        sh.submit("--wrap 'unshare --net --uts sh network'");
        sh.awaitOutput("wc -l <holder", "1");
        sh.write(
                "torchrun",
                "#!/bin/sh\nexec nsenter --net --uts --target=%s %s \"$@\"\n"
                        .formatted(sh.read("holder").strip(), sh.out("command -v torchrun")));
        sh.out("chmod +x torchrun");
        String id = sh.submit("--export=ALL,PATH=$PWD:$PATH,MASTER_ADDR=127.0.0.1,GLOO_SOCKET_IFNAME=lo --chdir=$PWD "
                + Layout.checkout().resolve("samples/torchrun.sh"));
        String end = sh.awaitEnd(id);
        assertThat(sh.output(id).lines())
                .containsAll(IntStream.range(0, 4)
                        .mapToObj(rank -> "rank " + rank + " of 4: sum 500000500000")
                        .toList());
        assertThat(end).isEqualTo("COMPLETED|0:0");
    }
}
