package io.karve.operator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.karve.core.hardware.Hardware;
import io.karve.core.job.Attempt;
import io.karve.core.job.Exit;
import io.karve.core.node.AfterReboot;
import io.karve.crds.node.KarveNode;
import io.karve.crds.node.NodeStatus;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.Memory;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.link.CallException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MaintenanceTest extends Rig {
    private void scripts(String scripts) {
        configure("scripts: " + scripts);
    }

    private NodeStatus awaitNode(Predicate<NodeStatus> wanted) {
        return await().until(
                        () -> api.client
                                .resources(KarveNode.class)
                                .withName("n2")
                                .require()
                                .getStatus(),
                        wanted);
    }

    private void awaitState(String state, String reason) {
        awaitNode(status -> state.equals(status.state())
                && Objects.toString(status.reason(), "").contains(reason));
    }

    private void reboot(boolean asap, AfterReboot next) {
        n1.relay(BOSS, new GatewayCall.RebootNodes(List.of("n2"), asap, next, "kernel"));
    }

    private void change(GatewayCall.NodeChange change, String reason) {
        n1.relay(BOSS, new GatewayCall.ChangeNodes(List.of("n2"), change, reason));
    }

    private void boot() throws Exception {
        n2.link.close();
        n2.bootId = newKey();
        n2.connect(dial());
    }

    private List<String> history() {
        return n1.relay(ADA, new GatewayCall.NodeHistory(List.of("n2"))).lines().stream()
                .map(line -> line.state() + " " + line.by() + " " + line.reason())
                .toList();
    }

    @Test
    void aCommandThatWaitsBehindAnotherKeepsItsAdminsName() {
        api.unwritable = "/nodes/n2/status";
        var drain = CompletableFuture.runAsync(
                () -> change(GatewayCall.NodeChange.DRAIN, "fan"), Thread::startVirtualThread);
        await().until(() -> history().getLast().endsWith("fan"));
        var resume =
                CompletableFuture.runAsync(() -> change(GatewayCall.NodeChange.RESUME, ""), Thread::startVirtualThread);
        await().until(() -> n2.configuration.checks().resumed() != null);
        api.unwritable = null;
        CompletableFuture.allOf(drain, resume).join();

        assertThat(history().reversed().subList(0, 2))
                .extracting(line -> line.split(" ", 3)[1])
                .containsExactly("boss", "boss");
    }

    @Test
    void aRebootWaitsForTheLastJobOutlivesTheOperatorAndEndsInItsNextState() throws Exception {
        assertRefused(CallException.Kind.INVALID, "no reboot command", () -> reboot(true, AfterReboot.RESUME));
        scripts("{reboot: stand-in}");
        assertRefused(
                CallException.Kind.FORBIDDEN,
                "only an admin",
                () -> n1.relay(ADA, new GatewayCall.RebootNodes(List.of("n2"), true, AfterReboot.DOWN, "")));
        Attempt running =
                n2.awaitStart(submit(ADA, Map.of("nodeList", "n2"))).launch().attempt();
        reboot(false, AfterReboot.UNCHANGED);
        Attempt second =
                n2.awaitStart(submit(ADA, Map.of("nodeList", "n2"))).launch().attempt();
        change(GatewayCall.NodeChange.CANCEL_REBOOT, "");
        change(GatewayCall.NodeChange.DRAIN, "fan");
        reboot(true, AfterReboot.RESUME);
        JobId waiting = submit(ADA, Map.of("nodeList", "n2"));
        operator.close();
        start();
        n2.exit(second, Exit.SUCCESS);
        awaitEnd(second.job());
        assertThat(n2.scripts).isEmpty();

        n2.exit(running, Exit.SUCCESS);
        await().until(() -> n2.scripts.contains("stand-in"));
        assertRefused(
                CallException.Kind.INVALID,
                "already been told",
                () -> change(GatewayCall.NodeChange.CANCEL_REBOOT, ""));
        n2.link.close();
        n2.scripts.clear();
        boot();
        assertThat(n2.awaitStart(waiting).launch().allocation().first().bootId())
                .isEqualTo(n2.bootId);
        assertThat(n2.scripts).isEmpty();
        assertThat(history())
                .containsSubsequence(
                        "Ready+RebootRequested boss kernel",
                        "Ready boss ",
                        "Drain boss fan",
                        "Drain+RebootRequested boss fan; kernel",
                        "Drain+RebootIssued boss fan; kernel",
                        "Drain+Checking karve Node rebooted",
                        "Ready karve ");
    }

    @Test
    void aRebootCommandThatFailsDrainsTheNode() {
        scripts("{reboot: stand-in}");
        n2.scriptFailure = "it was not allowed";
        reboot(false, AfterReboot.UNCHANGED);
        awaitState("Drain", "it was not allowed");
    }

    @Test
    void afterAnUnplannedBootANodeIsDrainedUntilItHasItsHardwareAndItsCheckPasses() throws Exception {
        scripts("{bootCheck: check}");
        awaitState("Ready", "");
        Hardware whole = n2.hardware;
        n2.hardware = new Hardware(whole.cores(), new Memory(4000), List.of());
        boot();
        awaitState("Drain", "Node unexpectedly rebooted: it has only 4000 of its 8000 MB");
        JobId waiting = submit(ADA, Map.of("nodeList", "n2"));
        operator.close();
        start();
        n2.hardware = whole;
        n2.scriptFailure = "no fabric";
        boot();
        awaitState("Drain", "no fabric");
        assertThat(n2.started).isEmpty();

        n2.scriptFailure = null;
        boot();
        n2.awaitStart(waiting);
    }

    @Test
    void historyIsBounded() {
        IntStream.range(0, 45).forEach(i -> change(GatewayCall.NodeChange.DRAIN, "try " + i));
        assertThat(history()).hasSize(40).endsWith("Drain boss try 44");
    }
}
