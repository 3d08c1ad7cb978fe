package io.karve.protocol.link;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.karve.core.job.Attempt;
import io.karve.core.job.Exit;
import io.karve.core.node.ToNode;
import io.karve.core.site.Billing;
import io.karve.core.site.Limits;
import io.karve.core.site.Measure;
import io.karve.core.site.PartitionConfig;
import io.karve.core.site.PartitionTerms;
import io.karve.core.site.Preemptible;
import io.karve.jobspec.value.Bytes;
import io.karve.jobspec.value.Environment;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.TimeLimit;
import io.karve.protocol.agent.ToAgent;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.Submission;
import io.karve.protocol.keeper.HostCall;
import io.karve.protocol.launch.Batch;
import io.karve.protocol.launch.ProcessLimits;
import io.karve.protocol.step.PeerCall;
import io.karve.protocol.step.StepCall;
import io.karve.protocol.step.StepId;
import io.karve.protocol.step.StepIo;
import io.karve.protocol.step.StepIo.Events;
import io.karve.protocol.step.StepIo.ReadStep;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LinkTest {
    private static final StepId STEP = new StepId(new Attempt(new JobId(7), 1), 0);
    private static final Events EVENTS = new Events(
            List.of(new StepIo.Printed(0, false, Bytes.of("hi")), new StepIo.Exited(0, new Exit(0, 15), false)), true);

    private final BlockingQueue<Object> received = new LinkedBlockingQueue<>();
    private Link client;
    private Link server;

    @BeforeEach
    void connect(@TempDir Path dir) throws IOException {
        var address = UnixDomainSocketAddress.of(dir.resolve("socket"));
        try (var listener =
                ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(address)) {
            client = Link.open(Link.Streams.of(SocketChannel.open(address)), Link.Limits.TRUSTED, Receiver.NONE);
            server = Link.open(Link.Streams.of(listener.accept()), new Link.Limits(1000, 4), new Server());
        }
    }

    @AfterEach
    void disconnect() {
        client.close();
        server.close();
    }

    private final class Server implements Receiver {
        @Override
        public Vocabulary vocabulary() {
            return new Vocabulary(StepCall.class, PeerCall.class, ToAgent.class);
        }

        @Override
        public Object answer(Link link, Call<?> call) {
            received.add(call);
            if (call instanceof StepIo.CloseStep) {
                throw new CallException(CallException.Kind.FORBIDDEN, "not yours");
            }
            return EVENTS;
        }

        @Override
        public void receive(Link link, Notice notice) {
            received.add(notice);
        }
    }

    @Test
    void callGetsItsTypedReplyAlsoWhenWrapped() {
        var read = new ReadStep("n1", STEP, 3);
        assertThat(client.call(read)).isEqualTo(EVENTS);
        assertThat(client.call(new PeerCall<>(1000, read))).isEqualTo(EVENTS);
        assertThat(received).containsExactly(read, new PeerCall<>(1000, read));
    }

    @Test
    void replyThatIsPassedOnUnreadArrivesWhole(@TempDir Path dir) throws IOException {
        var middle = new Receiver() {
            @Override
            public Vocabulary vocabulary() {
                return new Vocabulary(StepCall.class);
            }

            @Override
            public Object answer(Link link, Call<?> call) {
                return client.pass(call);
            }
        };
        var address = UnixDomainSocketAddress.of(dir.resolve("middle"));
        try (var listener =
                        ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(address);
                var far = Link.open(Link.Streams.of(SocketChannel.open(address)), Link.Limits.TRUSTED, Receiver.NONE);
                var _ = Link.open(Link.Streams.of(listener.accept()), Link.Limits.TRUSTED, middle)) {
            assertThat(far.call(new ReadStep("n1", STEP, 3))).isEqualTo(EVENTS);
            assertThatThrownBy(() -> far.call(new StepIo.CloseStep("n1", STEP))).hasMessage("not yours");
        }
    }

    @Test
    void refusalKeepsItsKindAndWords() {
        assertThatThrownBy(() -> client.call(new StepIo.CloseStep("n1", STEP)))
                .hasMessage("not yours")
                .extracting("problem.kind")
                .isEqualTo(CallException.Kind.FORBIDDEN);
    }

    @Test
    void callOutsideTheVocabularyIsNeverDecoded() {
        assertThatThrownBy(() -> client.call(new HostCall.FindUser("root")))
                .hasMessageContaining("FindUser is not known");
        assertThat(received).isEmpty();
    }

    @Test
    void callWithAMissingFieldIsRefused() {
        assertThatThrownBy(() -> client.call(new ReadStep(null, STEP, 0)))
                .hasMessageContaining("node")
                .extracting("problem.kind")
                .isEqualTo(CallException.Kind.INVALID);
    }

    @Test
    void noticesArriveInOrder() throws InterruptedException {
        var sent = IntStream.range(0, 500)
                .mapToObj(term -> new ToAgent.Instruct(new ToNode.Forget(term, STEP.attempt()), List.of()))
                .toList();
        sent.forEach(client::send);
        for (var notice : sent) {
            assertThat(received.poll(10, TimeUnit.SECONDS)).isEqualTo(notice);
        }
    }

    @Test
    void messageOverTheLimitClosesTheLink() {
        assertThatThrownBy(() -> client.call(new StepIo.WriteStep("n1", STEP, 0, new Bytes(new byte[2000]), true)))
                .extracting("problem.kind")
                .isEqualTo(CallException.Kind.UNAVAILABLE);
        assertThat(received).isEmpty();
    }

    @Test
    void jsonKeepsBytesThatAreNotTextAndAbsentFields() throws IOException {
        var environment = Environment.fromBytes(new byte[] {'A', '=', (byte) 0xff, '\n', 0});
        var submit = new GatewayCall.Submit(
                "k",
                new Submission(
                        Map.of("nodes", "2"),
                        new Batch(Bytes.of("x"), List.of(), environment, true, ProcessLimits.DEFAULT),
                        "h",
                        null));
        assertThat(Codec.json().decode(Codec.json().encode(submit), GatewayCall.Submit.class))
                .isEqualTo(submit);
        var partition = new PartitionConfig(
                "p",
                true,
                PartitionConfig.State.UP,
                List.of(),
                null,
                TimeLimit.UNLIMITED,
                null,
                1,
                null,
                4,
                null,
                0,
                false,
                Billing.BY_CPU,
                new PartitionTerms(
                        Set.of("physics"),
                        Set.of(),
                        Set.of(),
                        new Limits(Map.of(Measure.CORES, 8L), Map.of(), Map.of(), Map.of())),
                Preemptible.DEFAULT);
        assertThat(Codec.json().decode(Codec.json().encode(partition), PartitionConfig.class))
                .isEqualTo(partition);
    }
}
