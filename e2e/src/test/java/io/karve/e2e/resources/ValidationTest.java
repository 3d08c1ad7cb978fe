package io.karve.e2e.resources;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.e2e.Shell;
import io.karve.e2e.TestLab;
import io.karve.lab.Ran;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the API server itself refuses, before the operator sees it. */
class ValidationTest {
    private final Shell sh = TestLab.shared().shell();

    private void write(String kind, String spec) {
        sh.write(
                "resource.yaml",
                "---\n{apiVersion: karve.io/v1, kind: %s, metadata: {name: checked}, spec: %s}".formatted(kind, spec));
    }

    private Ran change(String resource, String spec) {
        return sh.run("kubectl patch --dry-run=server --type merge %s -p '{\"spec\": %s}'".formatted(resource, spec));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Job       | null                                      | a Job needs a spec
            Job       | {}                                        | exactly one of script and scriptBase64
            Job       | {script: a, scriptBase64: YQ==}           | exactly one of script and scriptBase64
            Job       | {scriptBase64: YQ=}                       | spec.scriptBase64
            Job       | {script: a, node: 2}                      | unknown field "spec.node"
            Job       | {script: a, nodes: 0}                     | must be a count from 1
            Job       | {script: a, tasks: 99999999999}           | spec.tasks
            Job       | {script: a, memory: lots}                 | or a size such as 4G
            Job       | {script: a, memory: 1G, memoryPerCpu: 1G} | not both
            Job       | {script: a, gpusPerNode: -1}              | a model and a count
            Job       | {script: a, timeLimit: 1 hour}            | or a time such as 1:30:00
            Job       | {script: a, openMode: add}                | spec.openMode
            Partition | {nodes: n1, nodeSelector: {a: b}}         | not both
            Partition | {minNodes: 3, maxNodes: 2}                | must be at least minNodes
            Partition | {state: Off}                              | spec.state
            Partition | {slurmName: "a,b"}                        | spec.slurmName
            Partition | {maxTime: soon}                           | or a time such as 1:30:00
            Node      | {features: [a b]}                         | each must be one word
            Node      | {mounts: [home]}                          | each must be an absolute path
            Node      | {drain: {}}                               | spec.drain.reason
            Node      | {reserved: {memory: -1}}                  | or a size such as 4G
            Cluster   | {}                                        | its metadata.name must be karve
            """)
    void aMistakeIsRefusedWithItsFix(String kind, String spec, String complaint) {
        write(kind, spec);

        Ran ran = sh.run("kubectl create --dry-run=server -f resource.yaml");

        assertThat(ran.succeeded()).isFalse();
        assertThat(ran.err()).contains(complaint);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Job       | {script: hostname}
            Job       | {script: a, nodes: 2, memory: 500, gpusPerNode: 2, timeLimit: 90}
            Job       | {script: a, nodes: 2-4, memory: 1.5Gi, gpusPerNode: "v100:2", timeLimit: "2-00:00:00"}
            Partition | null
            Partition | {slurmName: CPU-Large, nodes: "n[1-2]", maxTime: UNLIMITED, defaultTime: 1h30m, state: Drain}
            Node      | {features: [avx512, cuda=12.4], reserved: {cores: 1, memory: 2G}, drain: {reason: new fan}}
            """)
    void aNewResourceIsAcceptedAndReadsAsNotYetObserved(String kind, String spec) {
        write(kind, spec);

        assertThat(sh.out(
                        "kubectl create --dry-run=server -f resource.yaml -o jsonpath='{.status.observedGeneration}'"))
                .isEqualTo("-1");
    }

    @Test
    void aNamespaceOrPersonHasOneUnixUser() {
        assertThat(change("kcluster/karve", """
                {"tenants": [{"namespace": "a", "user": "ada"}, {"namespace": "a", "user": "bob"}]}""").err()).contains("spec.tenants[1]: Duplicate value");
        assertThat(change("kcluster/karve", """
                {"users": [{"kubernetesUser": "a", "user": "ada"}, {"kubernetesUser": "a", "user": "bob"}]}""").err()).contains("spec.users[1]: Duplicate value");
    }

    @Test
    void onlyTheTimeToLiveOfAJobCanChange() {
        sh.apply("frozen", "{script: hostname, hold: true, nodes: 2, env: {A: b}}");

        assertThat(List.of(
                        "{\"script\": \"id\"}",
                        "{\"nodes\": 3}",
                        "{\"nodes\": null}",
                        "{\"tasks\": 2}",
                        "{\"env\": {\"B\": \"c\"}}",
                        "{\"hold\": false}"))
                .allSatisfy(spec ->
                        assertThat(change("kjob/frozen", spec).err()).contains("a Job's spec cannot be changed"));
        assertThat(change("kjob/frozen", "{\"ttlSecondsAfterFinished\": 60}").orFail())
                .contains("patched");
        assertThat(sh.out("kubectl apply -f job.yaml; kubectl delete kjob/frozen"))
                .contains("unchanged");
    }

    @Test
    void aPartitionKeepsItsNameWhileItsLimitsChange() {
        assertThat(change("kpart/main", "{\"slurmName\": \"Other\"}").err()).contains("cannot be changed");
        assertThat(change("kpart/main", "{\"maxTime\": 60}").orFail()).contains("patched");
    }
}
