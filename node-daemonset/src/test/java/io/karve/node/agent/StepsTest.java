package io.karve.node.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.karve.core.job.Owner;
import io.karve.core.node.Holding;
import io.karve.core.node.Order;
import io.karve.jobspec.value.Bytes;
import io.karve.jobspec.value.Environment;
import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.Memory;
import io.karve.node.agent.identity.Credentials;
import io.karve.node.agent.identity.Tls;
import io.karve.node.agent.network.Endpoint;
import io.karve.node.keeper.TestSteps;
import io.karve.protocol.launch.Launch;
import io.karve.protocol.launch.ProcessLimits;
import io.karve.protocol.link.CallException;
import io.karve.protocol.link.CallException.Kind;
import io.karve.protocol.link.Link;
import io.karve.protocol.link.Receiver;
import io.karve.protocol.step.PeerCall;
import io.karve.protocol.step.StepCall;
import io.karve.protocol.step.StepCall.Layout;
import io.karve.protocol.step.StepId;
import io.karve.protocol.step.StepIo;
import io.karve.protocol.step.StepProgram;
import io.karve.protocol.step.StepTurn;
import io.karve.protocol.step.TaskOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class StepsTest {
    private static TestSite site;
    private static TestNode n1;
    private static TestNode n2;

    @BeforeAll
    static void start(@TempDir Path dir) throws Exception {
        site = new TestSite(dir, "n1", "n2");
        n1 = site.nodes.get(0);
        n2 = site.nodes.get(1);
    }

    @AfterEach
    void clear() {
        site.clear();
    }

    @AfterAll
    static void stop() throws IOException {
        site.close();
    }

    private static StepTurn.PlaceStep place(Launch job, Map<String, String> options) {
        return TestSteps.place(job.attempt().job(), UUID.randomUUID().toString(), options);
    }

    private static StepCall.StartStep start(String node, Layout layout, String script, String output) {
        var program = StepProgram.plain(
                List.of("sh", "-c", script),
                Environment.of(Map.of("PATH", System.getenv("PATH"))),
                site.dir.toString(),
                false,
                ProcessLimits.DEFAULT);
        return new StepCall.StartStep(
                node, layout, program, TaskOptions.NONE, IndexSet.of(0, 1), null, output, null, List.of());
    }

    private static Layout launch(Link srun, Launch job, Map<String, String> options, String script) {
        Layout layout = TestNode.insist(srun, place(job, options)).layout();
        layout.parts().forEach(part -> TestNode.insist(srun, start(part.node(), layout, script, null)));
        return layout;
    }

    /** What a node's tasks print, and a line for each exit. */
    private static List<String> readToEnd(Link srun, String node, StepId step) {
        var text = new StringBuilder();
        long seen = 0;
        StepIo.Events batch;
        do {
            batch = TestNode.insist(srun, new StepIo.ReadStep(node, step, seen));
            seen += batch.events().size();
            batch.events()
                    .forEach(event -> text.append(
                            switch (event) {
                                case StepIo.Printed printed -> printed.bytes().text();
                                case StepIo.Mpi mpi -> mpi + "\n";
                                case StepIo.Exited exited -> "exit " + exited.exit() + "\n";
                            }));
        } while (!batch.last());
        return text.toString().lines().toList();
    }

    /** One task on each node, which lasts until it is killed. */
    private static Layout launchSleepers(Link srun, Launch job) {
        return launch(
                srun, job, Map.of("tasksPerNode", "1"), "echo $$ > pid.$SLURM_JOB_ID.$SLURMD_NODENAME; exec sleep 600");
    }

    private static ProcessHandle sleeper(Launch job, String node) {
        return ProcessHandle.of(Long.parseLong(TestSite.awaitLine(
                        site.dir.resolve("pid." + job.attempt().job() + "." + node))))
                .orElseThrow();
    }

    @Test
    void eachTaskRunsOnItsNodeWithThatNodesVariables() throws IOException {
        Launch job = site.hold(site.job(site.me, "n1", "n2"));
        try (Link srun = n1.dial()) {
            StepId step = launch(
                            srun,
                            job,
                            Map.of("tasks", "3"),
                            "echo $SLURM_PROCID $SLURM_LOCALID $SLURM_NODEID $SLURMD_NODENAME $SITE $KARVE_SOCKET; exit $SLURM_PROCID")
                    .step();
            assertThat(readToEnd(srun, "n1", step))
                    .containsExactlyInAnyOrder(
                            "0 0 0 n1 n1 " + n1.socket(), "1 1 0 n1 n1 " + n1.socket(), "exit 0:0", "exit 1:0");
            assertThat(readToEnd(srun, "n2", step)).containsExactly("2 0 1 n2 n2 " + n2.socket(), "exit 2:0");
        }
    }

    @Test
    void stepsAreNumberedByTheFirstNodeWhereverSrunRuns() throws IOException {
        Launch job = site.hold(site.job(site.me, "n1", "n2"));
        try (Link first = n1.dial();
                Link second = n2.dial()) {
            var repeated = place(job, Map.of());
            assertThat(TestNode.insist(first, repeated).layout().step().number())
                    .isZero();
            assertThat(TestNode.insist(second, place(job, Map.of()))
                            .layout()
                            .step()
                            .number())
                    .isOne();
            assertThat(second.call(repeated).layout().step().number()).isZero();
            TestSite.assertRefused(
                    Kind.INVALID, "9 tasks of 1 CPU", () -> second.call(place(job, Map.of("tasks", "9"))));
        }
    }

    @Test
    void inputCrossesNodesAndEachTaskCanHaveAFileOfItsOwn() throws IOException {
        Launch job = site.hold(site.job(site.me, "n1", "n2"));
        try (Link srun = n1.dial()) {
            Layout layout = srun.call(place(job, Map.of("tasks", "2"))).layout();
            TestNode.insist(srun, start("n2", layout, "cat", "%N-%t.%s"));
            srun.call(new StepIo.WriteStep("n2", layout.step(), 0, Bytes.of("hello\n"), true));
            assertThat(readToEnd(srun, "n2", layout.step())).containsExactly("exit 0:0");
            assertThat(site.dir.resolve("n2-1.0")).hasContent("hello");
        }
    }

    @Test
    void theStepsOfAnSrunThatGoesAreKilledOnEveryNodeEvenOneThatIsAway() throws IOException {
        Launch job = site.hold(site.job(site.me, "n1", "n2"));
        Link srun = n1.dial();
        launchSleepers(srun, job);
        ProcessHandle near = sleeper(job, "n1");
        ProcessHandle far = sleeper(job, "n2");
        n2.stop();
        srun.close();
        await().until(() -> !near.isAlive());
        assertThat(far.isAlive()).isTrue();
        n2.start();
        await().until(() -> !far.isAlive());
    }

    @Test
    void aStepOutlivesBothAgentsWhileTheOperatorIsDownAndEndsWithItsResumedSrun() throws Exception {
        Launch job = site.hold(site.job(site.me, "n1", "n2"));
        Link lost = n1.dial();
        StepId step = launchSleepers(lost, job).step();
        ProcessHandle near = sleeper(job, "n1");
        sleeper(job, "n2");
        site.operator.away = true;
        n1.stop();
        n2.stop();
        lost.awaitClose();
        n1.start();
        try (Link srun = n1.dial()) {
            TestNode.insist(srun, new StepIo.SignalStep("n1", step, 18));
            TestSite.assertRefused(
                    Kind.UNAVAILABLE,
                    "cannot reach the agent of n2",
                    () -> srun.call(new StepIo.ReadStep("n2", step, 0)));
            n2.start();
            TestNode.insist(srun, new StepIo.SignalStep("n2", step, 10));
            assertThat(readToEnd(srun, "n2", step)).containsExactly("exit 0:10");
            assertThat(near.isAlive()).isTrue();
        }
        await().until(() -> !near.isAlive());
    }

    @Test
    void onlyTheOwnerMayUseAJobsSteps() throws IOException {
        Launch job = site.hold(site.job(new Owner("nobody", 65_534, 65_534, "nogroup"), "n1", "n2"));
        var step = new StepId(job.attempt(), 0);
        var layout = new Layout(
                step,
                Map.of(),
                List.of(new StepCall.Part("n1", IndexSet.of(0), IndexSet.of(0), Memory.NONE, IndexSet.EMPTY)));
        try (Link srun = n1.dial()) {
            for (StepCall<?> call : List.of(
                    place(job, Map.of()),
                    start("n1", layout, "true", null),
                    new StepIo.ReadStep("n2", step, 0),
                    new StepIo.CloseStep("n1", step))) {
                TestSite.assertRefused(Kind.FORBIDDEN, "belongs to nobody", () -> srun.call(call));
            }
        }
    }

    @Test
    void aStepStaysWithinItsJob() throws IOException {
        Launch job = site.hold(site.job(site.me, "n1"));
        var wide = new Layout(
                new StepId(job.attempt(), 0),
                Map.of(),
                List.of(new StepCall.Part(
                        "n1", IndexSet.parse("0-99"), IndexSet.parse("0-99"), Memory.NONE, IndexSet.EMPTY)));
        try (Link srun = n1.dial();
                Link outsider = n2.dial()) {
            TestSite.assertRefused(Kind.INVALID, "fits the 2 CPUs", () -> srun.call(start("n1", wide, "true", null)));
            TestSite.assertRefused(
                    Kind.INVALID, "n2 is not a node of job", () -> srun.call(start("n2", wide, "true", null)));
            TestSite.assertRefused(
                    Kind.NOT_FOUND, "is not running on this node", () -> outsider.call(place(job, Map.of())));
        }
    }

    @Test
    void aStepWaitsForANodeThatItsJobHasNotReached() throws IOException {
        Launch job = site.job(site.me, "n1", "n2");
        site.operator.stream("n1").starting.add(job.attempt().job());
        site.operator.stream("n2").order(site.term, job, Order.Want.HOLD, null);
        site.operator.stream("n2").reach(job.attempt(), Holding.Stage.HELD);
        try (Link srun = n2.dial()) {
            TestSite.assertRefused(Kind.UNAVAILABLE, "on its way", () -> srun.call(place(job, Map.of())));
            site.hold(job);
            assertThat(srun.call(place(job, Map.of())).layout().parts()).hasSize(2);
        }
    }

    @Test
    void aPeerIsHeardOnlyForItsOwnJobsAndTheirOwners() throws IOException {
        var tls = new Tls(n2.dir.resolve("ca.crt"), new Credentials(n2.dir.resolve("state")));
        Endpoint address = Endpoint.parse(n1.variables.get("KARVE_PEER_ADDRESS"));
        assertThatThrownBy(() -> tls.dialNode(address, "n3")).hasMessageContaining("is n1, not n3");
        try (Link peer = Link.open(Link.Streams.of(tls.dialNode(address, "n1")), Link.Limits.TRUSTED, Receiver.NONE)) {
            Launch alone = site.hold(site.job(site.me, "n1"));
            TestSite.assertRefused(
                    Kind.FORBIDDEN,
                    "n2 is not a node of job",
                    () -> peer.call(new PeerCall<>(site.me.uid(), place(alone, Map.of()))));
            site.clear();
            Launch shared = site.hold(site.job(site.me, "n1", "n2"));
            TestSite.assertRefused(
                    Kind.FORBIDDEN,
                    "only its owner",
                    () -> peer.call(new PeerCall<>(site.me.uid() + 1, place(shared, Map.of()))));
            assertThat(peer.call(new PeerCall<>(site.me.uid(), place(shared, Map.of())))
                            .layout()
                            .parts())
                    .hasSize(2);
        }
    }

    @Test
    void aCallerWithoutTheAuthoritysCertificateIsNotHeard(@TempDir Path state) throws IOException {
        Launch job = site.hold(site.job(site.me, "n1", "n2"));
        var credentials = new Credentials(state);
        var tls = new Tls(n2.dir.resolve("ca.crt"), credentials);
        Endpoint address = Endpoint.parse(n1.variables.get("KARVE_PEER_ADDRESS"));
        Callable<StepTurn.Placement> ask = () -> {
            try (Link peer =
                    Link.open(Link.Streams.of(tls.dialNode(address, "n1")), Link.Limits.TRUSTED, Receiver.NONE)) {
                return peer.call(new PeerCall<>(site.me.uid(), place(job, Map.of())));
            }
        };
        assertThatThrownBy(ask::call).as("with no certificate").isInstanceOfAny(IOException.class, CallException.class);
        credentials.accept(new Authority().certify("n2", credentials.publicKey(), Duration.ofDays(1)));
        assertThatThrownBy(ask::call)
                .as("with another authority's")
                .isInstanceOfAny(IOException.class, CallException.class);
    }
}
