package io.karve.node.agent.jobs;

import io.karve.core.hardware.Share;
import io.karve.core.job.Attempt;
import io.karve.core.node.End;
import io.karve.core.node.FromNode;
import io.karve.core.node.Holding;
import io.karve.core.node.NodeEffect;
import io.karve.core.node.NodeEvent;
import io.karve.core.node.NodeMachine;
import io.karve.core.node.Timing;
import io.karve.jobspec.value.Memory;
import io.karve.node.agent.keeping.KeeperLink;
import io.karve.node.agent.keeping.Keepers;
import io.karve.node.agent.state.StateFile;
import io.karve.protocol.agent.ToAgent;
import io.karve.protocol.agent.ToOperator;
import io.karve.protocol.keeper.FromKeeper;
import io.karve.protocol.keeper.GpuLoad;
import io.karve.protocol.keeper.ToKeeper;
import io.karve.protocol.link.Call;
import io.karve.protocol.link.CallException;
import io.karve.protocol.link.Link;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;

/** The one thread that owns the node's state machine, and the two links that its effects go out on. */
public final class NodeLoop implements KeeperLink.Observer, AutoCloseable {
    private static final System.Logger LOG = System.getLogger(NodeLoop.class.getName());

    private interface Task {
        void run() throws IOException;
    }

    private final BlockingQueue<Task> tasks = new LinkedBlockingQueue<>();
    private final Thread thread = Thread.ofVirtual().name("node-loop").unstarted(this::runTasks);
    private final String bootId;
    private final Memory memory;
    private final StateFile<Long> termFile;
    private final Path termPath;
    private final KeeperOrders orders;
    private volatile long term;
    private NodeMachine machine;
    private @Nullable Keepers keeper;
    private volatile @Nullable Link operator;

    public NodeLoop(String bootId, Memory memory, Path stateDir, KeeperOrders orders) throws IOException {
        this.bootId = bootId;
        this.memory = memory;
        this.orders = orders;
        termPath = stateDir.resolve("term");
        termFile = new StateFile<>(termPath, Long.class);
        term = termFile.read().orElse(0L);
        machine = new NodeMachine(bootId, memory, term);
    }

    public void start() {
        thread.start();
    }

    @Override
    public void keeperReported(Keepers from, FromKeeper report) {
        tasks.add(() -> {
            switch (report) {
                case FromKeeper.Inventory inventory -> {
                    keeper = from;
                    orders.resume(inventory);
                    apply(
                            new NodeEvent.KeeperInventory(inventory.attempts().stream()
                                    .map(FromKeeper.Kept::holding)
                                    .toList()),
                            List.of());
                }
                case FromKeeper.Progress(Holding holding) -> {
                    if (from.equals(keeper)) {
                        apply(new NodeEvent.KeeperProgress(holding), List.of());
                        log(holding);
                    }
                }
            }
        });
    }

    @Override
    public void keeperLost() {
        tasks.add(this::startOver);
    }

    @Override
    public Object askOperator(Call<?> call) {
        Link link = operator;
        if (link == null) {
            throw new CallException(CallException.Kind.UNAVAILABLE, "this node cannot reach the operator");
        }
        return link.call(call);
    }

    /** The stream was registered with the facts of one connection to the keeper, and is ended if that has gone. */
    public void operatorConnected(Link link, Keepers keeperThen) {
        tasks.add(() -> {
            if (!keeperThen.equals(keeper)) {
                link.close();
                return;
            }
            operator = link;
            apply(new NodeEvent.OperatorConnected(), List.of());
        });
    }

    /** Present if the node will obey no operator of this term. */
    public Optional<String> objectionTo(long operatorTerm) {
        long highest = term;
        return operatorTerm >= highest
                ? Optional.empty()
                : Optional.of("its agent has obeyed an operator of term " + highest + ", and ignores this one of term "
                        + operatorTerm + "; if the clock of an operator was once ahead, delete " + termPath
                        + " on the node and restart its agent");
    }

    public void instruct(Link link, ToAgent.Instruct instruct) {
        tasks.add(() -> {
            if (link.equals(operator)) {
                apply(
                        new NodeEvent.OperatorSaid(instruct.message()),
                        instruct.after(orders.foretold()).payloads());
            }
        });
    }

    public void foretell(Link link, ToAgent.Payload payload) {
        tasks.add(() -> {
            if (link.equals(operator)) {
                order(orders.foretell(payload));
            }
        });
    }

    public void gpusSampled(Map<Integer, GpuLoad> loads) {
        tasks.add(() -> orders.sample(loads).forEach(this::order));
    }

    public void operatorLost(Link link) {
        tasks.add(() -> {
            if (link.equals(operator)) {
                operator = null;
                apply(new NodeEvent.OperatorLost(), List.of());
            }
        });
    }

    private void runTasks() {
        try {
            while (true) {
                Task task = tasks.take();
                try {
                    task.run();
                } catch (IOException | RuntimeException e) {
                    LOG.log(Level.ERROR, "starting over from the keeper's inventory, after a failure", e);
                    startOver();
                }
            }
        } catch (InterruptedException e) {
            LOG.log(Level.DEBUG, "the node's loop has ended");
        }
    }

    /** Both links are made again, and both ends then give their whole state, so nothing half done is left. */
    private void startOver() {
        Optional.ofNullable(keeper).ifPresent(Keepers::close);
        Optional.ofNullable(operator).ifPresent(Link::close);
        keeper = null;
        operator = null;
        orders.suspend();
        machine = new NodeMachine(bootId, memory, term);
    }

    private void apply(NodeEvent event, List<ToAgent.Payload> payloads) throws IOException {
        var declined = new LinkedHashMap<Attempt, Holding>();
        for (NodeEffect effect : machine.on(event, Instant.now())) {
            switch (effect) {
                case NodeEffect.PersistTerm(long highest) -> {
                    termFile.overwrite(highest);
                    term = highest;
                }
                case NodeEffect.Hold(Attempt attempt, Share share) ->
                    Obstacle.to(attempt, share, payloads)
                            .ifPresentOrElse(
                                    end -> declined.put(attempt, end),
                                    () -> orders.hold(payload(payloads, attempt), share, this::order));
                case NodeEffect.Run(Attempt attempt) when declined.containsKey(attempt) -> {}
                case NodeEffect.Run(Attempt attempt) -> order(orders.run(payload(payloads, attempt)));
                case NodeEffect.Retime(Attempt attempt, Timing timing) -> order(new ToKeeper.Retime(attempt, timing));
                case NodeEffect.Stop(Attempt attempt) -> order(new ToKeeper.Stop(attempt));
                case NodeEffect.Drop(Attempt attempt) -> order(orders.drop(attempt));
                case NodeEffect.Report(FromNode message) ->
                    Optional.ofNullable(operator).ifPresent(link -> link.send(report(message)));
            }
        }
        for (Holding end : declined.values()) {
            apply(new NodeEvent.KeeperProgress(end), List.of());
            log(end);
        }
    }

    private ToOperator.Report report(FromNode message) {
        return new ToOperator.Report(message instanceof FromNode.AllHoldings all ? all.with(orders.stakes()) : message);
    }

    private static ToAgent.Payload payload(List<ToAgent.Payload> payloads, Attempt attempt) {
        return payloads.stream()
                .filter(payload -> payload.head().attempt().equals(attempt))
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("job " + attempt + ": the order came without its launch"));
    }

    private void order(ToKeeper order) {
        if (keeper != null) {
            keeper.send(order);
        }
    }

    private static void log(Holding holding) {
        End end = holding.end();
        String outcome = end == null ? "" : " " + end.cause() + (end.exit() == null ? "" : " " + end.exit());
        LOG.log(Level.INFO, "job " + holding.attempt() + ": " + holding.stage() + outcome);
    }

    @Override
    public void close() {
        thread.interrupt();
    }
}
