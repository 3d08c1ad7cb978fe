package io.karve.core.simulation;

import io.karve.core.cluster.ClusterMachine;
import io.karve.core.cluster.Effect;
import io.karve.core.cluster.Event;
import io.karve.core.node.ToNode;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One life of the operator: the real cluster machine, with its streams, its watch and its timer. */
final class SimulatedOperator {
    private static final Duration STALEST = Duration.ofSeconds(30);

    final ClusterMachine machine;
    final QueuePromises queue;
    final SimulatedWrites writes;
    private final World world;
    private final Timeline timeline;
    private final Witness witness;
    private final Caretaker caretaker;
    private final Channel watch;
    private final List<Event> inbox = new ArrayList<>();
    private final Map<String, Consumer<ToNode>> streams = new HashMap<>();
    private final Map<Long, Consumer<@Nullable String>> replies = new HashMap<>();
    private Instant alarm = Instant.MAX;
    private boolean alive = true;
    private boolean deposed;
    private boolean loaded;

    SimulatedOperator(World world, Leadership leadership) {
        this.world = world;
        timeline = world.timeline;
        machine = new ClusterMachine(world.store.term);
        queue = new QueuePromises(world, machine);
        witness = new Witness(world, queue);
        caretaker = new Caretaker(world, this);
        writes = new SimulatedWrites(world, this, leadership);
        watch = new Channel(timeline);
    }

    void load() {
        world.store.contents().forEach(this::tell);
        world.store.upkeeps.keySet().forEach(caretaker::follow);
        watched(new Event.UseRecalled(List.of()));
    }

    boolean leads() {
        return alive && !deposed;
    }

    boolean isReady() {
        return leads() && loaded;
    }

    void depose() {
        deposed = true;
    }

    void die() {
        alive = false;
    }

    /** Replaces the node's stream, if it had one. */
    void accept(String node, Consumer<ToNode> stream) {
        streams.put(node, stream);
        tell(new Event.NodeDisconnected(node));
        caretaker.registered(node);
    }

    void hear(String node, Consumer<ToNode> stream, Event event) {
        if (stream.equals(streams.get(node))) {
            tell(event);
        }
    }

    /** In order, and perhaps long after the store has changed. */
    void watched(Runnable news) {
        watch.send(world.weather.strikes(Fault.STALE_WATCH) ? timeline.upTo(STALEST) : timeline.lag(), () -> {
            if (leads()) {
                news.run();
            }
        });
    }

    void watched(Event event) {
        watched(() -> tell(event));
    }

    void ask(long ticket, Event command, Consumer<@Nullable String> reply) {
        replies.put(ticket, reply);
        tell(command);
    }

    void tell(Event event) {
        if (inbox.isEmpty()) {
            timeline.after(timeline.upTo(Duration.ofMillis(10)), this::turn);
        }
        inbox.add(event);
    }

    private void turn() {
        if (!alive) {
            return;
        }
        List<Event> batch = List.copyOf(inbox);
        inbox.clear();
        Instant now = world.clock.now();
        batch.forEach(event -> timeline.note(deposed ? "deposed operator hears" : "operator hears", event));
        if (leads()) {
            witness.hears(batch, now);
        }
        loaded = true;
        for (Effect effect : machine.on(batch, now)) {
            if (alive) {
                timeline.note(deposed ? "deposed operator does" : "operator does", effect);
                carryOut(effect, now);
            }
        }
        if (leads() && writes.areDone() && inbox.isEmpty()) {
            queue.settled(now);
        }
        setAlarm();
    }

    private void setAlarm() {
        Instant due = machine.nextWakeUp()
                .map(time -> timeline.now().plus(Duration.between(world.clock.now(), time)))
                .orElse(Instant.MAX);
        if (due.isBefore(alarm)) {
            alarm = due;
            timeline.at(due, () -> {
                if (alarm.equals(due)) {
                    alarm = Instant.MAX;
                    turn();
                }
            });
        }
    }

    private void carryOut(Effect effect, Instant now) {
        if (effect instanceof Effect.Send send) {
            world.runs.sent(send.message(), job -> machine.job(job, now));
            if (deposed) {
                world.weather.struck(Fault.ORDER_OF_A_DEPOSED_LEADER);
            }
            streams.getOrDefault(send.node(), _ -> {}).accept(send.message());
        }
        if (deposed) {
            return;
        }
        witness.sees(effect, now);
        switch (effect) {
            case Effect.WriteJob write -> writes.job(world.store.row(write.job()), write.status(), null);
            case Effect.WriteArray write -> writes.job(world.store.row(write.job()), write.status(), write.tasks());
            case Effect.ShowReason show -> writes.reason(world.store.row(show.job()), show.status());
            case Effect.WriteNode write -> writes.node(write, caretaker.storing(write.node()));
            case Effect.StoreRecord record -> writes.record(record.report());
            case Effect.Answer answer ->
                Objects.requireNonNull(replies.remove(answer.ticket())).accept(answer.refusal());
            case Effect.RecallJob recall -> {
                world.coverage.count(Feature.RECALL_FROM_ACCOUNTING);
                watched(() -> tell(world.store.recall(recall)));
            }
            case Effect.Send _, Effect.SendMail _, Effect.Ended _ -> {}
        }
    }
}
