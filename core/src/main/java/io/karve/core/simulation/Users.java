package io.karve.core.simulation;

import static io.karve.core.simulation.BrokenPromise.require;

import io.karve.core.cluster.Event;
import io.karve.core.job.Attempt;
import io.karve.core.job.Phase;
import io.karve.core.job.Reason;
import io.karve.core.job.Why;
import io.karve.core.waste.IdleTerms;
import io.karve.core.waste.Reading;
import io.karve.core.waste.Watch;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.TimeLimit;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Submits jobs, and does to them all that their owners and admins can. */
final class Users {
    private static final List<Map<String, String>> UPDATES = List.of(
            Map.of("timeLimit", "20s"),
            Map.of("timeLimit", "300s"),
            Map.of("comment", "changed"),
            Map.of(JobRequest.ARRAY_THROTTLE, "3"));

    private final World world;
    private final Timeline timeline;
    private final Leadership leadership;
    private final Workload workload;

    /** By resource. A Job keeps only its last command's key. */
    private final Map<Store.Row, String> lastKeys = new HashMap<>();

    private long tickets;

    Users(World world, Leadership leadership) {
        this.world = world;
        this.leadership = leadership;
        timeline = world.timeline;
        workload = new Workload(world);
    }

    long nextTicket() {
        return ++tickets;
    }

    /** As a command does, it tries again until there is a leader. */
    private void withLeader(Consumer<SimulatedOperator> action) {
        leadership
                .leader()
                .filter(SimulatedOperator::isReady)
                .ifPresentOrElse(action, () -> timeline.after(SimulatedNode.MOMENT, () -> withLeader(action)));
    }

    void submit() {
        withLeader(operator -> {
            Store.Row row = workload.makeJob();
            Optional<String> refusal = row.job.applied()
                    ? operator.machine.lastingRefusal(row.job)
                    : operator.machine.refusal(row.job, List.of());
            if (refusal.isPresent()) {
                require(!refusal.get().isBlank(), "every refusal is explained", row.job);
                world.coverage.count(Feature.REFUSAL);
                return;
            }
            timeline.note("user submits", row.job);
            row.withTasks().forEach(world.store.rows::add);
            operator.watched(new Event.JobPut(row.job, null));
        });
    }

    void meddle(SimulatedOperator operator, Store.Row row) {
        JobId id = row.job.id();
        operator.queue.askAbout(id, world.clock.now());
        switch (timeline.between(0, 13)) {
            case 0 -> delete(operator, row.root());
            case 1 -> {
                world.coverage.count(Feature.GATE);
                operator.tell(
                        new Event.JobGated(row.root().job.id(), new Why(Reason.JOB_SUSPENDED, "It is suspended.")));
                timeline.after(
                        timeline.upTo(Duration.ofMinutes(1)),
                        () -> operator.tell(new Event.JobGated(row.root().job.id(), null)));
            }
            case 2 -> findIdle(operator, row);
            case 3 -> {
                world.weather.struck(Fault.STALE_WATCH);
                operator.watched(new Event.JobPut(row.root().job, null));
            }
            default -> {
                Event.JobChange change = timeline.oneOf(List.of(Event.JobChange.values()));
                List<Store.Row> some = row.root().tasks.stream()
                        .filter(_ -> timeline.chance(0.3))
                        .toList();
                command(some.isEmpty() ? row : row.root(), some, change);
            }
        }
    }

    private void delete(SimulatedOperator operator, Store.Row row) {
        timeline.note("user deletes", row.job.id());
        world.coverage.count(Feature.DELETE);
        row.withTasks().forEach(each -> {
            each.deleted = true;
            each.cancelled = true;
        });
        // Its agents may have yet to hear of a share that is so new, and could not tell the next operator.
        world.truth.live.stream()
                .filter(trail -> trail.row.deleted
                        && trail.lastHeld.plus(SimulatedNode.MOMENT).isAfter(timeline.now()))
                .forEach(trail -> trail.fleeting = true);
        operator.watched(() -> {
            row.deletedInTerm = world.store.term;
            world.weather.disturb();
            operator.tell(new Event.JobDeleted(row.job.id()));
        });
    }

    private void findIdle(SimulatedOperator operator, Store.Row row) {
        if (row.status != null && row.status.phase() == Phase.RUNNING && row.tasks.isEmpty()) {
            Instant now = world.clock.now();
            world.coverage.count(Feature.IDLE_LIMIT);
            row.cancelled = true;
            operator.tell(new Event.JobIdled(
                    new Attempt(row.job.id(), row.status.attempt()),
                    Watch.NONE.after(new Reading(now.minusSeconds(10), now, 0.0, 0.0, 0.0, 0.0), false),
                    new IdleTerms(new TimeLimit(1), new TimeLimit(2))));
        }
    }

    /** @param some of an array's tasks; none for all */
    void command(Store.Row row, List<Store.Row> some, Event.JobChange change) {
        String key = "key-" + nextTicket();
        Map<String, String> fields = change == Event.JobChange.UPDATE ? timeline.oneOf(UPDATES) : Map.of();
        Runnable send = () -> withLeader(operator -> {
            if (!key.equals(lastKeys.put(row.root(), key))) {
                (some.isEmpty() ? row.withTasks() : some.stream()).forEach(each -> note(each, change));
            }
            var command = new Event.ChangeJob(nextTicket(), row.job.id(), change, 1000L, true, key, fields);
            IndexSet indices = IndexSet.of(some.stream().mapToInt(Store.Row::index));
            world.weather.disturb();
            operator.ask(
                    command.ticket(), some.isEmpty() ? command : new Event.ChangeTasks(command, indices), refusal -> {
                        world.weather.disturb();
                        if (refusal == null) {
                            count(change);
                            if (some.isEmpty()) {
                                world.ends.answered(command);
                            }
                        }
                    });
        });
        send.run();
        if (world.weather.strikes(Fault.REPEATED_COMMAND)) {
            timeline.after(timeline.upTo(SimulatedNode.MOMENT), send);
        }
    }

    private static void note(Store.Row row, Event.JobChange change) {
        switch (change) {
            case CANCEL -> row.cancelled = true;
            case REQUEUE, REQUEUE_HOLD -> row.requeues++;
            case SUSPEND, UPDATE -> {
                row.retimed = true;
                row.root().mostAtOnce = Math.max(row.root().mostAtOnce, change == Event.JobChange.UPDATE ? 3 : 0);
            }
            default -> {}
        }
    }

    private void count(Event.JobChange change) {
        switch (change) {
            case CANCEL, HOLD, RELEASE, REQUEUE, SUSPEND, UPDATE -> {
                if (world.weather.isStormy()) {
                    world.coverage.count(Feature.valueOf(change.name()));
                }
            }
            default -> {}
        }
    }
}
