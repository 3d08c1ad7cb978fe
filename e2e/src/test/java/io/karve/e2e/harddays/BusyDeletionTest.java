package io.karve.e2e.harddays;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.e2e.Shell;
import io.karve.e2e.TestLab;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Deletes what jobs are using. */
@Tag("accept")
class BusyDeletionTest {
    private static TestLab lab;

    private final Shell sh = lab.shell();

    @BeforeAll
    static void up() {
        lab = TestLab.empty();
        lab.dev("up --nodes 2 --cores 2").orFail();
    }

    @AfterAll
    static void down() {
        lab.close();
    }

    private String startJob(String options) {
        String id = sh.submit(options + " --wrap 'echo $$ >pid; until [ -e go ]; do sleep 0.2; done'");
        sh.awaitOutput("test -s pid && echo there", "there");
        return id;
    }

    private void awaitProcessGone() {
        sh.awaitOutput("kill -0 $(<pid) || echo gone", "gone");
    }

    private void apply(String kind, String metadata, String spec) {
        sh.write(
                "made.yaml",
                "apiVersion: karve.io/v1\nkind: " + kind + "\nmetadata: {" + metadata + "}\nspec: " + spec);
        sh.out("kubectl apply -f made.yaml");
    }

    private void restartOperator() {
        lab.dev("kill operator").orFail();
        lab.dev("start operator").orFail();
    }

    @Test
    void aPartitionsJobsRunOnAndThoseThatWaitGoOnWhenItIsBack() {
        apply("Partition", "name: brief", "{nodes: n1}");
        sh.awaitOutput("sinfo -h -p brief -o %N", "n1");
        String running = startJob("-p brief --exclusive");
        String waiting = sh.submit("-p brief --wrap true");

        sh.out("kubectl delete kpart brief");
        sh.awaitOutput("squeue -h -o %r -j " + waiting, "PartitionConfig");
        assertThat(sh.run("sbatch -p brief --wrap true").succeeded()).isFalse();
        restartOperator();
        String other = sh.submit("-w n1 --wrap true");
        sh.awaitOutput("squeue -h -o %r -j " + other, "Resources");
        sh.out("touch go");

        assertThat(sh.awaitEnd(running)).isEqualTo("COMPLETED|0:0");
        assertThat(sh.awaitEnd(other)).isEqualTo("COMPLETED|0:0");
        apply("Partition", "name: brief", "{nodes: n1}");
        assertThat(sh.awaitEnd(waiting)).isEqualTo("COMPLETED|0:0");
    }

    @Test
    void aNodesJobsFailAndAreKilledBeforeItsAgentTakesNewOnes() {
        String running = startJob("-w n2 --exclusive");
        String waiting = sh.submit("-w n2 --wrap '! kill -0 $(cat pid)'");

        sh.out("kubectl delete knode n2");

        assertThat(sh.awaitEnd(running)).startsWith("NODE_FAIL");
        assertThat(sh.awaitEnd(waiting)).isEqualTo("COMPLETED|0:0");
    }

    /** A lab has no controller manager, so the test empties the namespace as that would. */
    @Test
    void aNamespacesJobsAreCancelledAndKeepTheirRecords() {
        sh.out("""
                kubectl create namespace team
                kubectl patch kcluster karve --type json -p '[{"op": "add", "path": "/spec/tenants/-", "value": {"namespace": "team", "user": "%s"}}]'
                """.formatted(sh.user()));
        apply(
                "Job",
                "namespace: team, name: runs",
                "{script: 'echo $$ >pid; exec sleep 999', workingDir: " + sh.dir() + "}");
        apply("Job", "namespace: team, name: waits", "{script: id, hold: true}");
        sh.awaitOutput("test -s pid && kubectl -n team get kjob -o jsonpath={..jobId} | wc -w", "2");
        String[] ids = sh.out("kubectl -n team get kjob -o jsonpath={..jobId}").split(" ", 2);

        sh.out("""
                kubectl delete namespace team --wait=false
                kubectl api-resources --verbs=delete --namespaced -o name | grep karve.io >kinds
                kubectl -n team delete $(paste -sd, kinds) --all
                """);

        assertThat(sh.read("kinds")).doesNotContain("gateway");
        assertThat(List.of(ids)).allSatisfy(id -> assertThat(sh.awaitEnd(id)).startsWith("CANCELLED"));
        awaitProcessGone();
        assertThat(sh.outputOf("--wrap 'echo on'")).isEqualTo("on");
    }

    /** The kubelet replaces a pod's token in its file in the same way. */
    @Test
    void withoutItsServiceAccountTheOperatorTakesUpTheNextToken() {
        sh.out("""
                cd %s/private
                cp operator.kubeconfig %s/old.kubeconfig
                kubectl -n karve-system delete serviceaccount karve-operator
                kubectl -n karve-system create serviceaccount karve-operator
                sed -i "s/token: .*}}/token: $(kubectl -n karve-system create token karve-operator)}}/" operator.kubeconfig
                """.formatted(lab.labDir(), sh.dir()));
        sh.awaitOutput("kubectl --kubeconfig old.kubeconfig get kpart 2>&1 | grep -c Unauthorized | tr 1-9 y", "y");

        assertThat(sh.outputOf("--wrap 'echo on'")).isEqualTo("on");
    }

    @Test
    void withoutTheClusterJobsRunOnAndNoNamespaceIsATenant() {
        String running = startJob("");
        sh.out(
                "kubectl get kcluster karve -o yaml | grep -vE '^  (uid|resourceVersion):' >cluster.yaml; kubectl delete kcluster karve");

        apply("Job", "name: orphan", "{script: id, workingDir: " + sh.dir() + "}");
        sh.awaitOutput("kubectl get kjob orphan -o jsonpath={.status.reason}", "NoTenant");
        sh.out("kill -0 $(<pid); kubectl create -f cluster.yaml; touch go");

        assertThat(sh.awaitEnd(running)).isEqualTo("COMPLETED|0:0");
        assertThat(sh.awaitEnd(sh.idOf("orphan"))).isEqualTo("COMPLETED|0:0");
    }
}
