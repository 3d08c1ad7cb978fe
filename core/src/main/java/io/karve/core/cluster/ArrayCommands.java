package io.karve.core.cluster;

import io.karve.core.job.Phase;
import io.karve.core.limits.Quotas;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.ArraySpec;
import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.JobId;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A command to many tasks. Those with entries get it one by one, the rest change as bits, and one answer covers all. */
final class ArrayCommands {
    /** Each has a status of its own from then on. */
    private static final int MOST_UPDATED_SINGLY = 1000;

    private final TaskArrays arrays;
    private final Quotas quotas;
    private final Outbox outbox;
    private final Agenda<JobId> agenda;

    ArrayCommands(TaskArrays arrays, Outbox outbox, Agenda<JobId> agenda, Quotas quotas) {
        this.quotas = quotas;
        this.arrays = arrays;
        this.outbox = outbox;
        this.agenda = agenda;
    }

    /** Answers when its last part is done. */
    private final class Reply {
        private final long ticket;
        private int open;
        private @Nullable String refusal;

        Reply(long ticket) {
            this.ticket = ticket;
        }

        Consumer<@Nullable String> part() {
            open++;
            return refused -> {
                refusal = refusal == null ? refused : refusal;
                if (--open == 0) {
                    outbox.add(new Effect.Answer(ticket, refusal));
                }
            };
        }
    }

    /** Says whether the command was for an array or its tasks. */
    boolean takes(Event.ChangeJob command, @Nullable IndexSet named, Instant now) {
        Optional<ArrayEntry> owner = arrays.owning(command.job());
        owner.ifPresent(array ->
                route(array, command, IndexSet.of(array.indexOf(command.job()).orElseThrow()), now));
        Optional<ArrayEntry> whole = arrays.find(command.job());
        whole.ifPresent(array -> route(array, command, named == null ? null : named.and(array.indices), now));
        return owner.isPresent() || whole.isPresent();
    }

    private void route(ArrayEntry array, Event.ChangeJob command, @Nullable IndexSet some, Instant now) {
        Optional<String> overflow = overflow(array, command, some == null ? array.indices : some);
        if (overflow.isPresent()) {
            outbox.add(new Effect.Answer(
                    command.ticket(), "job " + array.head.id() + " cannot be requeued: " + overflow.get()));
        } else if (command.change() == Event.JobChange.UPDATE) {
            update(array, command, some);
        } else if (some != null && some.size() == 1) {
            changeOne(array, command, some.first());
        } else {
            change(array, command, some == null ? array.indices : some, now);
        }
    }

    /** Tasks that have ended are submitted anew. */
    private Optional<String> overflow(ArrayEntry array, Event.ChangeJob command, IndexSet tasks) {
        boolean requeues =
                command.change() == Event.JobChange.REQUEUE || command.change() == Event.JobChange.REQUEUE_HOLD;
        int again = requeues ? tasks.and(array.tally.ended()).size() : 0;
        return again == 0
                ? Optional.empty()
                : quotas.overflow(array.head.job, (long) array.tally.waiting() + again, List.of());
    }

    /** What the task is found to be may come from a command that is not stored yet. */
    private void changeOne(ArrayEntry array, Event.ChangeJob command, int index) {
        var reply = new Reply(command.ticket());
        pass(array, index, command, outbox.relay(reply.part()));
        Consumer<@Nullable String> done = reply.part();
        array.whenStored(() -> done.accept(null));
    }

    private void pass(ArrayEntry array, int index, Event.ChangeJob command, long ticket) {
        JobEntry task = arrays.wake(array, index);
        task.commands.add(command.forwarded(ticket, task.id()));
        agenda.add(task.id());
    }

    private void change(ArrayEntry array, Event.ChangeJob command, IndexSet tasks, Instant now) {
        arrays.clearLine(array);
        IndexSet busy = tasks.and(array.busy());
        var reply = new Reply(command.ticket());
        busy.stream().forEach(index -> {
            Consumer<@Nullable String> done = reply.part();
            // That a task has ended, or waits already, is no fault in a command to a range.
            boolean counts = switch (command.change()) {
                case RELEASE -> true;
                case CHECKPOINT, MIGRATE -> array.peek(index).status.phase() == Phase.RUNNING;
                default -> false;
            };
            pass(array, index, command, outbox.relay(refusal -> done.accept(counts ? refusal : null)));
        });
        Optional<String> refusal = changeBits(array, command, tasks.minus(busy), now);
        Consumer<@Nullable String> done = reply.part();
        array.unwritten.add(() -> done.accept(refusal.orElse(null)));
    }

    /** For all of an array, the head takes it for the tasks that wait, and those that run take what they still can. */
    private void update(ArrayEntry array, Event.ChangeJob command, @Nullable IndexSet some) {
        arrays.clearLine(array);
        var reply = new Reply(command.ticket());
        Consumer<@Nullable String> done = reply.part();
        var fields = new HashMap<>(command.fields());
        String throttle = fields.remove(JobRequest.ARRAY_THROTTLE);
        Event.ChangeJob rest = command.with(fields);
        IndexSet singly = some == null ? array.busy() : some.size() == 1 ? some : some.minus(array.tally.ended());
        long updated = array.tasks.values().stream()
                .filter(task -> task.run == null && !task.status.changes().isEmpty())
                .count();
        int more = fields.isEmpty() ? 0 : singly.minus(array.busy()).size();
        if (more > 0 && updated + more > MOST_UPDATED_SINGLY) {
            done.accept("update all of job " + array.head.id() + ", or at most " + MOST_UPDATED_SINGLY
                    + " waiting tasks of it");
            return;
        }
        if (throttle != null) {
            array.tally.throttle(ArraySpec.throttle(throttle));
        }
        boolean throughHead = some == null && (array.hasWaiting() || singly.isEmpty());
        if (!fields.isEmpty()) {
            singly.stream().forEach(index -> {
                Consumer<@Nullable String> part = reply.part();
                pass(array, index, rest, outbox.relay(refusal -> part.accept(throughHead ? null : refusal)));
            });
            if (throughHead) {
                array.head.commands.add(rest.forwarded(outbox.relay(reply.part()), array.head.id()));
                agenda.add(array.head.id());
            }
        }
        array.unwritten.add(() -> done.accept(null));
    }

    private static Optional<String> changeBits(ArrayEntry array, Event.ChangeJob command, IndexSet tasks, Instant now) {
        switch (command.change()) {
            case CANCEL -> array.drop(tasks, command.uid(), now);
            case HOLD -> array.tally.hold(tasks, command.isByAdminOf(array.head.job));
            case REQUEUE, REQUEUE_HOLD -> {
                if (!array.head.job.request().requeue().orElse(true)) {
                    return Optional.of("job " + array.head.id() + " " + Updates.NO_REQUEUE);
                }
                array.tally.requeue(tasks, command.key());
                if (command.change() == Event.JobChange.REQUEUE_HOLD) {
                    array.tally.hold(tasks, command.isByAdminOf(array.head.job));
                }
            }
            // Only tasks with entries run, or are updated singly.
            case SUSPEND, RESUME, UPDATE, CHECKPOINT, MIGRATE -> {}
            case RELEASE -> {
                array.faults.released();
                if (!array.tally.release(tasks, command.admin())) {
                    return Optional.of("some tasks of job " + array.head.id()
                            + " were held by an admin, and only an admin can release them");
                }
            }
        }
        return Optional.empty();
    }
}
