package io.karve.e2e.gitops;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.karve.e2e.Shell;
import io.karve.e2e.TestLab;
import io.karve.lab.Layout;
import java.io.IOException;
import java.net.URI;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The sample site on a lab of its own, where the test plays the kubelet and the disruption controller. */
class SiteSampleTest {
    private static final String GUARD = "karve-guard-n1 -n karve-system";

    @AutoClose
    private static TestLab lab;

    private static Shell sh;

    @BeforeAll
    static void applyTheSite() {
        lab = TestLab.empty();
        lab.dev("up --nodes 1 --cores 2").orFail();
        sh = lab.shell();
        sh.write("kustomization.yaml", """
      resources: [site]
      patches:
        - target: {kind: Cluster}
          patch: |
            - {op: replace, path: /spec/tenants/0/user, value: "%1$s"}
            - {op: add, path: /spec/allowedSystemUsers, value: ["%1$s"]}
            - {op: add, path: /spec/admins/users, value: ["%1$s"]}
        - target: {kind: Job}
          patch: |
            - {op: add, path: /spec/workingDir, value: %2$s}
      """.formatted(sh.user(), sh.dir()));
        sh.out("cp -r %s .; kubectl apply --server-side --force-conflicts -k ."
                .formatted(Layout.checkout().resolve("samples/site")));
        runGuard();
    }

    private static void runGuard() {
        sh.out("""
      kubectl wait --for=create pod/%1$s
      kubectl patch pdb %1$s --subresource status --type merge -p '{"status": {"observedGeneration": 1, "currentHealthy": 1, "desiredHealthy": 1, "expectedPods": 1, "disruptionsAllowed": 0}}'
      kubectl patch pod %1$s --subresource status --type merge -p '{"status": {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}}'
      """.formatted(GUARD));
    }

    @Test
    void itsJobRunsWithItsSettingsOnATaintedNode() {
        sh.out(
                "kubectl wait -n physics --for=condition=Complete kjob/smoke-test-1; kubectl wait --for=condition=Ready kcluster/karve kpart/debug");
        assertThat(sh.output(sh.out("kubectl get -n physics kjob/smoke-test-1 -o jsonpath={.status.jobId}")))
                .isEqualTo("hopper runs jobs as " + sh.user());
        sh.awaitOutput(
                "kubectl get node n1 -o jsonpath='{.spec.taints[?(@.key==\"karve.io/compute\")].effect}'",
                "NoSchedule");
    }

    @Test
    void kubectlDrainWaitsForTheRunningJobAndTheNextWaitsForAnUncordon() throws Exception {
        String running = sh.submit("--wrap 'touch began; until [ -e go ]; do sleep 0.1; done'");
        sh.awaitFile("began");
        // The lab's agent pod belongs to no DaemonSet, so only the guard is drained.
        var drain = CompletableFuture.supplyAsync(
                () -> sh.run("kubectl drain n1 --pod-selector karve.io/guard --timeout 2m >drain.log 2>&1"));
        sh.awaitOutput("grep -om1 'disruption budget' drain.log", "disruption budget");
        sh.awaitOutput("sinfo -Rh -o %E", "its Kubernetes node is cordoned");
        String next = sh.submit("--wrap true");
        assertThat(drain).isNotDone();

        sh.write("go", "");
        drain.get().orFail();
        assertThat(sh.awaitEnd(running)).isEqualTo("COMPLETED|0:0");
        sh.out("kubectl uncordon n1");
        sh.awaitOutput("sinfo -Rh -o %E", "its guard pod is not Ready");
        sh.awaitState(next, "PENDING");
        runGuard();
        assertThat(sh.awaitEnd(next)).isEqualTo("COMPLETED|0:0");
    }

    @Test
    void theHealthPortServesMetricsAndTheLoopsLiveness() throws IOException {
        String port = sh.out("grep -Poam1 'Listening on: http://127.0.0.1:\\K\\d+' " + lab.labDir() + "/log/operator*");

        assertThat(get(port, "/q/metrics")).contains("karve_leader 1.0");
        assertThat(get(port, "/q/health/live")).contains("scheduling thread", "UP");
    }

    private static String get(String port, String path) throws IOException {
        try (var in = URI.create("http://127.0.0.1:" + port + path).toURL().openStream()) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }
}
