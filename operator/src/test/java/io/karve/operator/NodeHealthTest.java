package io.karve.operator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.karve.core.hardware.Hardware;
import io.karve.crds.node.KarveNode;
import io.karve.crds.node.NodeStatus;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.Memory;
import io.karve.protocol.agent.ToOperator;
import io.karve.protocol.gateway.GatewayCall;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class NodeHealthTest extends Rig {
    private static final String BROKEN = "the health check failed with status 127";
    private static final Hardware.Gpu GPU = new Hardware.Gpu("v100", 0, "/dev/nvidia0");

    @BeforeEach
    void letBothNodesRelayCalls() {
        apply("Node", "name: n2", "{login: true}");
        await().ignoreExceptions().untilAsserted(() -> script(n2, null));
    }

    private void awaitNode(String name, String expected) {
        await().untilAsserted(() -> {
            NodeStatus status = api.client
                    .resources(KarveNode.class)
                    .withName(name)
                    .require()
                    .getStatus();
            assertThat(status.state() + (status.reason() == null ? "" : ": " + status.reason()))
                    .isEqualTo(expected);
        });
    }

    /** Returns once the operator has taken it in. */
    private static void script(TestAgent node, String failure) {
        node.health = new ToOperator.Health(null, failure);
        node.link.send(node.health);
        node.relay(ADA, new GatewayCall.DescribeCluster());
    }

    private void change(GatewayCall.NodeChange change, String reason) {
        n1.relay(BOSS, new GatewayCall.ChangeNodes(List.of("n2"), change, reason));
    }

    private void equip(long megabytes, Hardware.Gpu... gpus) throws Exception {
        n2.link.close();
        n2.hardware = new Hardware(n2.hardware.cores(), new Memory(megabytes), List.of(gpus));
        n2.connect(dial());
    }

    @Test
    void aScriptThatFailsEverywhereDrainsOnlyItsShareAndTheSameNodesUnderTheNextOperator() throws Exception {
        script(n2, BROKEN);
        awaitNode("n2", "Unhealthy: " + BROKEN);
        script(n1, BROKEN);
        n1.awaitStart(submit(ADA, Map.of()));
        assertThat(n1.relay(BOSS, new GatewayCall.Diagnose()).toString()).contains("too many nodes are drained");

        operator.close();
        api.writes.clear();
        start();
        script(n2, BROKEN);
        n1.awaitStart(submit(ADA, Map.of("nodeList", "n1")));
        assertThat(api.writes).noneMatch(write -> write.contains("/nodes/"));

        configure("health: {maxDrainedPercent: 100}");
        awaitNode("n1", "Unhealthy: " + BROKEN);
        configure("health: {maxDrainedPercent: 1}");
        awaitNode("n1", "Ready");
        script(n2, null);
        awaitNode("n2", "Ready");
        awaitNode("n1", "Unhealthy: " + BROKEN);
    }

    @Test
    void aRecoveryLeavesAnAdminsDrainAndAResumeLeavesAFailure() {
        script(n2, BROKEN);
        change(GatewayCall.NodeChange.DRAIN, "fan");
        change(GatewayCall.NodeChange.RESUME, "");
        awaitNode("n2", "Unhealthy: " + BROKEN);
        await().until(() -> n2.configuration.checks().resumed() != null);

        change(GatewayCall.NodeChange.DRAIN, "fan");
        script(n2, null);
        awaitNode("n2", "Drain: fan");
        assertThat(n1.relay(ADA, new GatewayCall.DescribeCluster())
                        .nodes()
                        .getLast()
                        .outage()
                        .reason())
                .isEqualTo("fan");
    }

    @Test
    void aNodeThatLosesMemoryIsDrainedUntilItIsBackAndAfterARelapseUntilItIsResumed() throws Exception {
        String lost = "Unhealthy: Node lost hardware: it has only 6000 of its 8000 MB";
        awaitNode("n2", "Ready");
        equip(6000);
        awaitNode("n2", lost);
        JobId waiting = submit(ADA, Map.of("nodeList", "n2"));
        operator.close();
        start();
        script(n2, null);
        awaitNode("n2", lost);
        assertThat(n2.started).isEmpty();
        equip(8000);
        n2.awaitStart(waiting);

        equip(6000);
        awaitNode("n2", lost);
        equip(8000);
        JobId next = submit(ADA, Map.of("nodeList", "n2"));
        script(n2, null);
        assertThat(n1.relay(ADA, new GatewayCall.Explain(next)).lines().toString())
                .contains("take no jobs now: n2");
        change(GatewayCall.NodeChange.RESUME, "");
        n2.awaitStart(next);
    }

    @Test
    void aLostGpuDrainsItsNodeUnlessTheSiteGoesOnWithTheRest() throws Exception {
        equip(8000, GPU);
        awaitNode("n2", "Ready");
        equip(8000, GPU.failed("Xid 79", List.of()));
        awaitNode("n2", "Unhealthy: Node lost hardware: it has only 0 of its 1 GPUs (GPU 0: Xid 79)");
        equip(8000, GPU);
        awaitNode("n2", "Ready");

        configure("health: {drainOnLostGpu: false}");
        equip(8000, GPU.failed("Xid 79", List.of()));
        n2.awaitStart(submit(ADA, Map.of("nodeList", "n2")));
    }
}
