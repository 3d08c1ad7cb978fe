package io.karve.node.agent.commands;

import io.karve.node.agent.keeping.KeeperLink;
import io.karve.node.agent.network.Listener;
import io.karve.node.agent.steps.StepClient;
import io.karve.node.agent.steps.StepRouter;
import io.karve.node.agent.uplink.Uplink;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.link.Call;
import io.karve.protocol.link.CallException;
import io.karve.protocol.link.Link;
import io.karve.protocol.link.Receiver;
import io.karve.protocol.link.Vocabulary;
import io.karve.protocol.step.StepCall;
import java.io.IOException;
import java.nio.channels.SocketChannel;

/** Answers the commands of local users, within bounds that keep one user from crowding out the rest. */
public final class CommandService implements Listener.Service {
    /** Enough for an srun and a waiting sbatch on each core of a large node. */
    public static final int CONNECTIONS_PER_USER = 1024;

    /** This many more connections are told why they are refused. Any beyond are just closed. */
    private static final int EXPLAINED_REFUSALS = 32;

    /** Calls that wait take room on the links to keeper and operator, which everyone shares. */
    private static final int CALLS_PER_USER = 8192;

    private static final Vocabulary VOCABULARY = new Vocabulary(GatewayCall.class, StepCall.class);

    private final Callers callers;
    private final Uplink uplink;
    private final StepRouter steps;
    private final Tally connections = new Tally();
    private final Tally calls = new Tally();

    public CommandService(KeeperLink keeper, Uplink uplink, StepRouter steps) {
        this.callers = new Callers(keeper);
        this.uplink = uplink;
        this.steps = steps;
    }

    @Override
    public void serve(SocketChannel connection) throws IOException, InterruptedException {
        long uid = Callers.uid(connection);
        int count = connections.add(uid);
        try {
            if (count > CONNECTIONS_PER_USER + EXPLAINED_REFUSALS) {
                return;
            }
            var session = new Session(uid, count <= CONNECTIONS_PER_USER);
            try (var link = Link.open(Link.Streams.of(connection), Link.Limits.UNTRUSTED, session)) {
                link.awaitClose();
                // Not reached when the agent is the one to leave, since srun will then resume with the next agent.
                session.client.abandon();
            }
        } finally {
            connections.remove(uid);
        }
    }

    private final class Session implements Receiver {
        private final long uid;
        private final boolean admitted;
        private final StepClient client;

        Session(long uid, boolean admitted) {
            this.uid = uid;
            this.admitted = admitted;
            client = new StepClient(uid, steps);
        }

        @Override
        public Vocabulary vocabulary() {
            return VOCABULARY;
        }

        @Override
        public Object answer(Link link, Call<?> call) {
            if (!admitted) {
                throw new CallException(
                        CallException.Kind.FORBIDDEN,
                        "you have " + CONNECTIONS_PER_USER
                                + " commands running on this node, which is the limit; wait for some to end");
            }
            try {
                if (calls.add(uid) > CALLS_PER_USER) {
                    throw new CallException(
                            CallException.Kind.UNAVAILABLE,
                            "your commands on this node await " + CALLS_PER_USER + " answers, which is the limit");
                }
                return call instanceof StepCall<?> step
                        ? client.call(step)
                        : uplink.relay(callers.user(uid), (GatewayCall<?>) call);
            } finally {
                calls.remove(uid);
            }
        }
    }
}
