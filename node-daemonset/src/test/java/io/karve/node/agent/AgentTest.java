package io.karve.node.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.karve.core.hardware.Hardware;
import io.karve.core.job.Attempt;
import io.karve.core.job.Exit;
import io.karve.core.job.Owner;
import io.karve.core.node.Order;
import io.karve.core.node.Stake;
import io.karve.jobspec.value.Environment;
import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.Memory;
import io.karve.node.agent.commands.CommandService;
import io.karve.node.agent.discovery.HostTree;
import io.karve.node.keeper.TestSteps;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.keeper.HostCall;
import io.karve.protocol.launch.Launch;
import io.karve.protocol.launch.ProcessLimits;
import io.karve.protocol.link.CallException;
import io.karve.protocol.link.Link;
import io.karve.protocol.step.StepCall;
import io.karve.protocol.step.StepId;
import io.karve.protocol.step.StepProgram;
import io.karve.protocol.step.TaskOptions;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(60)
class AgentTest {
    private static TestSite site;
    private static OperatorEnd operator;
    private static TestNode node;

    @BeforeAll
    static void start(@TempDir Path dir) throws Exception {
        site = new TestSite(dir, "n1");
        operator = site.operator;
        node = site.nodes.getFirst();
    }

    @AfterEach
    void clear() {
        site.clear();
    }

    @AfterAll
    static void stop() throws IOException {
        site.close();
    }

    private static void restartAgent() throws Exception {
        Link old = operator.stream("n1").link;
        node.stop();
        old.awaitClose();
        node.start();
    }

    @Test
    void registersItsHardwareAndKeepsItsKeyPrivate() throws IOException {
        var stream = operator.stream("n1");
        assertThat(stream.registration.hardware().cores()).hasSize(4);
        assertThat(stream.registration.hardware().gpus())
                .extracting(Hardware.Gpu::model)
                .containsExactly("t4", "t4");
        assertThat(stream.bootId).isEqualTo(HostTree.BOOT);
        assertThat(PosixFilePermissions.toString(
                        Files.getPosixFilePermissions(node.dir.resolve("state/identity.json"))))
                .isEqualTo("rw-------");
    }

    @Test
    void runsAScriptWithItsJobsVariablesAndReportsItsExit() {
        Launch job = site.run("echo $SLURM_JOB_ID $SLURM_JOB_GPUS $SITE $KARVE_SOCKET; exit 3");
        assertThat(site.end(job).exit()).isEqualTo(new Exit(3, 0));
        assertThat(TestSite.awaitLine(Path.of(job.files().output())))
                .isEqualTo(job.attempt().job() + " 1 n1 " + node.socket());
    }

    @Test
    void aJobThatEndsWhileTheAgentIsDownIsReportedByTheNextOne() throws Exception {
        Launch job = site.run("echo $$; until [ -e go ]; do sleep 0.02; done; exit 7");
        ProcessHandle script = ProcessHandle.of(
                        Long.parseLong(TestSite.awaitLine(Path.of(job.files().output()))))
                .orElseThrow();
        Link old = operator.stream("n1").link;
        node.stop();
        old.awaitClose();
        Files.createFile(site.dir.resolve("go"));
        await().until(() -> !script.isAlive());
        node.start();
        assertThat(site.end(job).exit()).isEqualTo(new Exit(7, 0));
    }

    @Test
    void aKeeperThatDiesIsReplacedByOneInASessionOfItsOwn() throws Exception {
        ProcessHandle old = node.keeper();
        Link stream = operator.stream("n1").link;
        old.destroyForcibly();
        stream.awaitClose();
        assertThat(site.end(site.run("true")).exit()).isEqualTo(Exit.SUCCESS);
        Path process = Path.of("/proc/" + node.keeper().pid());
        assertThat(Files.readString(process.resolve("stat")).split(" ", -1)[5])
                .isEqualTo(Long.toString(node.keeper().pid()));
        assertThat(Files.readString(process.resolve("environ")))
                .contains("KARVE_STATE_DIR")
                .doesNotContain("KARVE_TOKEN_FILE");
    }

    @Test
    void anOldLeadersOrderIsIgnoredEvenAfterARestart() throws Exception {
        site.term += 5;
        site.end(site.run("true"));
        restartAgent();
        Launch stale = site.job(site.me, "n1");
        operator.stream("n1").order(site.term - 1, stale, Order.Want.HOLD, null);
        site.hold(site.job(site.me, "n1"));
        assertThat(operator.stream("n1").holdings).doesNotContainKey(stale.attempt());
    }

    @Test
    void anOperatorWithALowerTermIsToldWhyItIsIgnored() throws Exception {
        site.end(site.run("true"));
        operator.term = site.term - 1;
        try {
            restartAgent();
            var stream = operator.stream("n1");
            stream.link.send(OperatorEnd.configuration());
            assertThat(stream.health.take().problem())
                    .contains("ignores this one of term " + operator.term, "/term on the node");
        } finally {
            operator.term = Long.MAX_VALUE;
            restartAgent();
        }
    }

    @Test
    void aNewAgentSaysWhatEachJobCountsFor() throws Exception {
        Launch job = site.job(site.me, "n1");
        site.hold(job);
        restartAgent();
        assertThat(operator.stream("n1").stakes)
                .extracting(Stake::attempt, Stake::user, stake -> stake.size().nodes())
                .containsExactly(tuple(job.attempt(), job.owner().name(), 1));
    }

    @Test
    void aMissingMountIsAProblemUntilItIsNoLongerAskedFor() throws InterruptedException {
        var stream = operator.stream("n1");
        stream.link.send(OperatorEnd.configuration("/proc", site.dir.toString()));
        assertThat(stream.health.take().problem()).isEqualTo("not mounted: " + site.dir);
        stream.link.send(OperatorEnd.configuration("/proc"));
        assertThat(stream.health.take().problem()).isNull();
    }

    @Test
    void commandsAreToldWhileTheOperatorIsAwayAndServedWhenItIsBack() throws IOException {
        try (Link command = node.dial()) {
            operator.away = true;
            operator.hangUp();
            await().untilAsserted(() -> TestSite.assertRefused(
                    CallException.Kind.UNAVAILABLE,
                    "cannot reach the operator",
                    () -> command.call(new GatewayCall.WhoAmI())));
            operator.away = false;
            assertThat(TestNode.insist(command, new GatewayCall.WhoAmI()).user())
                    .isEqualTo(site.me);
        }
    }

    @Test
    void theTokenGoesOnlyToAnOperatorWithTheRightNameFromTheRightAuthority() throws Exception {
        var genuine = operator.identity;
        for (var impostor : List.of(operator.authority.server("other.svc"), new Authority().server(OperatorEnd.NAME))) {
            var last = operator.stream("n1");
            int before = operator.distrusted.get();
            operator.identity = impostor;
            last.link.close();
            await().until(() -> operator.distrusted.get() > before);
            operator.identity = genuine;
        }
        assertThat(operator.stream("n1").registration.token()).isEqualTo("n1");
    }

    @Test
    void aCertificateIsRenewedBeforeItExpires() throws Exception {
        operator.certificateLifetime = Duration.ofSeconds(3);
        operator.hangUp();
        Link shortLived = operator.stream("n1").link;
        operator.certificateLifetime = Duration.ofDays(1);
        Path identity = node.dir.resolve("state/identity.json");
        String before = Files.readString(identity);
        await().atMost(Duration.ofMillis(2500)).until(() -> !shortLived.isOpen());
        operator.stream("n1");
        assertThat(Files.readString(identity)).isNotEqualTo(before);
    }

    @Test
    void aCallerIsWhoTheKernelSays() throws Exception {
        assumeTrue(site.me.uid() == 0, "only root can call as another user");
        assertThat(OtherUser.call(65_534, node, new GatewayCall.WhoAmI()).user().uid())
                .isEqualTo(65_534);
        assertThatThrownBy(() -> OtherUser.call(3_000_000_123L, node, new GatewayCall.WhoAmI()))
                .hasMessageContaining("uid 3000000123 is not a user of this node");
    }

    @Test
    void aUserWithTooManyCommandsIsRefusedUntilSomeEnd() throws IOException {
        var idle = new ArrayList<SocketChannel>();
        try {
            while (idle.size() < CommandService.CONNECTIONS_PER_USER) {
                idle.add(SocketChannel.open(UnixDomainSocketAddress.of(node.socket())));
            }
            await().untilAsserted(() ->
                    assertThatThrownBy(AgentTest::whoAmI).hasMessageContaining("1024 commands running on this node"));
        } finally {
            for (SocketChannel connection : idle) {
                connection.close();
            }
        }
        await().ignoreExceptions().until(AgentTest::whoAmI, site.me::equals);
    }

    private static Owner whoAmI() throws IOException {
        try (Link command = node.dial()) {
            return command.call(new GatewayCall.WhoAmI()).user();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            KARVE_OPERATOR     | ''        | KARVE_OPERATOR is not set
            KARVE_PEER_ADDRESS | localhost | KARVE_PEER_ADDRESS: "localhost" is not an address
            KARVE_FOLD_CPUS    | yes       | set it to true or false
            """)
    void aBadSettingIsNamed(String variable, String value, String message) {
        var variables = new HashMap<>(node.variables);
        variables.put(variable, value);
        assertThatThrownBy(() -> Agent.start(variables)).hasMessageContaining(message);
    }

    @Test
    void aUsersUnfinishedMessagesAreHeldToAnAllowanceThatComesBack() throws Exception {
        var large = TestSteps.place(new JobId(999), "k".repeat(7 << 20), Map.of());
        var stalled = new ArrayList<SocketChannel>();
        try (Link command = node.dial()) {
            try {
                while (stalled.size() < 4) {
                    var head = ByteBuffer.allocate(15)
                            .put((byte) 'C')
                            .putLong(1)
                            .putShort((short) 0)
                            .putInt(7 << 20);
                    stalled.add(SocketChannel.open(UnixDomainSocketAddress.of(node.socket())));
                    stalled.getLast().write(head.flip());
                }
                await().untilAsserted(() ->
                        TestSite.assertRefused(CallException.Kind.UNAVAILABLE, "128 MB", () -> command.call(large)));
                assertThat(TestNode.insist(command, new GatewayCall.WhoAmI()).user())
                        .isEqualTo(site.me);
            } finally {
                for (SocketChannel connection : stalled) {
                    connection.close();
                }
            }
            for (int again = 0; again < 6; again++) {
                TestSite.assertRefused(CallException.Kind.NOT_FOUND, "job 999", () -> TestNode.insist(command, large));
            }
        }
    }

    @Test
    void aSmallMessageThatWouldDecodeToALotIsRefused() throws IOException {
        var parts = Collections.nCopies(
                1100, new StepCall.Part("n1", IndexSet.of(1 << 20), IndexSet.of(0), Memory.NONE, IndexSet.EMPTY));
        var layout = new StepCall.Layout(new StepId(new Attempt(new JobId(999), 1), 0), Map.of(), parts);
        var program = StepProgram.plain(List.of("true"), Environment.EMPTY, "/", false, ProcessLimits.DEFAULT);
        try (Link command = node.dial()) {
            TestSite.assertRefused(
                    CallException.Kind.UNAVAILABLE,
                    "128 MB",
                    () -> command.call(new StepCall.StartStep(
                            "n1", layout, program, TaskOptions.NONE, IndexSet.EMPTY, null, null, null, List.of())));
        }
    }

    @Test
    void inspectionNamesThePeersThatDoNotAnswer() throws IOException {
        String own = node.variables.get("KARVE_PEER_ADDRESS");
        // Bound and not listening, so that the port is nobody else's.
        try (var closed = SocketChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))) {
            var call = new HostCall.Inspect(
                    false,
                    Map.of("n1", own, "n2", "127.0.0.1:" + closed.socket().getLocalPort()));
            assertThat(operator.stream("n1").link.call(call).findings())
                    .singleElement()
                    .extracting(HostCall.Finding::problem)
                    .asString()
                    .contains("the agent of n2 cannot be reached", "refused");
        }
    }
}
