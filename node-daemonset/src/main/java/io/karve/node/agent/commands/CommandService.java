package io.karve.node.agent.commands;

import io.karve.node.agent.keeping.KeeperLink;
import io.karve.node.agent.network.Listener;
import io.karve.node.agent.steps.StepClient;
import io.karve.node.agent.steps.StepRouter;
import io.karve.node.agent.uplink.Uplink;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.link.Allowance;
import io.karve.protocol.link.Call;
import io.karve.protocol.link.CallException;
import io.karve.protocol.link.Link;
import io.karve.protocol.link.Receiver;
import io.karve.protocol.link.Vocabulary;
import io.karve.protocol.step.StepCall;
import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Answers the commands of local users, within bounds that keep one user from crowding out the rest. */
public final class CommandService implements Listener.Service {
    /** Enough for an srun and a waiting sbatch on each core of a large node. */
    public static final int CONNECTIONS_PER_USER = 1024;

    /** This many more connections are told why they are refused. Any beyond are just closed. */
    private static final int EXPLAINED_REFUSALS = 32;

    /** Its buffers and its threads' stacks. */
    private static final int BYTES_PER_CONNECTION = 48 << 10;

    private static final Vocabulary VOCABULARY = new Vocabulary(GatewayCall.class, StepCall.class);

    private final Callers callers;
    private final Uplink uplink;
    private final StepRouter steps;
    private final Map<Long, UserLoad> loads = new ConcurrentHashMap<>();
    private final Allowance memory = new Allowance(
            Runtime.getRuntime().maxMemory() * 2 / 3, null, "this node's agent has no memory to spare; try again");

    public CommandService(KeeperLink keeper, Uplink uplink, StepRouter steps) {
        this.callers = new Callers(keeper);
        this.uplink = uplink;
        this.steps = steps;
    }

    @Override
    public void serve(SocketChannel connection) throws IOException, InterruptedException {
        serve(connection, Callers.uid(connection));
    }

    void serve(SocketChannel connection, long uid) throws IOException, InterruptedException {
        UserLoad load = loads.computeIfAbsent(uid, _ -> UserLoad.within(memory));
        int count = load.connections().incrementAndGet();
        try (var buffers = memory.open()) {
            if (count > CONNECTIONS_PER_USER + EXPLAINED_REFUSALS) {
                return;
            }
            buffers.add(BYTES_PER_CONNECTION);
            var session = new Session(uid, load, count <= CONNECTIONS_PER_USER);
            try (var link = Link.open(Link.Streams.of(connection), Link.Limits.UNTRUSTED, session)) {
                link.awaitClose();
                // Not reached when the agent is the one to leave, since srun will then resume with the next agent.
                session.client.abandon();
                session.allocation.abandon();
            }
        } catch (CallException e) {
            throw new IOException(e.getMessage(), e);
        } finally {
            load.connections().decrementAndGet();
        }
    }

    private final class Session implements Receiver {
        private final long uid;
        private final UserLoad load;
        private final boolean admitted;
        private final StepClient client;
        private final HeldAllocation allocation;

        Session(long uid, UserLoad load, boolean admitted) {
            this.uid = uid;
            this.load = load;
            this.admitted = admitted;
            allocation = new HeldAllocation(call -> uplink.relay(callers.user(uid), call));
            client = new StepClient(uid, steps, load.memory());
        }

        @Override
        public Vocabulary vocabulary() {
            return VOCABULARY;
        }

        @Override
        public Allowance memory() {
            return load.memory();
        }

        @Override
        public Object answer(Link link, Call<?> call) throws InterruptedException {
            if (!admitted) {
                throw new CallException(
                        CallException.Kind.FORBIDDEN,
                        "you have " + CONNECTIONS_PER_USER
                                + " commands running on this node, which is the limit; wait for some to end");
            }
            try (var _ = load.calls().open().add(1)) {
                return call instanceof StepCall<?> step ? client.call(step) : relay((GatewayCall<?>) call);
            }
        }

        private Object relay(GatewayCall<?> call) throws InterruptedException {
            if (!GatewayCall.lists(call)) {
                return allocation.relay(call);
            }
            load.listings().acquire();
            try {
                return uplink.pass(callers.user(uid), call);
            } finally {
                load.listings().release();
            }
        }
    }
}
