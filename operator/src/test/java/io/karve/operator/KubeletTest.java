package io.karve.operator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.Taint;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.karve.core.job.Attempt;
import io.karve.core.job.Exit;
import io.karve.core.job.Phase;
import io.karve.crds.node.KarveNode;
import io.karve.crds.node.NodeStatus;
import io.karve.jobspec.value.JobId;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.keeper.HostCall;
import io.karve.protocol.link.CallException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

class KubeletTest extends Rig {
    private static final Map<String, String> ON_N2 = Map.of("nodeList", "n2");

    private NodeStatus awaitN2(Predicate<NodeStatus> wanted) {
        return await().ignoreExceptions()
                .until(
                        () -> api.client
                                .resources(KarveNode.class)
                                .withName("n2")
                                .require()
                                .getStatus(),
                        wanted);
    }

    private Resource<Pod> guard() {
        return api.client.pods().inNamespace(NAMESPACE).withName("karve-guard-n2");
    }

    private void guardWith(String image) {
        api.apply(
                "apiVersion: v1\nkind: ServiceAccount\nmetadata: {name: karve-operator, namespace: " + NAMESPACE + "}");
        apply(
                "Cluster",
                "name: karve",
                "{admins: {users: [boss]}, kubelet: {taintComputeNodes: true, guardPods: true, guardImage: " + image
                        + "}}");
        await().until(
                        guard()::get,
                        pod -> pod != null
                                && pod.getSpec()
                                        .getContainers()
                                        .getFirst()
                                        .getImage()
                                        .equals(image));
    }

    private void reportGuard(String phase, String ready) {
        api.client
                .resource(new PodBuilder(await().until(guard()::get, Objects::nonNull))
                        .withNewStatus()
                        .withPhase(phase)
                        .addNewCondition()
                        .withType("Ready")
                        .withStatus(ready)
                        .endCondition()
                        .endStatus()
                        .build())
                .updateStatus();
    }

    private List<String> taints() {
        return api.client.nodes().withName("n2").require().getSpec().getTaints().stream()
                .map(Taint::getKey)
                .toList();
    }

    private void relabel(String only) {
        api.client
                .resource(api.client
                        .nodes()
                        .withName("n2")
                        .require()
                        .edit()
                        .editMetadata()
                        .withLabels(Map.of(only, "true"))
                        .endMetadata()
                        .build())
                .update();
    }

    @Test
    void aNodeTakesJobsOnlyUnderAReadyGuardWhichOutstaysThemAfterACordonAndARestart() throws Exception {
        guardWith("typo");
        guardWith("sleeper");
        awaitN2(status -> "its guard pod is not Ready".equals(status.reason()));
        JobId id = submit(ADA, ON_N2);
        assertThat(history(id).getFirst().job().phase()).isEqualTo(Phase.PENDING);
        reportGuard("Running", "True");
        Attempt attempt = n2.awaitStart(id).launch().attempt();
        String uid = guard().require().getMetadata().getUid();
        assertThat(guard().require().getSpec().getServiceAccountName()).isEqualTo("karve-agent");

        host("n2", "", "{unschedulable: true}");
        awaitN2(status -> "its Kubernetes node is cordoned".equals(status.reason()));
        operator.close();
        start();
        JobId next = submit(ADA, ON_N2);
        assertThat(history(next).getFirst().job().phase()).isEqualTo(Phase.PENDING);
        assertThat(guard().require().getMetadata().getUid()).isEqualTo(uid);

        n2.exit(attempt, Exit.SUCCESS);
        await().until(() -> guard().get() == null);
        assertThat(api.client
                        .policy()
                        .v1()
                        .podDisruptionBudget()
                        .inNamespace(NAMESPACE)
                        .withName("karve-guard-n2")
                        .get())
                .isNull();
        host("n2", "", "{}");
        reportGuard("Running", "True");
        n2.awaitStart(next);
    }

    @Test
    void anEvictedGuardIsReplacedAndANodeThatLosesItsLabelIsGivenBackOnceEmpty() {
        guardWith("sleeper");
        String first = guard().require().getMetadata().getUid();
        reportGuard("Failed", "False");
        await().until(
                        guard()::get,
                        pod -> pod != null && !pod.getMetadata().getUid().equals(first));
        reportGuard("Running", "True");
        Attempt attempt = n2.awaitStart(submit(ADA, ON_N2)).launch().attempt();

        relabel("karve.node-restriction.kubernetes.io/login");
        awaitN2(status -> !status.compute() && status.login());
        assertThat(n2.relay(BOSS, new GatewayCall.WhoAmI()).admin()).isTrue();
        assertThat(taints()).containsExactly("karve.io/compute");
        assertThat(guard().get()).isNotNull();

        n2.exit(attempt, Exit.SUCCESS);
        await().until(() -> guard().get() == null && taints().isEmpty());
    }

    @Test
    void whatPodsAndTheSystemHoldIsReservedUnlessTheNodeSaysOtherwise() {
        awaitN2(status -> status.reservedCores() == 0 && status.reservedMemoryMegabytes() == 400);
        api.client
                .resource(api.client
                        .nodes()
                        .withName("n2")
                        .require()
                        .edit()
                        .withNewStatus()
                        .addToCapacity("memory", new Quantity("8000Mi"))
                        .addToAllocatable("memory", new Quantity("7000Mi"))
                        .endStatus()
                        .build())
                .updateStatus();
        api.apply("""
      apiVersion: v1
      kind: Pod
      metadata: {name: exporter, namespace: watch}
      spec:
        nodeName: n2
        containers: [{name: main, resources: {requests: {cpu: 100m, memory: 200Mi}}}]
        initContainers:
          - {name: setup, resources: {requests: {memory: 220Mi}}}
          - {name: sidecar, restartPolicy: Always, resources: {requests: {memory: 50Mi}}}
      """);
        awaitN2(status -> status.reservedCores() == 1 && status.reservedMemoryMegabytes() == 1250);
        assertRefused(CallException.Kind.INVALID, "", () -> submit(ADA, Map.of("nodeList", "n2", "cpusPerTask", "2")));

        apply("Node", "name: n2", "{reserved: {cores: 0}}");
        awaitN2(status -> status.reservedCores() == 0 && status.reservedMemoryMegabytes() == 1250);
        api.client.pods().inNamespace("watch").withName("exporter").delete();
        awaitN2(status -> status.reservedMemoryMegabytes() == 1000);
    }

    @Test
    void aPodThatArrivesOnAFullNodeEndsNoJobAndTheNextGetsLess() {
        JobId first = submit(ADA, Map.of("nodeList", "n2", "exclusive", "true", "memory", "0"));
        Attempt attempt = n2.awaitStart(first).launch().attempt();
        api.apply(
                "apiVersion: v1\nkind: Pod\nmetadata: {name: late, namespace: watch}\nspec: {nodeName: n2, containers: [{name: main, resources: {requests: {cpu: 9, memory: 1Gi}}}]}");
        awaitN2(status -> status.reservedCores() == 1);
        JobId next = submit(ADA, Map.of("nodeList", "n2", "memory", "0"));
        assertThat(n1.relay(ADA, new GatewayCall.DescribeCluster()).nodes()).hasSize(2);

        n2.exit(attempt, Exit.SUCCESS);
        assertThat(awaitEnd(first).phase()).isEqualTo(Phase.COMPLETED);
        var share = n2.awaitStart(next).launch().allocation().first();
        assertThat(share.cores() + " " + share.memory().megabytes()).isEqualTo("1 " + (8000 - 400 - 1024));
    }

    @Test
    void aDeletedNodeOfEitherKindLosesItsJobsAndWorksAgainWhenItIsBack() throws Exception {
        JobId first = submit(ADA, ON_N2);
        n2.awaitStart(first);
        api.client.nodes().withName("n2").delete();
        assertThat(awaitEnd(first).phase()).isEqualTo(Phase.NODE_FAIL);
        host("n2", "", "{}");
        JobId second = submit(ADA, ON_N2);
        n2.awaitStart(second);

        api.client.resources(KarveNode.class).withName("n2").delete();
        assertThat(awaitEnd(second).phase()).isEqualTo(Phase.NODE_FAIL);
        n2.connect(dial());
        n2.awaitStart(submit(ADA, ON_N2));
        await().until(() -> n2.holdings.size() == 1);
    }

    @Test
    void theDoctorNamesEachProblemOnceWithItsNodes() {
        assertRefused(CallException.Kind.FORBIDDEN, "only an admin", () -> n1.relay(ADA, new GatewayCall.Diagnose()));
        assertThat(n1.relay(BOSS, new GatewayCall.Diagnose())).isEqualTo(new GatewayCall.Diagnosis(2, List.of()));

        n1.findings = n2.findings = List.of(new HostCall.Finding("Locked memory is low.", "Raise it."));
        host("n3", "", "{}");
        apply("Partition", "name: main", "{default: false}");
        apply("Partition", "name: gpu", "{nodes: n9}");
        cluster("{namespace: lab, user: ghost}");
        await().untilAsserted(() -> assertThat(
                        n1.relay(BOSS, new GatewayCall.Diagnose()).findings())
                .extracting(found -> found.nodes() + " " + found.problem().split("[,;]", -1)[0])
                .containsExactly(
                        "[] There is no default partition",
                        "[] The partition gpu has no nodes.",
                        "[n3] Its agent is not connected.",
                        "[] No job of the namespace lab can run: the nodes know no Unix user ghost",
                        "[n1, n2] Locked memory is low."));
    }
}
