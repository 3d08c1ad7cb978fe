package io.karve.node.agent.keeping;

import io.karve.node.agent.network.Redialler;
import io.karve.protocol.keeper.FromKeeper;
import io.karve.protocol.link.Call;
import io.karve.protocol.link.CallException;
import io.karve.protocol.link.Link;
import io.karve.protocol.link.Notice;
import io.karve.protocol.link.Receiver;
import io.karve.protocol.link.Vocabulary;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/** The link to the keeper, which is made again whenever it is lost. */
public final class KeeperLink implements AutoCloseable {
    /** One connection, once the keeper has given its inventory. {@code unenforced} is as it said there. */
    public record Connection(Link link, @Nullable String unenforced) {}

    /** Hears each connection's reports in order, from its inventory to its loss. */
    public interface Observer {
        void keeperReported(Link link, FromKeeper report);

        void keeperLost();
    }

    private final KeeperProcess process;
    private final Observer observer;
    private final Redialler redialler = new Redialler("the keeper", this::session);
    private volatile CompletableFuture<Connection> current = new CompletableFuture<>();

    public KeeperLink(KeeperProcess process, Observer observer) {
        this.process = process;
        this.observer = observer;
    }

    public void start() {
        redialler.start();
    }

    public Connection await() throws InterruptedException {
        try {
            return current.get();
        } catch (ExecutionException e) {
            throw new IllegalStateException(e);
        }
    }

    public <R> R call(Call<R> call) {
        CompletableFuture<Connection> now = current;
        if (!now.isDone()) {
            throw new CallException(CallException.Kind.UNAVAILABLE, "this node's keeper is starting; try again");
        }
        return now.resultNow().link().call(call);
    }

    private void session() throws IOException, InterruptedException {
        try (var link = Link.open(Link.Streams.of(process.connect()), Link.Limits.TRUSTED, new Reports())) {
            link.awaitClose();
        }
    }

    private final class Reports implements Receiver {
        private static final Vocabulary VOCABULARY = new Vocabulary(FromKeeper.class);

        @Override
        public Vocabulary vocabulary() {
            return VOCABULARY;
        }

        @Override
        public void receive(Link link, Notice notice) {
            observer.keeperReported(link, (FromKeeper) notice);
            if (notice instanceof FromKeeper.Inventory inventory) {
                current.complete(new Connection(link, inventory.unenforced()));
            }
        }

        @Override
        public void closed(Link link) {
            // One that is not done may have threads waiting on it.
            if (current.isDone()) {
                current = new CompletableFuture<>();
            }
            observer.keeperLost();
        }
    }

    @Override
    public void close() {
        redialler.close();
    }
}
