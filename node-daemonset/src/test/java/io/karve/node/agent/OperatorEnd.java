package io.karve.node.agent;

import static org.awaitility.Awaitility.await;

import io.karve.core.job.Attempt;
import io.karve.core.node.FromNode;
import io.karve.core.node.Holding;
import io.karve.core.node.Order;
import io.karve.core.node.Stake;
import io.karve.core.node.ToNode;
import io.karve.jobspec.value.JobId;
import io.karve.node.agent.network.Endpoint;
import io.karve.node.agent.network.Listener;
import io.karve.protocol.agent.Checks;
import io.karve.protocol.agent.ToAgent;
import io.karve.protocol.agent.ToOperator;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.launch.Batch;
import io.karve.protocol.launch.Launch;
import io.karve.protocol.link.Call;
import io.karve.protocol.link.CallException;
import io.karve.protocol.link.Link;
import io.karve.protocol.link.Notice;
import io.karve.protocol.link.Receiver;
import io.karve.protocol.link.Vocabulary;
import io.karve.protocol.samples.NodeSample;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ssl.SSLContext;

/** The operator's end of the agents' streams, with the deciding left to a test. A token is its node's name. */
final class OperatorEnd implements AutoCloseable {
    static final String NAME = "karve-gateway.test.svc";

    final Authority authority = new Authority();
    volatile SSLContext identity = authority.server(NAME);
    volatile Duration certificateLifetime = Duration.ofDays(1);
    volatile boolean away;
    volatile long term = Long.MAX_VALUE;

    /** Connections that ended with no registration tried. */
    final AtomicInteger distrusted = new AtomicInteger();

    private final Listener listener = Listener.on(new Endpoint("127.0.0.1", 0));
    private final Map<String, NodeStream> streams = new ConcurrentHashMap<>();

    OperatorEnd() throws IOException, GeneralSecurityException {
        listener.start(connection -> {
            if (away) {
                return;
            }
            var stream = new NodeStream();
            var socket = identity.getSocketFactory().createSocket(connection.socket(), null, true);
            try (var link = Link.open(Link.Streams.of(socket), Link.Limits.TRUSTED, stream)) {
                link.awaitClose();
            }
            if (stream.registration == null) {
                distrusted.incrementAndGet();
            }
        });
    }

    String address() {
        return "127.0.0.1:" + listener.port();
    }

    /** The node's open stream, once it has reported its holdings. */
    NodeStream stream(String node) {
        return await().pollInterval(Duration.ofMillis(5))
                .atMost(TestSite.PATIENCE)
                .until(() -> streams.get(node), stream -> stream != null && stream.link.isOpen());
    }

    void hangUp() {
        streams.values().forEach(stream -> stream.link.close());
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }

    final class NodeStream implements Receiver {
        final Map<Attempt, Holding> holdings = new ConcurrentHashMap<>();
        final BlockingQueue<NodeSample> samples = new LinkedBlockingQueue<>();
        final BlockingQueue<ToOperator.Health> health = new LinkedBlockingQueue<>();
        final Set<JobId> starting = ConcurrentHashMap.newKeySet();
        volatile Link link;
        volatile ToOperator.Register registration;
        volatile String bootId;
        volatile List<Stake> stakes;

        @Override
        public Vocabulary vocabulary() {
            return new Vocabulary(ToOperator.class);
        }

        /** Answers every relayed call as WhoAmI. */
        @Override
        public Object answer(Link from, Call<?> call) throws IOException {
            if (call instanceof ToOperator.Relay<?> relay) {
                return new GatewayCall.Identity(relay.caller(), false);
            }
            if (call instanceof ToOperator.FindJob find) {
                if (starting.contains(find.job())) {
                    throw new CallException(CallException.Kind.UNAVAILABLE, "the job is on its way");
                }
                throw new CallException(
                        CallException.Kind.NOT_FOUND, "job " + find.job() + " is not running on this node");
            }
            link = from;
            registration = (ToOperator.Register) call;
            return new ToOperator.Registered(
                    registration.token(),
                    authority.certify(registration.token(), registration.publicKey(), certificateLifetime),
                    term);
        }

        @Override
        public void receive(Link from, Notice notice) {
            switch (notice) {
                case ToOperator.Report(FromNode.AllHoldings all) -> {
                    bootId = all.bootId();
                    stakes = all.stakes();
                    all.holdings().forEach(holding -> holdings.put(holding.attempt(), holding));
                    streams.put(registration.token(), this);
                }
                case ToOperator.Report(FromNode.OneHolding(Holding holding)) ->
                    holdings.put(holding.attempt(), holding);
                case ToOperator.Sampled sampled -> samples.add(sampled.sample());
                default -> health.add((ToOperator.Health) notice);
            }
        }

        void order(long term, Launch launch, Order.Want want, Batch batch) {
            var order = new Order(
                    launch.attempt(),
                    launch.allocation().on(registration.token()).orElseThrow(),
                    want);
            link.send(new ToAgent.Instruct(
                    new ToNode.OneOrder(term, order), List.of(new ToAgent.Payload(launch, batch))));
        }

        Holding reach(Attempt attempt, Holding.Stage stage) {
            return await().pollInterval(Duration.ofMillis(5))
                    .until(
                            () -> holdings.get(attempt),
                            holding -> holding != null && holding.stage().compareTo(stage) >= 0);
        }
    }

    static ToAgent.Configure configuration(String... mounts) {
        var checks = new Checks(List.of(mounts), null, Duration.ofMinutes(1), null);
        return new ToAgent.Configure(checks, List.of(), List.of(), false);
    }
}
