package io.karve.operator;

import io.karve.operator.election.Forwarder;
import io.karve.operator.election.Replica;
import java.io.Closeable;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The two ports of a replica that does not lead. */
final class Standby implements Closeable {
    private final Forwarder gateway;
    private final Forwarder agents;
    private @Nullable Replica leader;

    Standby(Options options) throws IOException {
        gateway = new Forwarder(options.gateway());
        agents = new Forwarder(options.agents());
    }

    void passTo(@Nullable Replica newLeader) throws IOException {
        if (Objects.equals(leader, newLeader)) {
            return;
        }
        leader = newLeader;
        gateway.passTo(newLeader == null ? null : newLeader.gateway());
        agents.passTo(newLeader == null ? null : newLeader.agents());
        System.getLogger(Standby.class.getName())
                .log(
                        Level.INFO,
                        newLeader == null
                                ? "holding connections until a replica leads"
                                : "passing connections to " + newLeader.name());
    }

    void stopListening() throws IOException {
        gateway.stopListening();
        agents.stopListening();
    }

    @Override
    public void close() throws IOException {
        gateway.close();
        agents.close();
    }
}
