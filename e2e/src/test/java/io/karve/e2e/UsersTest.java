package io.karve.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.lab.Ran;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UsersTest extends LabTest {
    private Shell me;
    private Shell other;

    @BeforeEach
    void twoUsers() {
        needsRoot();
        me = lab.shell(TestLab.USER);
        other = lab.shell(TestLab.OTHER_USER);
    }

    @Test
    void jobAndItsStepsRunWithTheSubmittersIdsAndGroups() {
        String id = me.out("id");
        assertThat(id).contains("uid=61001", "physics");
        assertThat(me.outputOf("-N2 --wrap 'id; srun id'").lines()).containsExactly(id, id, id);
        assertThat(me.out("stat -c %U slurm-*.out")).isEqualTo(TestLab.USER);
    }

    @Test
    void anotherUserSeesMyJobAndNothingInIt() {
        String id = me.out(
                "umask 077; TOKEN=hush-env sbatch --parsable -w n1 --wrap 'echo hush-output; touch began; sleep 999 # hush-script'");
        me.awaitFile("began");
        assertThat(other.out("squeue -h -o '%i %u'")).isEqualTo(id + " " + TestLab.USER);

        for (String forbidden : List.of(
                "scancel %s",
                "scontrol hold %s",
                "scontrol requeue %s",
                "scontrol uhold %s",
                "sacct -B -j %s",
                "scontrol create PartitionName=p%s Nodes=ALL",
                "scontrol write batch_script %s -",
                "karve logs %s",
                "srun --jobid=%s touch intruded",
                "SLURM_JOB_ID=%s srun touch intruded",
                "scontrol update NodeName=n1 State=DRAIN Reason=%s")) {
            Ran refused = other.run(forbidden.formatted(id));
            assertThat(refused.status()).as(forbidden).isNotZero();
            assertThat(refused.out() + refused.err()).as(forbidden).isNotBlank().doesNotContain("hush");
        }
        assertThat(other.out("scontrol show job %1$s; squeue -l; sacct -a -j %1$s; karve explain %1$s".formatted(id)))
                .doesNotContain("hush");
        assertThat(other.run("grep -rlas 'hush-[eso]' /proc/[0-9]*/environ " + lab.labDir() + "/nodes/*/state "
                                + lab.labDir() + "/log")
                        .out())
                .isEmpty();
        assertThat(other.dir().resolve("intruded")).doesNotExist();

        assertThat(me.out("squeue -h -o %t -j " + id)).isEqualTo("R");
        assertThat(me.out("scontrol write batch_script " + id + " -; karve logs " + id))
                .contains("hush-script", "hush-output");
        assertThat(sh.out("karve logs " + id)).isEqualTo("hush-output");
    }

    @ParameterizedTest
    @ValueSource(strings = {"out.txt", "new/out.txt"})
    void outputPathThatTheUserMayNotWriteFailsTheJobAndCreatesNothing(String path) {
        String id = other.submit("-o " + me.dir().resolve(path) + " --wrap 'touch ran'");
        assertThat(other.awaitEnd(id)).startsWith("FAILED");
        assertThat(other.out("karve explain " + id)).contains(me.dir().toString(), "Permission denied");
        assertThat(me.dir()).isEmptyDirectory();
        assertThat(other.dir()).isEmptyDirectory();
    }

    @Test
    void logsReadOnlyWhatTheJobsUserCould() {
        sh.out("echo hush >secret; chmod 600 secret");
        String id = me.submit("-o out --wrap true");
        me.awaitEnd(id);
        Ran logs = me.run("ln -sf " + sh.dir().resolve("secret") + " out; karve logs " + id);
        assertThat(logs.status()).isNotZero();
        assertThat(logs.out()).isEmpty();
    }

    @Test
    void missingOutputFolderIsMadeAsTheUser() {
        String id = me.submit("-o logs/%j.out --wrap 'echo made'");
        assertThat(me.awaitEnd(id)).isEqualTo("COMPLETED|0:0");
        assertThat(me.out("stat -c %U logs; cat logs/" + id + ".out")).isEqualTo(TestLab.USER + "\nmade");
    }

    @Test
    void missingWorkingFolderFailsTheJob() {
        String id = me.submit("--chdir=$PWD/absent --wrap true");
        assertThat(me.awaitEnd(id)).startsWith("FAILED");
        assertThat(me.out("karve explain " + id)).contains("absent");
        assertThat(me.dir()).isEmptyDirectory();
    }

    @ParameterizedTest
    @ValueSource(strings = {"~", "$HOME"})
    void directiveNamesTheUsersHome(String home) {
        me.write("job.sh", "#!/bin/sh\n#SBATCH --output=" + home + "/log.txt\necho $SLURM_JOB_ID\n");
        String id = me.submit("job.sh");
        me.awaitEnd(id);
        assertThat(lab.home(TestLab.USER).resolve("log.txt")).hasContent(id);
        assertThat(me.out("ls -A")).isEqualTo("job.sh");
    }

    @Test
    void systemUserIsRefused() {
        Ran refused = lab.shell("daemon").run("sbatch --wrap true");
        assertThat(refused.status()).isEqualTo(1);
        assertThat(refused.err()).contains("daemon", "allowedSystemUsers");
    }

    @Test
    void kubeconfigUserIsTheirTenantsUnixUserWithItsLoginEnvironment() {
        sh.out("""
                kubectl create namespace physics
                kubectl -n physics create rolebinding member --clusterrole=karve-user --serviceaccount=physics:member
                kubectl -n physics create serviceaccount member
                kubectl patch cluster karve --type json -p '[{"op":"add","path":"/spec/tenants/-","value":{"namespace":"physics","user":"ktest1"}}]'
                cp $KUBECONFIG config; export KUBECONFIG=config
                kubectl config set-credentials lab --token=$(kubectl -n physics create token member)
                kubectl config set-context --current --namespace=physics""");
        me.out("echo 'export FROM_PROFILE=yes' >~/.profile");
        String theirs = other.submit("--wrap 'sleep 999'");
        String kubectl = "LAPTOP=leak KUBECONFIG=config kubectl karve ";

        String id = sh.out(kubectl + "sbatch --parsable --wait --wrap 'echo $(id -un) $PWD $FROM_PROFILE $LAPTOP'");
        assertThat(sh.out(kubectl + "logs " + id)).isEqualTo(TestLab.USER + " " + lab.home(TestLab.USER) + " yes");
        assertThat(sh.run(kubectl + "scancel " + theirs).status()).isNotZero();
        assertThat(sh.run(kubectl + "logs " + theirs).status()).isNotZero();
        assertThat(sh.run("KUBECONFIG=config kubectl -n karve-jobs get kjobs").err())
                .contains("Forbidden");
        assertThat(sh.run(
                                "export KUBECONFIG=config; kubectl config set-context --current --namespace=default; kubectl karve sbatch --wrap true")
                        .err())
                .containsIgnoringCase("forbidden");
    }

    @Test
    void ownerReleasesAnAdminsUserHoldAndNoOther() {
        String id = me.submit("--begin=now+1hour --wrap true");
        sh.out("scontrol uhold " + id);
        assertThat(me.run("scontrol release " + id).status()).isZero();
        sh.out("scontrol hold " + id);
        assertThat(me.run("scontrol release " + id).status()).isEqualTo(1);
    }

    @Test
    void computeNodeVouchesOnlyForUsersWithAJobOnItAndNeverForAnAdmin() {
        String viaN4 = "export KARVE_SOCKET=" + lab.labDir().resolve("nodes/n4/agent.sock") + "; ";
        sh.out("kubectl patch knode n4 --type merge -p '{\"spec\":{\"login\":false}}'");
        try {
            other.awaitOutput(viaN4 + "squeue >/dev/null; echo $?", "1");
            String mine = me.submit("-w n4 --wrap 'sleep 999'");
            sh.awaitState(sh.submit("-w n4 --wrap 'sleep 999'"), "RUNNING");
            assertThat(me.run(viaN4 + "sbatch --hold --wrap true").status()).isZero();
            assertThat(other.run(viaN4 + "sbatch --hold --wrap true").status()).isEqualTo(1);
            assertThat(sh.run(viaN4 + "scancel " + mine).status()).isNotZero();
        } finally {
            sh.out("kubectl patch knode n4 --type merge -p '{\"spec\":{\"login\":true}}'");
        }
    }
}
