package io.karve.operator;

import io.karve.operator.election.Forwarder;
import io.karve.operator.election.Replica;
import java.io.Closeable;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The ports of a replica that does not lead. */
final class Standby implements Closeable {
    private record Passage(Forwarder port, Function<Replica, InetSocketAddress> target) {}

    private final List<Passage> passages = new ArrayList<>();
    private @Nullable Replica leader;

    Standby(Options options) throws IOException {
        passages.add(new Passage(new Forwarder(options.gateway()), Replica::gateway));
        passages.add(new Passage(new Forwarder(options.agents()), Replica::agents));
        if (options.portal() != null) {
            passages.add(new Passage(new Forwarder(options.dashboard()), Replica::dashboard));
        }
    }

    void passTo(@Nullable Replica newLeader) throws IOException {
        if (Objects.equals(leader, newLeader)) {
            return;
        }
        leader = newLeader;
        for (Passage passage : passages) {
            passage.port().passTo(newLeader == null ? null : passage.target().apply(newLeader));
        }
        System.getLogger(Standby.class.getName())
                .log(
                        Level.INFO,
                        newLeader == null
                                ? "holding connections until a replica leads"
                                : "passing connections to " + newLeader.name());
    }

    void stopListening() throws IOException {
        for (Passage passage : passages) {
            passage.port().stopListening();
        }
    }

    @Override
    public void close() throws IOException {
        for (Passage passage : passages) {
            passage.port().close();
        }
    }
}
