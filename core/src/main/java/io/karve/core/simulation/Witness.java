package io.karve.core.simulation;

import io.karve.core.array.ArrayStatus;
import io.karve.core.cluster.Effect;
import io.karve.core.cluster.Event;
import io.karve.core.cluster.Strays;
import io.karve.core.job.Attempt;
import io.karve.core.job.JobReport;
import io.karve.core.job.JobStatus;
import io.karve.core.job.Start;
import io.karve.core.node.FromNode;
import io.karve.core.node.Holding;
import io.karve.jobspec.value.MailTypes;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Follows what one leader is told and what it decides, and puts each decision to the promises. */
final class Witness {
    /** An array's write waits for the one before, so its starts may have been decided a while ago. */
    private static final Duration LONGEST_WAIT_FOR_A_WRITE = Duration.ofMinutes(2);

    private record Sighting(String node, Attempt attempt) {}

    private final World world;
    private final QueuePromises queue;
    private final Set<Attempt> placed = new HashSet<>();
    private final Set<Sighting> heard = new HashSet<>();
    private final Map<String, Instant> silentSince = new HashMap<>();
    private final Set<String> unheard = new HashSet<>();

    Witness(World world, QueuePromises queue) {
        this.world = world;
        this.queue = queue;
    }

    void hears(List<Event> batch, Instant now) {
        noteSilence(now);
        for (Event event : batch) {
            switch (event) {
                case Event.NodePut put -> {
                    unheard.add(put.node().name());
                    silentSince.put(put.node().name(), now);
                }
                case Event.NodeRemoved removed -> world.truth.suffers(removed.node(), Truth.Trouble.GIVEN_UP);
                case Event.NodeDisconnected gone -> silentSince.putIfAbsent(gone.node(), now);
                case Event.NodeSaid(String node, FromNode.OneHolding one) -> hears(node, one.holding());
                case Event.NodeSaid(String node, FromNode.AllHoldings all) -> {
                    unheard.remove(node);
                    silentSince.remove(node);
                    all.holdings().forEach(holding -> hears(node, holding));
                }
                case Event.JobPut put -> {
                    Store.Row row = world.store.row(put.job().id());
                    queue.told(row);
                    if (put.stored() != null) {
                        placed.add(new Attempt(row.job.id(), put.stored().attempt()));
                    }
                    forEachTask(
                            row,
                            put.tasks(),
                            (task, status) -> placed.add(new Attempt(task.job.id(), status.attempt())));
                }
                default -> {}
            }
        }
    }

    private void hears(String node, Holding holding) {
        heard.add(new Sighting(node, holding.attempt()));
        if (holding.stage() == Holding.Stage.ENDED) {
            world.truth.of(holding.attempt()).ending = true;
        }
    }

    private void noteSilence(Instant now) {
        silentSince.forEach((node, since) -> {
            if (!now.isBefore(since.plus(world.store.settings.reconnect()))) {
                world.truth.suffers(node, Truth.Trouble.SILENT);
            }
            if (unheard.contains(node) && !now.isBefore(since.plus(Strays.ROLL_CALL))) {
                world.truth.suffers(node, Truth.Trouble.MISSED_ROLL_CALL);
            }
        });
    }

    void sees(Effect effect, Instant now) {
        switch (effect) {
            case Effect.WriteJob write -> decided(world.store.row(write.job()), write.status(), now);
            case Effect.WriteArray write ->
                forEachTask(world.store.row(write.job()), write.tasks(), (task, status) -> decided(task, status, now));
            case Effect.StoreRecord record -> {
                JobReport report = record.report();
                Store.Row row = world.store.row(report.job().id());
                row.decidedEnds.add(report.status().phase());
                queue.waits(row);
            }
            case Effect.Ended ended -> world.ends.announced(ended.report());
            case Effect.SendMail mail -> {
                world.coverage.count(Feature.MAIL);
                if (mail.about() == MailTypes.Occasion.END || mail.about() == MailTypes.Occasion.FAIL) {
                    world.ends.announced(mail.report());
                }
            }
            default -> {}
        }
    }

    private static void forEachTask(
            Store.Row array, @Nullable ArrayStatus tasks, BiConsumer<Store.Row, JobStatus> action) {
        for (Store.Row task : array.tasks) {
            JobStatus status = tasks == null ? null : tasks.active().get(task.index());
            if (status != null) {
                action.accept(task, status);
            }
        }
    }

    private void decided(Store.Row row, JobStatus status, Instant now) {
        var attempt = new Attempt(row.job.id(), status.attempt());
        Start start = status.start();
        if (start == null) {
            queue.waits(row);
        } else if (placed.add(attempt)) {
            boolean justNow = start.at().equals(now);
            Trail trail = world.truth.placed(
                    attempt, world.timeline.now().minus(justNow ? Duration.ZERO : LONGEST_WAIT_FOR_A_WRITE));
            row.wasPlaced = true;
            queue.placed(row);
            if (justNow) {
                world.room.placed(trail, start, (node, other) -> heard.contains(new Sighting(node, other)));
                world.wishes.placed(trail, start);
            }
        }
    }
}
