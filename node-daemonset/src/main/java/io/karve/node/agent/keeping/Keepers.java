package io.karve.node.agent.keeping;

import io.karve.core.job.Attempt;
import io.karve.core.node.Holding;
import io.karve.node.agent.host.KeeperStarter;
import io.karve.protocol.agent.ToOperator;
import io.karve.protocol.keeper.FromKeeper;
import io.karve.protocol.keeper.HostCall;
import io.karve.protocol.keeper.JobUse;
import io.karve.protocol.keeper.KeeperCall;
import io.karve.protocol.keeper.Retire;
import io.karve.protocol.keeper.ToKeeper;
import io.karve.protocol.link.Call;
import io.karve.protocol.link.CallException;
import io.karve.protocol.link.Link;
import io.karve.protocol.link.Notice;
import io.karve.protocol.link.Receiver;
import io.karve.protocol.link.Vocabulary;
import io.karve.protocol.step.StepIo;
import java.io.EOFException;
import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * One connection to each keeper of the node, used as one: new jobs go to the current release's, and an earlier one is
 * sent away when it has none left. The loss of any other ends them all.
 */
public final class Keepers implements AutoCloseable {
    private static final Vocabulary VOCABULARY = new Vocabulary(FromKeeper.class, ToOperator.FindLogins.class);

    private final KeeperLink.Observer observer;
    private final List<Member> members = new CopyOnWriteArrayList<>();
    private final Map<Attempt, Member> withEarlier = new ConcurrentHashMap<>();
    private final Set<Attempt> stopping = ConcurrentHashMap.newKeySet();
    private final CompletableFuture<Boolean> announced = new CompletableFuture<>();
    private final CountDownLatch lost = new CountDownLatch(1);

    Keepers(KeeperLink.Observer observer) {
        this.observer = observer;
    }

    /** Returns when the observer has heard one inventory of all their attempts. */
    void connect(KeeperStarter starter) throws IOException, InterruptedException {
        members.add(new Member(KeeperSocket.connect(starter.release().keeperFolder(), starter)));
        for (Path folder : starter.release().earlierFolders()) {
            members.add(new Member(KeeperSocket.connect(folder, starter)));
        }
        var attempts = new ArrayList<>(current().awaitInventory().attempts());
        for (Member earlier : members.subList(1, members.size())) {
            for (FromKeeper.Kept kept : earlier.awaitInventory().attempts()) {
                attempts.add(kept);
                withEarlier.put(kept.holding().attempt(), earlier);
            }
            earlier.retireIfIdle();
        }
        observer.keeperReported(this, new FromKeeper.Inventory(attempts, unenforced()));
        announced.complete(true);
    }

    /** Why new jobs' limits are not enforced, if they are not. */
    public @Nullable String unenforced() {
        return current().inventory.resultNow().unenforced();
    }

    public void send(ToKeeper order) {
        keeperOf(order.attempt()).link.send(order);
        Member earlier = order instanceof ToKeeper.Drop ? withEarlier.remove(order.attempt()) : null;
        if (earlier != null) {
            earlier.retireIfIdle();
        }
    }

    public <R> R call(Call<R> call) {
        Member keeper = switch (call) {
            case KeeperCall.Queue<?> queue -> keeperOf(queue.attempt());
            case KeeperCall.SpawnStep spawn -> keeperOf(spawn.step().attempt());
            case HostCall.SignalJob signal -> keeperOf(signal.attempt());
            case StepIo<?> io -> keeperOf(io.step().attempt());
            case HostCall.OfAttempt<?> ofAttempt -> keeperOf(ofAttempt.attempt());
            default -> current();
        };
        return keeper.link.call(call);
    }

    /** Leaves out the jobs of a keeper that is going. */
    public List<JobUse> readUse() {
        var all = new ArrayList<JobUse>();
        for (Member member : members) {
            try {
                all.addAll(
                        member.retiring
                                ? List.of()
                                : member.link.call(new KeeperCall.ReadUse()).jobs());
            } catch (CallException _) {
                // Its loss is noticed by itself.
            }
        }
        return all;
    }

    /** The attempts that are over, but still have processes or an epilog. */
    public Set<Attempt> stopping() {
        return Set.copyOf(stopping);
    }

    private void note(Holding holding) {
        if (holding.stage() == Holding.Stage.STOPPING) {
            stopping.add(holding.attempt());
        } else {
            stopping.remove(holding.attempt());
        }
    }

    void awaitLoss() throws InterruptedException {
        lost.await();
    }

    @Override
    public void close() {
        announced.complete(false);
        members.forEach(member -> member.link.close());
    }

    private Member current() {
        return members.getFirst();
    }

    private Member keeperOf(Attempt attempt) {
        return withEarlier.getOrDefault(attempt, current());
    }

    private final class Member implements Receiver {
        final CompletableFuture<FromKeeper.Inventory> inventory = new CompletableFuture<>();
        final Link link;
        private volatile boolean retiring;

        Member(SocketChannel channel) {
            link = Link.open(Link.Streams.of(channel), Link.Limits.TRUSTED, this);
        }

        FromKeeper.Inventory awaitInventory() throws IOException, InterruptedException {
            try {
                return inventory.get();
            } catch (ExecutionException e) {
                throw new IOException("a keeper gave no inventory that can be read", e);
            }
        }

        void retireIfIdle() {
            if (!withEarlier.containsValue(this)) {
                retiring = true;
                link.send(new Retire());
            }
        }

        @Override
        public Vocabulary vocabulary() {
            return VOCABULARY;
        }

        @Override
        public Object answer(Link from, Call<?> call) {
            return observer.askOperator(call);
        }

        @Override
        public void receive(Link from, Notice notice) {
            if (notice instanceof FromKeeper.Inventory all) {
                all.attempts().forEach(kept -> note(kept.holding()));
                inventory.complete(all);
            } else if (announced.join()) {
                if (notice instanceof FromKeeper.Progress(Holding holding)) {
                    note(holding);
                }
                observer.keeperReported(Keepers.this, (FromKeeper) notice);
            }
        }

        @Override
        public void unreadable(Link from, String problem) {
            inventory.completeExceptionally(new IOException(problem));
        }

        @Override
        public void closed(Link from) {
            inventory.completeExceptionally(new EOFException());
            if (!retiring) {
                lost.countDown();
            }
        }
    }
}
