package io.karve.operator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.karve.core.job.Attempt;
import io.karve.core.job.Exit;
import io.karve.jobspec.value.Environment;
import io.karve.jobspec.value.JobId;
import io.karve.operator.monitoring.Vitals;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobFilter;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class GitOpsTest extends Rig {
    private static final JobId FIRST = new JobId(1);
    private static final String WITH_TOKEN = "{script: id, nodeList: n1, envFrom: [{secretRef: {name: token}}]}";

    private void suspend(String name, boolean suspended) {
        job("lab", name).patch(PatchContext.of(PatchType.JSON_MERGE), "{\"spec\": {\"suspend\": " + suspended + "}}");
    }

    private void secret(String labels, String value) {
        api.apply(
                "apiVersion: v1\nkind: Secret\nmetadata: {name: token, namespace: lab, labels: {%s}}\ndata: {TOKEN: %s}"
                        .formatted(labels, Base64.getEncoder().encodeToString(value.getBytes(UTF_8))));
    }

    private void change(GatewayCall.JobChange change) {
        n1.relay(ADA, new GatewayCall.ChangeJobs(newKey(), JobFilter.of(List.of(FIRST)), change));
    }

    @Test
    void aSuspendedJobStartsOnlyWhenItsSpecSaysSoAndOneThatRunsRunsOn() throws Exception {
        applyJob("lab", "paused", "{script: id, nodeList: n1, suspend: true}");
        awaitStatus("lab", "paused", status -> "JobSuspended".equals(status.reason()));
        change(GatewayCall.JobChange.RELEASE);
        operator.close();
        start();
        n1.awaitStart(submit(ADA, Map.of("nodeList", "n1")));
        assertThat(n1.started).hasSize(1);

        suspend("paused", false);
        Attempt attempt = n1.awaitStart(FIRST).launch().attempt();
        suspend("paused", true);
        awaitStatus(
                "lab",
                "paused",
                status -> status.observedGeneration() == 3 && status.phase().equals("Running"));
        n1.exit(attempt, Exit.SUCCESS);
        assertThat(awaitPhase("paused", "Completed").attempt()).isEqualTo(1);
    }

    @Test
    void aJobWaitsForASecretThatIsOfferedToJobsAndARequeueReadsItAnew() {
        secret("", "hunter2");
        api.apply("apiVersion: v1\nkind: ConfigMap\nmetadata: {name: knobs, namespace: lab}\ndata: {A: map, B: map}");
        applyJob("lab", "reader", """
      {script: id, nodeList: n1, env: {X_B: own}, envFrom: [{configMapRef: {name: knobs}, prefix: X_},
       {configMapRef: {name: none, optional: true}}, {secretRef: {name: token}}]}""");
        assertThat(awaitStatus("lab", "reader", status -> "EnvironmentMissing".equals(status.reason()))
                        .message())
                .contains("karve.io/env=true");

        secret("karve.io/env: 'true'", "hunter2");
        var start = n1.awaitStart(FIRST);
        assertThat(start.batch().environment())
                .isEqualTo(Environment.of(Map.of("X_A", "map", "X_B", "own", "TOKEN", "hunter2")));
        n1.exit(start.launch().attempt(), Exit.SUCCESS);
        assertThat(awaitPhase("reader", "Completed").toString() + history(FIRST))
                .doesNotContain("hunter2");

        secret("karve.io/env: 'true'", "rotated");
        change(GatewayCall.JobChange.REQUEUE);
        await().until(() -> n1.started.size() == 2);
        assertThat(n1.started.getLast().batch().environment().get("TOKEN")).contains("rotated");
    }

    @Test
    void aPlacedJobWhoseSecretIsGoneAfterARestartDoesNotRunWithoutIt() throws Exception {
        secret("karve.io/env: 'true'", "hunter2");
        applyJob("lab", "reader", WITH_TOKEN);
        n1.awaitStart(FIRST);
        operator.close();
        api.client.secrets().inNamespace("lab").withName("token").delete();
        // As if the order had been lost on its way.
        n1.holdings.clear();
        n1.started.clear();
        start();

        assertThat(new String(n1.awaitStart(FIRST).batch().script().array(), UTF_8))
                .contains("could not be read", "exit 1");
    }

    @Test
    void karvesOwnNamespacesGiveNoVariablesAndNoValueIsQuoted() {
        cluster("{namespace: lab, user: ada}, {namespace: karve-system, user: ada}");
        applyJob(NAMESPACE, "own", WITH_TOKEN);
        assertThat(awaitStatus(NAMESPACE, "own", status -> "Failed".equals(status.phase()))
                        .message())
                .contains("Karve's own");

        secret("karve.io/env: 'true'", "hunter2\0");
        applyJob("lab", "nul", WITH_TOKEN);
        assertThat(awaitStatus("lab", "nul", status -> "EnvironmentMissing".equals(status.reason()))
                        .message())
                .contains("TOKEN", "NUL")
                .doesNotContain("hunter2");
    }

    @Test
    void jobsAppliedTogetherStartInTheirOrderAlthoughTheFirstIdIsStoredLast() throws Exception {
        operator.close();
        List.of("c", "b", "a").forEach(name -> applyJob("lab", name, "{script: id, nodeList: n1, exclusive: true}"));
        api.unwritable = "/jobs/c/status";
        start();
        awaitStatus("lab", "a", status -> Objects.equals(status.jobId(), 3L));
        api.unwritable = null;

        assertThat(n1.awaitStart(FIRST).launch().name()).isEqualTo("c");
        assertThat(n1.started).hasSize(1);
    }

    /** The mock lets a spec be edited, which stands in for a version that reads it differently. */
    @Test
    void anEndedJobStaysAsItEndedWhateverALaterVersionMakesOfItsSpec() throws Exception {
        applyJob("lab", "done", "{script: id, nodeList: n1}");
        applyJob("lab", "refused", "{script: '#SBATCH --nodez=2'}");
        n1.exit(n1.awaitStart(FIRST).launch().attempt(), Exit.SUCCESS);
        awaitPhase("done", "Completed");
        awaitPhase("refused", "Failed");
        operator.close();
        job("lab", "done")
                .patch(PatchContext.of(PatchType.JSON_MERGE), "{\"spec\": {\"script\": \"#SBATCH --nodez=2\"}}");
        job("lab", "refused").patch(PatchContext.of(PatchType.JSON_MERGE), "{\"spec\": {\"script\": \"id\"}}");
        start();

        assertThat(awaitStatus("lab", "refused", status -> status.observedGeneration() == 2)
                        .phase())
                .isEqualTo("Failed");
        assertThat(job("lab", "done").require().getStatus().phase()).isEqualTo("Completed");
    }

    @Test
    void absurdNumbersAndListsAreExplainedAndHoldUpNobody() {
        var fields = List.of(
                "nodeList: 'n[1-999999999]'",
                "exclude: 'a[1-9999]b[1-9999]c[1-9999]'",
                "nodes: '1-99999999999'",
                "nodes: 2147483647",
                "tasks: 2147483647, cpusPerTask: 2147483647",
                "tasksPerNode: 2147483647, nodes: 2",
                "memory: 99999999999999999999P",
                "memoryPerCpu: 8000P, cpusPerTask: 2147483647",
                "gpusPerNode: '99999999999'",
                "timeLimit: '99999999999999999-0'",
                "constraint: '" + "(".repeat(50_000) + "a'");
        IntStream.range(0, fields.size())
                .forEach(i -> applyJob("lab", "absurd" + i, "{script: id, " + fields.get(i) + "}"));

        IntStream.range(0, fields.size())
                .forEach(i -> awaitStatus("lab", "absurd" + i, status -> status.message() != null));
        n1.awaitStart(submit(ADA, Map.of("nodeList", "n1", "exclusive", "true")));
        assertThat(failures).isEmpty();
    }

    @Test
    void aRefusalThatQuotesAHugeScriptIsCutShort() {
        applyJob("lab", "huge", "{script: '#SBATCH --" + "x".repeat(20_000) + "'}");
        assertThat(awaitPhase("huge", "Failed").toString()).hasSizeLessThan(10_000);
    }

    @Test
    void aJobThatEndsAndIsDeletedWhileTheOperatorIsDownKeepsItsTrueEnd() throws Exception {
        applyJob("lab", "gone", "{script: id, nodeList: n1}");
        Attempt attempt = n1.awaitStart(FIRST).launch().attempt();
        awaitRecordedAsRunning(FIRST);
        operator.close();
        n1.exit(attempt, new Exit(3, 0));
        job("lab", "gone").delete();
        start();

        await().untilAsserted(() -> assertThat(history(FIRST))
                .extracting(record -> record.job().phase() + " " + record.job().exit())
                .containsExactly("FAILED " + new Exit(3, 0)));
    }

    @Test
    void metricsCountTheQueueAndWhatIsAllocated() {
        n1.awaitStart(submit(ADA, Map.of("nodeList", "n1", "exclusive", "true")));
        submit(ADA, Map.of("nodeList", "n1"));
        applyJob("nowhere", "early", "{script: id}");

        await().untilAsserted(() -> assertThat(Vitals.scrape())
                .contains(
                        "karve_leader 1.0",
                        "karve_jobs{partition=\"main\",phase=\"Pending\"} 1.0",
                        "karve_jobs{partition=\"main\",phase=\"Running\"} 1.0",
                        "karve_jobs_unadmitted 1.0",
                        "karve_nodes{state=\"Ready\"} 2.0",
                        "karve_cores_offered 4.0",
                        "karve_cores_allocated 2.0",
                        "karve_job_wait_seconds_count{partition=\"main\"}",
                        "karve_scheduling_pass_seconds_count",
                        "karve_api_write_seconds_count{method=\"PUT\"}"));
    }
}
