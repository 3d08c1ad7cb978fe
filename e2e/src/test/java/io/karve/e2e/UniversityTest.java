package io.karve.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.karve.lab.Layout;
import io.karve.lab.Ran;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The sample university on a lab of its own, whose users and groups are only in an OpenLDAP server. */
@Tag("accept")
class UniversityTest {
    @AutoClose
    private static TestLab lab;

    private static Shell admin;
    private static Shell astronomer;
    private static Shell chemist;

    @BeforeAll
    static void applyTheSite() {
        assumeTrue(TestLab.AS_ROOT, "needs root, for further users");
        lab = TestLab.empty();
        lab.run(
                        Layout.checkout(),
                        List.of(
                                "bash",
                                "-c",
                                ". e2e/scripts/tools.sh; e2e/scripts/ldap-host $0 e2e/src/test/resources/university.ldif",
                                lab.labDir().getParent().toString()))
                .orFail();
        lab.dev("up --nodes 3 --cores 24 --gpus 6").orFail();
        admin = lab.shell();
        admin.out("""
                kubectl label node n1 pool=standard; kubectl label node n2 pool=largemem; kubectl label node n3 pool=gpu
                kubectl delete kpart main
                kubectl apply -k %s
                kubectl patch kcluster karve --type merge -p '{"spec": {"admins": {"users": ["root"]}}}'
                kubectl wait --for=condition=Ready --all kcluster,kpart,kacct""".formatted(Layout.checkout().resolve("samples/university")));
        astronomer = lab.shell("luser1");
        chemist = lab.shell("luser2");
    }

    @AfterEach
    void emptyTheQueue() {
        admin.run("squeue -h -o %i | xargs -r scancel");
        admin.awaitOutput("squeue -h", "");
    }

    @ParameterizedTest
    @CsvSource({"-c 23,serial", "-n 24,mpi", "--mem=60G,largemem", "--gpus=1,gpu", "-p mpi,mpi"})
    void aJobIsRoutedByWhatItAsksFor(String options, String partition) {
        String id = astronomer.submit(options + " --wait --wrap 'echo $SLURM_JOB_PARTITION'");
        assertThat(astronomer.output(id)).isEqualTo(partition);
    }

    @Test
    void theDirectorysGroupsDecideTheAccountAndWhoMayUseWhat() {
        assertThat(admin.run("grep -e luser -e astro /etc/passwd /etc/group").status())
                .isEqualTo(1);
        assertThat(astronomer.outputOf("--wrap 'echo $SLURM_JOB_ACCOUNT $(id -Gn)'"))
                .isEqualTo("astronomy luser1 astro gpu-users");
        assertThat(chemist.outputOf("--wrap 'echo $SLURM_JOB_ACCOUNT'")).isEqualTo("chemistry");

        assertRefused(chemist.run("sbatch -A astronomy --wrap true"), "chemistry");
        assertRefused(chemist.run("sbatch --gpus=1 --wrap true"), "gpu-users");
        assertRefused(lab.shell("luser3").run("sbatch --wrap true"), "account");
    }

    @Test
    void aUsersLimitHoldsBackOnlyThatUser() {
        String third = "";
        for (int i = 0; i < 3; i++) {
            third = astronomer.submit("-p largemem --wrap 'sleep 999'");
        }
        chemist.awaitState(chemist.submit("-p largemem --wrap 'sleep 999'"), "RUNNING");
        admin.awaitOutput("squeue -h -t PD -o '%i %r'", third + " QOSMaxJobsPerUserLimit");
        assertRefused(astronomer.run("sbatch --gpus=5 --wrap true"), "4");
    }

    @Test
    void interactiveJobsGetAtMostTwoDays() {
        assertThat(astronomer.out("srun -t 2-0 printenv SLURM_JOB_PARTITION")).isEqualTo("serial");
        assertRefused(astronomer.run("srun -t 2-1 true"), "at most two days");
        assertRefused(astronomer.run("salloc -t 3-0 true"), "at most two days");
        astronomer.submit("-t 3-0 --wait --wrap true");
    }

    @Test
    void aJobWaitsForTheLicencesThatAnotherHolds() {
        String holder = chemist.submit("-L ansys:15 --wrap 'sleep 999'");
        chemist.awaitState(holder, "RUNNING");
        String next = astronomer.submit("-L ansys:6 --wrap true");
        admin.awaitOutput("squeue -h -o %r -j " + next, "Licenses");
        chemist.out("scancel " + holder);
        assertThat(astronomer.awaitEnd(next)).isEqualTo("COMPLETED|0:0");
        assertRefused(chemist.run("sbatch -L ansys:21 --wrap true"), "20");
    }

    private static void assertRefused(Ran ran, String words) {
        assertThat(ran.status()).isEqualTo(1);
        assertThat(ran.err()).contains(words);
    }
}
