package io.karve.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.lab.Ran;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class AccountsTest extends LabTest {
    private static final String WAIT = "--wrap '" + until("end") + "'";

    @AfterEach
    void dropThePolicy() {
        sh.out("kubectl delete kacct,kqos --all; kubectl delete kpart --ignore-not-found own");
        sh.awaitOutput(
                "sacctmgr -nP list assoc format=account,qos; sacctmgr -nP list qos format=name", "root|normal\nnormal");
    }

    private static void assertRefused(Ran ran, String... words) {
        assertThat(ran.status()).as(ran.out()).isEqualTo(1);
        assertThat(ran.err()).contains(words);
    }

    private void apply(String kind, String name, String spec) {
        sh.write(
                "policy.yaml",
                "apiVersion: karve.io/v1\nkind: " + kind + "\nmetadata: {name: " + name + "}\nspec: " + spec);
        sh.out("kubectl apply -f policy.yaml");
    }

    @Test
    void sacctmgrEditsTheResourcesAndJobsAreHeldToThem() {
        String me = sh.user();
        sh.out("""
                sacctmgr -i add qos long Priority=5 MaxWall=2-0 MaxTRESPU=cpu=4
                sacctmgr -i add account Phys Description=Physics Fairshare=3 GrpTRES=cpu=8,node=2 MaxJobs=1
                echo y | sacctmgr add account astro_lab Parent=phys
                sacctmgr -i add user ME Account=astro_lab
                sacctmgr -i modify account where name=phys set QOS+=long GrpTRES=node=-1""".replace("ME", me));

        assertThat(sh.out("kubectl get kacct phys -o jsonpath='{.spec.shares} {.spec.limits.total} {.spec.qos}'"))
                .isEqualTo("3 {\"cores\":8} [\"normal\",\"long\"]");
        assertThat(sh.out("sacctmgr -nP list assoc format=account,user,share,grptres,maxjobs,qos")
                        .lines())
                .containsExactly(
                        "root||1|||normal",
                        "phys||3|cpu=8|1|long,normal",
                        "astro_lab||1||1|long,normal",
                        "astro_lab|" + me + "|1||1|long,normal");
        assertThat(sh.out("sacctmgr -n -s list user " + me + " format=account%256"))
                .isEqualTo(" ".repeat(247) + "astro_lab");
        assertThat(sh.out("sacctmgr --json list qos long format=name,priority").replaceAll("\\s", ""))
                .contains("\"name\":\"long\",\"priority\":5");

        assertRefused(sh.run("sbatch -n9 --wrap true"), "9 cores", "account phys", "most: 8");
        assertRefused(sh.run("sbatch -A phys --wrap true"), "not a member", "astro_lab");
        String first = sh.submit("-q long --wrap 'echo $SLURM_JOB_ACCOUNT $SLURM_JOB_QOS; " + until("end") + "'");
        String second = sh.submit(WAIT);
        sh.awaitOutput(
                "squeue -h -S i -o '%a %q %l %t %r'",
                "astro_lab long 2-00:00:00 R None\nastro_lab normal UNLIMITED PD AssocMaxJobsLimit");
        assertThat(sh.out("squeue -h -q long -o %i")).isEqualTo(first);
        assertRefused(sh.run("scontrol update JobId=" + second + " Account=phys"), "not a member");
        assertRefused(sh.run("sacctmgr -i delete account astro_lab"), "still has jobs");

        sh.out("sacctmgr -i modify user " + me + " set MaxJobs=2");
        sh.awaitState(second, "RUNNING");
        sh.write("end", "");
        assertThat(sh.awaitEnd(first)).isEqualTo("COMPLETED|0:0");
        assertThat(sh.output(first)).isEqualTo("astro_lab long");
        assertThat(sh.out("sacct -XnP -o account,qos -j " + first)).isEqualTo("astro_lab|long");
    }

    @Test
    void whatSacctmgrCannotDoIsRefusedByNameAndChangesNothing() {
        assertRefused(sh.run("sacctmgr -i add account a GrpWall=5"), "GrpWall is not supported");
        assertRefused(sh.run("sacctmgr -i add account a GrpTRES=mem=5G"), "mem is not supported");
        assertRefused(sh.run("sacctmgr -i add account a Parent=nowhere"), "no account nowhere");
        assertRefused(sh.run("sacctmgr list transactions"), "transactions is not supported");
        assertThat(sh.run("sacctmgr add account a").out()).contains("Changes Discarded");
        assertThat(sh.out("kubectl get kacct -o name")).isEmpty();
    }

    @Test
    void resourcesComeInAnyOrderAndAnAppliedJobWaitsForItsAccount() {
        apply("Account", "lab", "{parent: faculty, users: [{name: " + sh.user() + "}], limits: {perJob: {time: 30}}}");
        sh.out("kubectl wait --for=condition=Stalled kacct/lab");
        assertThat(sh.run("karve doctor").out()).contains("no account faculty");
        String id = sh.apply("charged", "{script: 'true', account: lab, qos: normal}");
        sh.awaitOutput("kubectl get kjob charged -o jsonpath='{.status.reason}'", "InvalidAccount");

        apply("Account", "faculty", "{budget: {coreHours: 100}}");
        assertThat(sh.awaitEnd(id)).isEqualTo("COMPLETED|0:0");
        sh.awaitOutput(
                "kubectl get kjob charged -o jsonpath='{.status.start.account} {.status.start.timeLimitSeconds}'",
                "lab 1800");
        sh.out("kubectl delete kjob charged");
    }

    @Test
    void groupsOpenAccountsAndPartitions() {
        needsRoot();
        Shell member = lab.shell(TestLab.USER);
        Shell stranger = lab.shell(TestLab.OTHER_USER);
        apply("Partition", "own", "{nodes: n1}");
        sh.out(
                "sacctmgr -i add account lab Groups=physics; scontrol update PartitionName=own AllowGroups=physics MaxTime=10");

        assertThat(sh.out("scontrol show partition own")).contains("AllowGroups=physics", "MaxTime=00:10:00");
        assertThat(member.outputOf("-p own --wrap 'echo $SLURM_JOB_ACCOUNT'")).isEqualTo("lab");
        assertThat(stranger.out("sacctmgr -nPs list user " + TestLab.USER + " format=account"))
                .isEqualTo("lab");
        assertRefused(stranger.run("sbatch -A lab --wrap true"), "not a member", "from: root");
        assertRefused(stranger.run("sbatch -p own --wrap true"), "only to the groups physics");
        assertRefused(stranger.run("scontrol update PartitionName=own AllowGroups=ALL"), "only an admin");

        sh.out("scontrol update PartitionName=own State=DRAIN");
        assertRefused(member.run("sbatch -p own --wrap true"), "draining");
    }
}
