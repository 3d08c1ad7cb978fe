package io.karve.e2e.install;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.e2e.LabTest;
import io.karve.lab.Layout;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Where the chart puts SQLite, going by what it finds in the cluster. */
class StorageTest extends LabTest {
    private String render(String options) {
        return sh.out(
                "helm template karve %s -n karve-system --dry-run=server --take-ownership -s templates/storage.yaml %s"
                        .formatted(Layout.checkout().resolve("charts/karve"), options));
    }

    @AfterEach
    void removeTheClass() {
        sh.out("kubectl delete --ignore-not-found storageclass usual");
    }

    @Test
    void withoutAClassItPicksANodeThatTheOperatorMayRunOn() {
        assertThat(render("--set-json 'operator.nodeSelector={\"kubernetes.io/hostname\":\"n3\"}'"))
                .contains("karve.io/node: \"n3\"", "volumeName: karve-data");
    }

    @Test
    void aDefaultClassIsUsed() {
        sh.write("class.yaml", """
                apiVersion: storage.k8s.io/v1
                kind: StorageClass
                metadata: {name: usual, annotations: {storageclass.kubernetes.io/is-default-class: "true"}}
                provisioner: none
                """);
        sh.out("kubectl apply -f class.yaml");

        assertThat(render(""))
                .contains("kind: PersistentVolumeClaim")
                .doesNotContain("storageClassName", "karve.io/node");
    }
}
