package io.karve.e2e.harddays;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.e2e.Shell;
import io.karve.e2e.TestLab;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Stores resources under a schema that allows anything, as an earlier or a later version might have. */
@Tag("accept")
class MalformedResourcesTest {
    private static final String LOOSEN = """
            for kind in $(kubectl get crd -o name | grep karve.io); do
              kubectl patch $kind --type json -p '[
                {"op": "add", "path": "/spec/versions/0/selectableFields", "value": []},
                {"op": "replace", "path": "/spec/versions/0/schema/openAPIV3Schema",
                 "value": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}}]'
            done
            """;

    /** For each kind a spec that does not deserialize, one that the code refuses, and one that is no object. */
    private static final Map<String, List<String>> SPECS = Map.of(
            "Partition", List.of("{priority: high}", "{maxTime: soon, state: Up}", "7"),
            "Account", List.of("{users: 3}", "{limits: {job: {time: soon}}, parent: nobody}", "7"),
            "QOS", List.of("{priority: [1]}", "{budget: {period: Fortnight}}", "7"),
            "Reservation", List.of("{users: {a: b}}", "{start: never, nodes: 'n[2-'}", "7"),
            "CronJob", List.of("{schedule: [1]}", "{schedule: often, jobTemplate: {spec: {script: id}}}", "7"),
            "Job", List.of("{script: id, tasks: many}", "{script: id, memory: plenty}", "7"),
            "Node", List.of("{gres: none}", "{tmpDisk: plenty}", "7"));

    private static final String BAD_STATUS = "{\"status\": {\"observedGeneration\": \"old\", \"conditions\": 5}}";

    @Test
    void theyStopNothingElseWhileTheOperatorRunsOrAsItStarts() {
        try (TestLab lab = TestLab.empty()) {
            lab.dev("up --nodes 2 --cores 2").orFail();
            Shell sh = lab.shell();
            String running = sh.submit("-w n1 --wrap 'until [ -e go ]; do sleep 0.2; done'");
            sh.apply("spoilt", "{script: 'echo once >>ran', workingDir: " + sh.dir() + "}");
            sh.awaitOutput("kubectl get kjob spoilt -o jsonpath={.status.phase}", "Completed");
            sh.out(LOOSEN);
            var all = new StringBuilder();
            SPECS.forEach((kind, specs) -> specs.forEach(
                    spec -> all.append("---\n{apiVersion: karve.io/v1, kind: %s, metadata: {name: bad%d}, spec: %s}\n"
                            .formatted(kind, specs.indexOf(spec), spec))));
            sh.write("bad.yaml", all.toString());
            sh.awaitOutput("kubectl apply --validate=false -f bad.yaml >/dev/null && echo stored", "stored");
            sh.out("""
                    kubectl patch kcluster karve --type merge -p '{"spec": {"timeouts": "short"}}'
                    kubectl patch knode n2 --type merge -p '{"spec": {"features": 5}}'
                    """);
            assertAllElseWorks(sh, "before");

            lab.dev("kill operator").orFail();
            sh.out("""
                    for one in kcluster/karve knode/n1 kpart/main kacct/bad1 kqos/bad1 reservations.karve.io/bad1 cronjobs.karve.io/bad1; do
                      kubectl patch $one --subresource status --type merge -p '%s'
                    done
                    kubectl patch kjob/spoilt --subresource status --type merge -p '{"status": {"jobId": "one", "endTime": []}}'
                    kubectl -n karve-system create configmap stray --from-literal content=junk
                    kubectl -n karve-system label configmap stray karve.io/sweep=true karve.io/unstored-records=true
                    """.formatted(BAD_STATUS));
            lab.dev("start operator").orFail();
            assertAllElseWorks(sh, "after");

            sh.out("touch go");
            assertThat(sh.awaitEnd(running)).isEqualTo("COMPLETED|0:0");
            sh.awaitOutput("kubectl get kjob spoilt -o jsonpath={.status.reason}", "InvalidSpec");
            assertThat(sh.read("ran")).isEqualTo("once\n");
        }
    }

    private static void assertAllElseWorks(Shell sh, String name) {
        // A Node is judged only once an agent has reported its hardware.
        for (String kind : List.of("Partition", "Account", "QOS", "Reservation", "CronJob", "Job")) {
            sh.awaitOutput(
                    "kubectl get %s.v1.karve.io bad0 -o jsonpath='{.status.conditions[?(@.type==\"Stalled\")].status}'"
                            .formatted(kind),
                    "True");
        }
        sh.awaitOutput("sinfo -h -n n2 -o %E", "spec.features has a value that this version of Karve cannot read");
        sh.awaitOutput(
                "kubectl get kcluster karve -o jsonpath='{.status.conditions[0].message}' | cut -d' ' -f1",
                "spec.timeouts");
        sh.write(
                "good.yaml",
                "---\n{apiVersion: karve.io/v1, kind: Partition, metadata: {name: %s}, spec: {state: Up, minNodes: 1}}"
                        .formatted(name));
        sh.out("kubectl apply -f good.yaml; sacctmgr -i add account " + name + "; sacctmgr -i delete account " + name);
        assertThat(sh.awaitEnd(sh.apply(name, "{script: id, partition: %s, workingDir: %s}".formatted(name, sh.dir()))))
                .isEqualTo("COMPLETED|0:0");
    }
}
