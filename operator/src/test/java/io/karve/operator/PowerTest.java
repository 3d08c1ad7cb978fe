package io.karve.operator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodStatusBuilder;
import io.karve.crds.node.KarveNode;
import io.karve.jobspec.value.JobId;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.link.CallException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Test;

/** With the admin's commands, which the login node n1 runs. */
class PowerTest extends Rig {
    private static final String POWER =
            "power: {commands: {down: 'down', up: 'up'}, idleSeconds: 0, shutdownSeconds: 4}";
    private static final Map<String, String> ON_N2 = Map.of("nodeList", "n2");

    private void awaitState(String state, String reason) {
        await().until(
                        () -> api.client
                                .resources(KarveNode.class)
                                .withName("n2")
                                .require()
                                .getStatus(),
                        status -> state.equals(status.state())
                                && Objects.toString(status.reason(), "").contains(reason));
    }

    private void powerDown(String node) {
        n1.relay(BOSS, new GatewayCall.ChangeNodes(List.of(node), GatewayCall.NodeChange.POWER_DOWN, ""));
    }

    private void putToSleep() {
        powerDown("n2");
        await().until(() -> n1.scripts.contains("down"));
        n2.link.close();
        awaitState("PoweredDown", "");
    }

    private void boot() throws Exception {
        n2.bootId = newKey();
        n2.connect(dial());
    }

    private void pod(String name, String owner) {
        api.apply("apiVersion: v1\nkind: Pod\nmetadata: {namespace: lab, name: " + name
                + ", ownerReferences: [{apiVersion: v1, kind: " + owner + ", name: x, uid: x}]}\n"
                + "spec: {nodeName: n2, containers: [{name: main}]}");
    }

    private void guardIsReady(String ready) {
        var guard = api.client.pods().inNamespace(NAMESPACE).withName("karve-guard-n2");
        Pod pod = await().until(guard::get, Objects::nonNull);
        pod.setStatus(new PodStatusBuilder()
                .addNewCondition()
                .withType("Ready")
                .withStatus(ready)
                .endCondition()
                .build());
        api.client.resource(pod).updateStatus();
    }

    /** The refusal's words follow a change that nothing else shows. */
    private void awaitKeptOn(String why) {
        await().untilAsserted(() -> {
            n1.relay(BOSS, new GatewayCall.ChangeNodes(List.of("n2"), GatewayCall.NodeChange.POWER_UP, ""));
            assertRefused(CallException.Kind.INVALID, why, () -> powerDown("n2"));
        });
    }

    @Test
    void aWakeOutlivesTheOperatorAndWaitsForTheGuardThatSleptWithItsNode() throws Exception {
        api.apply(
                "apiVersion: v1\nkind: ServiceAccount\nmetadata: {name: karve-operator, namespace: " + NAMESPACE + "}");
        configure(POWER + ", kubelet: {guardPods: true, guardImage: sleeper}");
        guardIsReady("True");
        awaitState("Ready", "");
        putToSleep();
        guardIsReady("False");

        JobId job = submit(ADA, ON_N2);
        await().until(() -> n1.scripts.contains("up"));
        operator.close();
        n1.scripts.clear();
        operator = newOperator();
        n1.connect(dial());
        await().until(() -> n1.scripts.contains("up"));
        boot();
        await().until(
                        () -> api.client
                                .resources(KarveNode.class)
                                .withName("n2")
                                .require()
                                .getStatus()
                                .upkeep()
                                .check(),
                        check -> check != null && "its guard pod is not Ready".equals(check.problem()));
        awaitState("PoweringUp", "");
        guardIsReady("True");

        n2.awaitStart(job);
        assertThat(n2.scripts).isEmpty();
    }

    @Test
    void aCommandThatFailsLeavesTheNodeOnOrMarksIt() {
        configure(POWER);
        n1.scriptFailure = "no route to the BMC";
        powerDown("n2");
        awaitState("PoweringDown", "");
        awaitState("Ready", "");
        assertThat(n1.relay(ADA, new GatewayCall.NodeHistory(List.of("n2")))
                        .lines()
                        .getLast()
                        .reason())
                .isEqualTo("no route to the BMC");

        n1.scripts.clear();
        putToSleep();
        submit(ADA, ON_N2);
        awaitState("Down", "It did not wake: no route to the BMC");
    }

    @Test
    void loginNodesTheControlPlaneAndHostsOfOtherPodsStayOn() {
        assertRefused(CallException.Kind.INVALID, "set power in the Cluster", () -> powerDown("n2"));
        configure(POWER);
        assertRefused(CallException.Kind.INVALID, "it is a login node", () -> powerDown("n1"));
        n2.awaitStart(submit(ADA, ON_N2));

        pod("a-daemon", "DaemonSet");
        pod("b-static", "Node");
        pod("web", "ReplicaSet");
        awaitKeptOn("it runs the pod lab/web");
        host("n2", "node-role.kubernetes.io/control-plane: ''", "{}");
        awaitKeptOn("control plane");
        assertThat(n1.scripts).isEmpty();
    }

    @Test
    void aListOfKeptNodesThatCannotBeReadIsReported() {
        assertThat(configure(POWER.replace("idleSeconds: 0", "keepNodes: 'n[1-'"))
                        .message())
                .contains("power.keepNodes");
    }
}
