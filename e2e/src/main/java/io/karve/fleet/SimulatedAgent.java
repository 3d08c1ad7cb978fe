package io.karve.fleet;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.karve.core.hardware.Hardware;
import io.karve.core.hardware.Share;
import io.karve.core.job.Attempt;
import io.karve.core.job.Owner;
import io.karve.core.node.End;
import io.karve.core.node.FromNode;
import io.karve.core.node.Holding;
import io.karve.core.node.NodeEffect;
import io.karve.core.node.NodeEvent;
import io.karve.core.node.NodeMachine;
import io.karve.jobspec.value.Bytes;
import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.Memory;
import io.karve.protocol.agent.ToAgent;
import io.karve.protocol.agent.ToOperator;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.keeper.HostCall;
import io.karve.protocol.link.Call;
import io.karve.protocol.link.CallException;
import io.karve.protocol.link.Link;
import io.karve.protocol.link.Notice;
import io.karve.protocol.link.Receiver;
import io.karve.protocol.link.Vocabulary;
import java.io.IOException;
import java.net.InetAddress;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import javax.net.SocketFactory;
import org.jspecify.annotations.Nullable;

/** A node that speaks the real protocol and obeys by the real machine. Its jobs have no processes, and run until stopped. */
final class SimulatedAgent implements Receiver, AutoCloseable {
    static final int CORES = 64;

    static final Hardware HARDWARE = new Hardware(
            IntStream.range(0, CORES)
                    .mapToObj(core -> new Hardware.Core(core * 2 / CORES, core * 2 / CORES, IndexSet.of(core)))
                    .toList(),
            new Memory(4000L * CORES),
            List.of());
    private static final Vocabulary VOCABULARY = new Vocabulary(ToAgent.class, HostCall.class);

    /** A real agent's pause between calls has grown to this by the time an operator has restarted. */
    private static final long REDIAL_MILLIS = 2000;

    /** What all the agents of a fleet share. The listener gets each job whose script would start. */
    record Wiring(SocketFactory tls, int port, Bytes publicKey, Consumer<JobId> started) {}

    private final Wiring wiring;
    private final ToOperator.Register register;
    private final NodeMachine machine;
    private final Map<Attempt, Holding> holdings = new HashMap<>();
    private final Deque<NodeEvent> events = new ArrayDeque<>();
    private final SimulatedUse use;
    private final Thread dialler;
    private volatile @Nullable Link configured;

    SimulatedAgent(String name, String token, Hardware hardware, Wiring wiring) {
        this.wiring = wiring;
        use = new SimulatedUse(hardware);
        register = new ToOperator.Register(token, name + ".invalid:6818", wiring.publicKey(), hardware, true);
        machine = new NodeMachine(UUID.nameUUIDFromBytes(name.getBytes(UTF_8)).toString(), hardware.memory(), 0);
        var _ = machine.on(new NodeEvent.KeeperInventory(List.of()), Instant.now());
        dialler = Thread.ofVirtual().name(name).unstarted(this::redial);
    }

    void start() {
        dialler.start();
    }

    boolean isInService() {
        Link link = configured;
        return link != null && link.isOpen();
    }

    <R> R relay(Owner caller, GatewayCall<R> call) {
        return Objects.requireNonNull(configured).call(new ToOperator.Relay<>(caller, call));
    }

    private void redial() {
        try {
            while (true) {
                Thread.sleep(ThreadLocalRandom.current().nextLong(REDIAL_MILLIS / 2, REDIAL_MILLIS));
                try (var socket = wiring.tls().createSocket(InetAddress.getLoopbackAddress(), wiring.port());
                        var link = Link.open(Link.Streams.of(socket), Link.Limits.TRUSTED, this)) {
                    link.call(register);
                    apply(link, new NodeEvent.OperatorConnected());
                    Thread sampler = Thread.ofVirtual().start(() -> sampleFor(link));
                    try {
                        link.awaitClose();
                    } finally {
                        sampler.interrupt();
                    }
                } catch (IOException | CallException _) {
                    // The operator is away or busy.
                }
            }
        } catch (InterruptedException _) {
            // The fleet is closed.
        }
    }

    private void sampleFor(Link link) {
        try {
            Thread.sleep(ThreadLocalRandom.current().nextLong(SimulatedUse.PERIOD.toMillis()));
            while (true) {
                synchronized (this) {
                    link.send(new ToOperator.Sampled(use.sample()));
                }
                Thread.sleep(SimulatedUse.PERIOD);
            }
        } catch (InterruptedException _) {
            // The stream has ended.
        }
    }

    private synchronized void learnName(ToAgent.Payload payload) {
        use.name(payload.head().attempt(), payload.head().name());
    }

    @Override
    public Vocabulary vocabulary() {
        return VOCABULARY;
    }

    @Override
    public void receive(Link link, Notice notice) {
        switch ((ToAgent) notice) {
            case ToAgent.Foretell news -> learnName(news.payload());
            case ToAgent.Configure _ -> {
                link.send(ToOperator.Health.GOOD);
                configured = link;
            }
            case ToAgent.Instruct instruct -> {
                instruct.payloads().forEach(this::learnName);
                apply(link, new NodeEvent.OperatorSaid(instruct.message()));
            }
        }
    }

    /** Its jobs write nothing. */
    @Override
    public Object answer(Link link, Call<?> call) throws IOException, InterruptedException {
        return switch (call) {
            case HostCall.ConfirmStart _ -> new Call.Done();
            case HostCall.ReadFile _ -> new HostCall.Content(Bytes.of(""));
            default -> Receiver.super.answer(link, call);
        };
    }

    private synchronized void apply(Link link, NodeEvent first) {
        for (NodeEvent event = first; event != null; event = events.poll()) {
            for (NodeEffect effect : machine.on(event, Instant.now())) {
                switch (effect) {
                    case NodeEffect.Report(FromNode message) -> link.send(new ToOperator.Report(message));
                    case NodeEffect.Hold(Attempt attempt, Share share) -> {
                        use.begin(attempt, share);
                        progress(new Holding(attempt, share, Holding.Stage.HELD, null));
                    }
                    case NodeEffect.Run(Attempt attempt) -> {
                        progress(new Holding(attempt, shareOf(attempt), Holding.Stage.RUNNING, null));
                        wiring.started().accept(attempt.job());
                    }
                    case NodeEffect.Stop(Attempt attempt) -> {
                        var end =
                                new End(End.Cause.STOPPED, null, "", null, Instant.now(), List.of(), use.end(attempt));
                        progress(new Holding(attempt, shareOf(attempt), Holding.Stage.ENDED, end));
                    }
                    case NodeEffect.Drop(Attempt attempt) -> holdings.remove(attempt);
                    case NodeEffect.PersistTerm _, NodeEffect.Retime _ -> {}
                }
            }
        }
    }

    private Share shareOf(Attempt attempt) {
        return Objects.requireNonNull(holdings.get(attempt)).share();
    }

    private void progress(Holding holding) {
        holdings.put(holding.attempt(), holding);
        events.add(new NodeEvent.KeeperProgress(holding));
    }

    @Override
    public void close() {
        dialler.interrupt();
    }
}
