package io.karve.e2e.moving;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.core.hardware.Hardware;
import io.karve.e2e.Shell;
import io.karve.e2e.TestLab;
import io.karve.fleet.Fleet;
import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.Memory;
import io.karve.lab.Lab;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** Imported sites at work, one after the other in a lab of their own. */
@Tag("accept")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class MovedSiteTest {
    @AutoClose
    private static TestLab lab;

    private final Shell sh = lab.shell();

    @BeforeAll
    static void up() {
        lab = TestLab.empty();
        lab.dev("up --nodes 1 --cores 1").orFail();
        lab.shell()
                .out("kubectl patch kpart main --type merge -p '{\"spec\": {\"default\": false, \"nodes\": \"n1\"}}'");
    }

    /** Two sockets, and two threads a core. */
    private static Hardware machine(int cores, int megabytes) {
        return new Hardware(
                IntStream.range(0, cores)
                        .mapToObj(core -> new Hardware.Core(
                                core * 2 / cores, core * 2 / cores, IndexSet.of(IntStream.of(core, cores + core))))
                        .toList(),
                new Memory(megabytes),
                List.of());
    }

    private void moveIn(String files) {
        sh.out("cd " + MovingInTest.SLURM + "; karve import " + files
                + " | kubectl apply --server-side --force-conflicts -f -");
    }

    @Test
    @Order(1)
    void inTheFiveNodeClusterJobsShareANodeUntilItsCoresAreFull() throws Exception {
        assertThat(sh.run("karve import " + MovingInTest.SLURM + "/five-nodes.conf")
                        .err())
                .contains("Procs=2 contradicts CPUs=144");
        moveIn("five-nodes.conf");
        Hardware small = machine(72, 250_000);
        try (var _ = Fleet.join(
                Lab.open(lab.labDir()),
                Map.of(
                        "node0",
                        machine(72, 480_000),
                        "node1",
                        small,
                        "node2",
                        small,
                        "node3",
                        small,
                        "node4",
                        machine(64, 490_000)))) {
            sh.awaitOutput("sinfo -h -p test -o '%P %C'", "test* 0/704/0/704");

            // Four fill each larger node, and three leave the last with 20 CPUs.
            sh.out("for i in $(seq 20); do sbatch -c 36 --mem=1G --wrap true; done");

            sh.awaitOutput("squeue -h -t R -o %N | sort | uniq -c | xargs", "4 node0 4 node1 4 node2 4 node3 3 node4");
            sh.awaitOutput("squeue -h -t PD -o %r", "Resources");
            sh.out("scancel $(squeue -h -w node2 -o %i | tail -n 1)");
            sh.awaitOutput("squeue -h -o %t | uniq -c | xargs", "19 R");
            sh.out("scancel --me");
            sh.awaitOutput("squeue -h | wc -l", "0");
        }
    }

    @Test
    @Order(2)
    void historyShowsInEveryCommandOnceAndOutlivesTheOperator() {
        // Ada's job of four CPUs for an hour, two hours ago.
        sh.out(
                "sed '/^lines$/d' " + MovingInTest.SLURM + "/lab/sacct-epoch.txt >jobs.txt; t=$(($(date +%s) - 7200))\n"
                        + "echo \"50|50|ada|1001|users|100|physics|normal|test|$t|$t|$t|$((t + 3600))|00:00:00|COMPLETED|0:0|02:00:00|billing=4,cpu=4,mem=4G,node=1||node0|||||||/home|late\" >>jobs.txt");

        assertThat(sh.out("karve import sacct jobs.txt"))
                .startsWith("Records imported: 13\nJobs left out until they have ended: 1");
        assertThat(sh.out("kubectl karve import sacct jobs.txt")).startsWith("Records imported: 0\nAlready there: 13");

        assertThat(sh.out("sacct -nPDX -o jobid,state -j 100000000003_7,100000000011,100000000012")
                        .lines())
                .containsExactly(
                        "100000000003_7|COMPLETED",
                        "100000000011|CANCELLED by 0",
                        "100000000012|REQUEUED",
                        "100000000012|COMPLETED");
        assertThat(sh.run("karve logs 100000000001").err()).contains("was imported, and its output was not");
        assertThat(sh.out("sreport -nP -t hours user top start=now-1days end=now format=login,used"))
                .startsWith("ada|4");
        assertThat(sh.out("karve simulate --history -S now-1days --procs 8")).contains("recorded");
        String use = "sshare -a -nP -o user,rawusage | grep -c '^ada|14[0-9][0-9][0-9]$'";
        assertThat(sh.out(use)).isEqualTo("1");
        lab.dev("kill operator").orFail();
        lab.dev("start operator").orFail();
        sh.awaitOutput(use, "1");
    }

    @Test
    @Order(3)
    void aLargeSiteIsTakenWholeAndItsRulesHold() {
        sh.out("kubectl delete kpart test");
        moveIn("university/slurm.conf --dump university/accounts.cfg");

        sh.awaitOutput(
                "kubectl get kcluster,kacct,kqos -o jsonpath='{.items[*].status.conditions[0].status}'",
                "True ".repeat(9).strip());
        assertThat(sh.out("kubectl get knodes -l topology.karve.io/level-2=spine -o name | wc -l"))
                .isEqualTo("275");
        Shell.await(
                "the rules",
                () -> sh.run("sbatch -p no --wrap true").err(),
                refusal -> refusal.contains("This partition needs --reservation"));
        assertThat(sh.run("sbatch -p gpu --gpus=1 --wrap true").err()).contains("only from login[1-2]");
    }
}
