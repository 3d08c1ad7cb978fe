package io.karve.core.simulation;

import io.karve.core.array.ArrayStatus;
import io.karve.core.backfill.Estimate;
import io.karve.core.backfill.Outlook;
import io.karve.core.cluster.ClusterMachine;
import io.karve.core.cluster.Effect;
import io.karve.core.cluster.Event;
import io.karve.core.cluster.Strays;
import io.karve.core.job.JobReport;
import io.karve.core.job.JobStatus;
import io.karve.core.node.ToNode;
import io.karve.jobspec.value.JobId;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One life of the operator: the real cluster machine, with slow writes, some of which land after its death. */
final class SimulatedOperator {
    private final Timeline timeline;
    private final Store store;
    private final Promises promises;
    private final ClusterMachine machine;
    private final List<Event> inbox = new ArrayList<>();
    private final Map<String, Consumer<ToNode>> streams = new HashMap<>();
    private final Map<Long, Event.ChangeJob> commands = new HashMap<>();
    private final Set<Instant> alarms = new HashSet<>();
    private final Map<JobId, Runnable> notYetWritten = new HashMap<>();
    private final Set<String> reported = new HashSet<>();
    private boolean alive = true;

    SimulatedOperator(Timeline timeline, Store store, Promises promises) {
        this.timeline = timeline;
        this.store = store;
        this.promises = promises;
        machine = new ClusterMachine(++store.term);
        store.contents().forEach(this::tell);
        timeline.after(
                Strays.ROLL_CALL,
                () -> store.nodes.keySet().stream()
                        .filter(node -> alive && !reported.contains(node))
                        .forEach(promises::missedRollCall));
        store.rows.forEach(row -> notYetWritten.put(row.job.id(), restorer(row)));
        store.watcher = row -> timeline.after(timeline.lag(), () -> putBack(row));
    }

    private void putBack(Store.Row row) {
        Runnable loaded = notYetWritten.get(row.job.id());
        if (alive && loaded != null) {
            loaded.run();
        }
    }

    private static Runnable restorer(Store.Row row) {
        JobStatus status = row.status;
        ArrayStatus tasks = row.ofTasks;
        return () -> row.put(status, tasks);
    }

    boolean isAlive() {
        return alive;
    }

    void crash() {
        alive = false;
        promises.operatorCrashed();
    }

    /** Replaces the node's stream, if it had one. */
    void accept(String node, Consumer<ToNode> stream) {
        streams.put(node, stream);
        tell(new Event.NodeDisconnected(node));
    }

    void hear(String node, Consumer<ToNode> stream, Event event) {
        if (stream.equals(streams.get(node))) {
            if (event instanceof Event.NodeSaid) {
                reported.add(node);
            }
            tell(event);
        }
    }

    void tell(Event event) {
        if (event instanceof Event.ChangeJob command) {
            commands.put(command.ticket(), command);
        }
        if (inbox.isEmpty()) {
            timeline.after(timeline.upTo(Duration.ofMillis(10)), this::turn);
        }
        inbox.add(event);
    }

    void askAbout(JobId job) {
        Map<JobId, Estimate> estimates =
                machine.outlookOf(job, timeline.now()).map(Outlook::estimates).orElse(Map.of());
        machine.explain(job, estimates, timeline.now()).ifPresent(lines -> promises.explained(job, lines));
    }

    private void turn() {
        if (!alive) {
            return;
        }
        List<Event> batch = List.copyOf(inbox);
        inbox.clear();
        batch.forEach(event -> timeline.note("operator hears", event));
        machine.on(batch, timeline.now()).forEach(this::carryOut);
        machine.nextWakeUp().filter(alarms::add).ifPresent(time -> timeline.at(time, this::turn));
    }

    private void carryOut(Effect effect) {
        timeline.note("operator does", effect);
        switch (effect) {
            case Effect.WriteJob write -> {
                promises.decided(write.job(), write.status());
                write(store.row(write.job()), write.status(), null);
            }
            case Effect.WriteArray write -> write(store.row(write.job()), write.status(), write.tasks());
            case Effect.ShowReason show -> {
                Store.Row row = store.row(show.job());
                if (!row.deleted && timeline.chance(0.5)) {
                    land(row, show.status(), row.ofTasks);
                }
            }
            case Effect.WriteNode write ->
                later(() -> store.upkeeps.put(write.node(), write.upkeep()), new Event.NodeWritten(write.node()));
            case Effect.StoreRecord record -> {
                JobReport report = record.report();
                later(
                        () -> promises.recorded(report),
                        new Event.RecordStored(report.job().id()));
            }
            case Effect.Send send -> {
                promises.sent(send.message(), job -> machine.job(job, timeline.now()));
                streams.getOrDefault(send.node(), _ -> {}).accept(send.message());
            }
            case Effect.Answer answer -> {
                Event.ChangeJob command = commands.remove(answer.ticket());
                if (command != null && answer.refusal() == null) {
                    promises.answered(command);
                }
            }
            // No simulated job waits for another, or asks for mail.
            case Effect.RecallJob _, Effect.SendMail _ -> {}
            case Effect.Ended ended -> promises.ended(ended.report());
        }
    }

    private void later(Runnable change, Event confirmation) {
        timeline.after(timeline.lag(), () -> {
            if (alive) {
                change.run();
                timeline.after(timeline.lag(), () -> tell(confirmation));
            }
        });
    }

    /** A live operator tries again after a failure or a conflict. A dead one's last try may still land. */
    private void write(Store.Row row, JobStatus status, @Nullable ArrayStatus tasks) {
        int version = row.version;
        timeline.after(timeline.lag(), () -> {
            if (row.deleted) {
                return;
            }
            if (row.version == version && timeline.chance(0.9)) {
                land(row, status, tasks);
                timeline.after(timeline.lag(), () -> tell(new Event.JobWritten(row.job.id())));
            } else if (alive) {
                write(row, status, tasks);
            }
        });
    }

    private void land(Store.Row row, JobStatus status, @Nullable ArrayStatus tasks) {
        timeline.note("store has", List.of(row.job.id(), status));
        row.put(status, tasks);
        row.withTasks().forEach(each -> promises.stored(each, Objects.requireNonNull(each.status)));
        if (alive) {
            notYetWritten.remove(row.job.id());
        } else {
            store.watcher.accept(row);
        }
    }
}
