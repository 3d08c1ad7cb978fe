package io.karve.e2e.gitops;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.karve.e2e.LabTest;
import io.karve.e2e.Shell;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GitOpsTest extends LabTest {
    private void manifest(String file, String kind, String name, String spec) {
        sh.write(
                file,
                "---\n{apiVersion: karve.io/v1, kind: %s, metadata: {name: %s}, spec: %s}".formatted(kind, name, spec));
    }

    @ParameterizedTest
    @CsvSource({"Job,{script: id}", "Partition,{}", "Node,{}"})
    void aNewResourceIsInProgressBeforeTheOperatorHasSeenIt(String kind, String spec) {
        manifest("new.yaml", kind, "unseen", spec);
        String create = "create --dry-run=server -f new.yaml";
        assertThat(sh.out("kubectl " + create + " -o jsonpath='{.metadata.generation} {.status.observedGeneration}'"))
                .isEqualTo("1 -1");
        assertThat(ArgoHealth.of(sh, create)).startsWith("Progressing");
    }

    @Test
    void aJobIsSuspendedThenProgressingThenHealthyAndApplyingItAgainRunsNothing() {
        String spec = "{workingDir: %s, suspend: %%s, script: 'echo ran >>runs; %s'}".formatted(sh.dir(), until("go"));
        sh.apply("once", spec.formatted(true));
        sh.out("kubectl wait --for=condition=Suspended kjob/once");
        ArgoHealth.await(sh, "kjob/once", "Suspended");
        assertThat(sh.dir().resolve("runs")).doesNotExist();

        String id = sh.apply("once", spec.formatted(false));
        sh.awaitFile("runs");
        assertThat(sh.apply("once", spec.formatted(false))).isEqualTo(id);
        ArgoHealth.await(sh, "kjob/once", "Progressing");
        sh.out("touch go; kubectl wait --for=condition=Complete kjob/once");

        sh.apply("once", spec.formatted(true));
        sh.out("kubectl apply --server-side --force-conflicts -f job.yaml");
        assertThat(sh.apply("once", spec.formatted(false))).isEqualTo(id);
        ArgoHealth.await(sh, "kjob/once", "Healthy: Completed");
        assertThat(sh.read("runs")).isEqualTo("ran\n");
    }

    @Test
    void whatHasFailedOrIsInvalidIsDegradedAndAPlannedDrainIsNot() {
        sh.apply("broken", "{output: /dev/null, script: exit 3}");
        manifest("bad.yaml", "Partition", "unclosed", "{nodes: 'n[1-'}");
        manifest("absent.yaml", "Node", "awaited", "{}");
        try {
            sh.out("kubectl apply -f bad.yaml -f absent.yaml");
            ArgoHealth.await(sh, "kjob/broken", "Degraded: Its script exited with code 3");
            ArgoHealth.await(sh, "kpart/unclosed", "Degraded: nodes: ");
            ArgoHealth.await(sh, "knode/awaited", "Progressing: its agent is not connected");
            sh.out("kubectl patch knode awaited --type merge -p '{\"spec\":{\"drain\":{\"reason\":\"new fans\"}}}'");
            ArgoHealth.await(sh, "knode/awaited", "Healthy");
            List.of("kcluster/karve", "kpart/main", "knode/n1")
                    .forEach(resource -> ArgoHealth.await(sh, resource, "Healthy"));
        } finally {
            sh.run("kubectl delete -f bad.yaml -f absent.yaml");
        }
    }

    /** Helm 4 waits with kstatus itself, as Flux does. */
    @Test
    void helmWaitsForAJobToCompleteButNotForAPartitionToHaveNodes() throws Exception {
        assumeTrue(!sh.out("helm version --short").startsWith("v3"), "needs Helm 4");
        sh.out(
                "mkdir -p chart/templates; printf 'apiVersion: v2\\nname: waited\\nversion: 1.0.0\\n' >chart/Chart.yaml");
        manifest("chart/templates/empty.yaml", "Partition", "empty", "{nodeSelector: {none: such}}");
        manifest("chart/templates/paused.yaml", "Job", "paused", "{suspend: true, script: id}");
        manifest(
                "chart/templates/job.yaml",
                "Job",
                "waited",
                "{workingDir: %s, script: 'touch began; %s'}".formatted(sh.dir(), until("go")));
        try {
            assertThat(sh.run("helm install waited chart --wait --timeout 3s").err())
                    .contains("waited", "InProgress");
            sh.awaitFile("began");
            assertThat(
                            sh.out(
                                    "touch go; helm upgrade waited chart --wait --timeout 60s >&2; kubectl get kjob waited -o jsonpath={.status.phase}"))
                    .isEqualTo("Completed");
        } finally {
            sh.run("helm uninstall waited");
            sh.awaitOutput("sinfo -h -o %R", "main");
        }
    }

    @Test
    void aSecretReachesTheJobOnceTheOperatorMayReadItAndIsShownNowhereElse() {
        sh.out(
                "kubectl create secret generic token --from-literal=TOKEN=hunter2; kubectl label secret token karve.io/env=true");
        try {
            String id = sh.apply(
                    "reader",
                    "{workingDir: %s, envFrom: [{secretRef: {name: token}}], script: 'echo $TOKEN'}"
                            .formatted(sh.dir()));
            String message = sh.out(
                    "kubectl wait --for=condition=Admitted=false kjob/reader >&2; kubectl get kjob reader -o jsonpath={.status.message}");
            sh.out(message.substring(message.indexOf("kubectl create"))
                    + "; kubectl wait --for=condition=Complete kjob/reader");

            assertThat(sh.output(id)).isEqualTo("hunter2");
            assertThat(sh.out("kubectl get kjob/reader -o yaml; kubectl get events; scontrol show job %s; cat %s/log/*"
                            .formatted(id, lab.labDir())))
                    .doesNotContain("hunter2")
                    .contains("job=" + id + " event=start", "job=" + id + " event=end phase=Completed");
        } finally {
            sh.run("kubectl delete secret/token rolebinding/karve-env-reader");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        {secretRef: {name: ../../karve-system/secrets/karve-ca}} | secretRef.name
        {secretRef: {name: a}, configMapRef: {name: a}}          | exactly one
        {secretRef: {name: a, namespace: karve-system}}          | unknown field
        """)
    void anEnvFromNamesOneThingInItsOwnNamespace(String source, String complaint) {
        manifest("job.yaml", "Job", "reacher", "{script: id, envFrom: [" + source + "]}");
        assertThat(sh.run("kubectl create --dry-run=server -f job.yaml").err()).contains(complaint);
    }

    @Test
    void theDoctorFindsADevicePluginThatOffersTheSameGpus() {
        String offer =
                "kubectl patch node n3 --subresource status --type merge -p '{\"status\": {\"allocatable\": {\"nvidia.com/gpu\": %s}}}'";
        try {
            sh.out(offer.formatted(2));
            assertThat(Shell.await(
                            "the finding",
                            () -> sh.run("karve doctor").out(),
                            report -> report.contains("device plugin")))
                    .contains("n3");
        } finally {
            sh.run(offer.formatted("null"));
        }
    }

    @Test
    void theArgoComponentSetsTheCheckForEachKind() {
        sh.write("cm.yaml", "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: argocd-cm}");
        sh.write("kustomization.yaml", "{resources: [cm.yaml], components: [argocd]}");
        assertThat(sh.out("cp -r " + ArgoHealth.FOLDER + " .; kubectl kustomize"))
                .contains("name: argocd-cm", "health.karve.io_Job: ", "health.karve.io_Cluster: ", "obj.status");
    }
}
