package io.karve.node.agent.keeping;

import io.karve.node.agent.host.KeeperStarter;
import io.karve.node.agent.network.Redialler;
import io.karve.protocol.keeper.FromKeeper;
import io.karve.protocol.link.Call;
import io.karve.protocol.link.CallException;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;

/** The connection to the node's keepers, which is made again whenever it is lost. */
public final class KeeperLink implements AutoCloseable {
    /** Hears each connection's reports in order, from its inventory on. Some may follow the word of its loss. */
    public interface Observer {
        void keeperReported(Keepers from, FromKeeper report);

        void keeperLost();

        /** On a thread of its own. */
        Object askOperator(Call<?> call);
    }

    private final KeeperStarter starter;
    private final Observer observer;
    private final Redialler redialler = new Redialler("the keeper", this::session);
    private volatile CompletableFuture<Keepers> current = new CompletableFuture<>();

    public KeeperLink(KeeperStarter starter, Observer observer) {
        this.starter = starter;
        this.observer = observer;
    }

    public void start() {
        redialler.start();
    }

    public Keepers await() throws InterruptedException {
        try {
            return current.get();
        } catch (ExecutionException e) {
            throw new IllegalStateException(e);
        }
    }

    public <R> R call(Call<R> call) {
        CompletableFuture<Keepers> now = current;
        if (!now.isDone()) {
            throw new CallException(CallException.Kind.UNAVAILABLE, "this node's keeper is starting; try again");
        }
        return now.resultNow().call(call);
    }

    private void session() throws IOException, InterruptedException {
        try (var keepers = new Keepers(observer)) {
            keepers.connect(starter);
            current.complete(keepers);
            keepers.awaitLoss();
            current = new CompletableFuture<>();
            observer.keeperLost();
        }
    }

    @Override
    public void close() {
        redialler.close();
    }
}
