package io.karve.node.keeper.steps;

import io.karve.core.steps.Restatement;
import io.karve.core.steps.StepLayout;
import io.karve.core.steps.StepQueue;
import io.karve.jobspec.request.FurtherParts;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.node.keeper.journal.Entry;
import io.karve.node.keeper.journal.History;
import io.karve.node.keeper.journal.Journal;
import io.karve.node.keeper.waiting.Waits;
import io.karve.protocol.launch.Launch;
import io.karve.protocol.link.Call;
import io.karve.protocol.step.RunningStep;
import io.karve.protocol.step.StepCall;
import io.karve.protocol.step.StepId;
import io.karve.protocol.step.StepTurn;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** On a job's first node: numbers its steps, and keeps each waiting until the others leave it room. */
public final class Placements {
    private static final int MOST_AT_ONCE = 8192;
    private static final int MOST_KEY_CHARS = 128;

    /** One step, from its first call until it is released. */
    private static final class Ticket {
        final CompletableFuture<StepCall.Layout> layout = new CompletableFuture<>();
        final Lease lease = new Lease();
    }

    private record Placed(String key, RunningStep step) {}

    private final Launch launch;
    private final Journal journal;
    private final Patience patience;
    private final IntConsumer checkMayBegin;
    private final Map<String, Integer> numbers = new HashMap<>();
    private final Map<String, Ticket> tickets = new HashMap<>();
    private final Map<Integer, Placed> placed = new TreeMap<>();
    private @Nullable StepQueue queue;

    Placements(Launch launch, Journal journal, Patience patience, IntConsumer checkMayBegin) {
        this.launch = launch;
        this.journal = journal;
        this.patience = patience;
        this.checkMayBegin = checkMayBegin;
    }

    synchronized void adopt(History history) {
        history.all(Entry.StepNumbered.class).forEach(step -> numbers.put(step.key(), numbers.size()));
    }

    public Object answer(StepTurn<?> call) {
        switch (call) {
            case StepTurn.PlaceStep place -> {
                return place(place);
            }
            case StepTurn.WithdrawStep withdraw -> release(withdraw.key());
            case StepTurn.RenewStep renew -> keyOf(renew.step()).ifPresent(this::renew);
            case StepTurn.ReleaseStep release -> keyOf(release.step()).ifPresent(this::release);
        }
        return new Call.Done();
    }

    public synchronized List<RunningStep> running() {
        return placed.values().stream().map(Placed::step).toList();
    }

    /** The job is ending: those that wait are told so. */
    synchronized void stop(RuntimeException refusal) {
        tickets.values().forEach(ticket -> ticket.layout.completeExceptionally(refusal));
        List.copyOf(tickets.keySet()).forEach(this::forget);
        queue = null;
    }

    private StepTurn.Placement place(StepTurn.PlaceStep call) {
        CompletableFuture<StepCall.Layout> layout = enter(call).layout;
        Duration wait = Collections.min(List.of(call.patience(), Call.LONGEST_WAIT));
        if (!layout.isDone() && !Waits.forAny(Instant.now().plus(wait), layout)) {
            return new StepTurn.Placement(null);
        }
        if (layout.isCompletedExceptionally()) {
            throw new InvalidInputException(String.valueOf(layout.exceptionNow().getMessage()));
        }
        return new StepTurn.Placement(layout.resultNow());
    }

    private synchronized Ticket enter(StepTurn.PlaceStep call) {
        String key = call.key();
        Ticket known = tickets.get(key);
        if (known != null) {
            known.lease.renew();
            return known;
        }
        checkMayBegin.accept(numbers.size());
        if (key.length() > MOST_KEY_CHARS) {
            throw new InvalidInputException("a step's key may have " + MOST_KEY_CHARS + " characters");
        }
        if (tickets.size() >= MOST_AT_ONCE) {
            throw new InvalidInputException("a job may have " + MOST_AT_ONCE + " steps that run or wait");
        }
        if (call.wishes().isEmpty() || call.wishes().size() > FurtherParts.MOST) {
            throw new InvalidInputException("a step has 1 to " + FurtherParts.MOST + " parts");
        }
        List<StepQueue.Grant> grants = queue().add(
                        key,
                        call.wishes().stream()
                                .map(wish -> new StepQueue.Wish(wish.part(), JobRequest.fromMap(wish.options())))
                                .toList(),
                        call.sharing());
        var ticket = new Ticket();
        tickets.put(key, ticket);
        Thread.startVirtualThread(() -> {
            if (ticket.lease.lapses(patience)) {
                release(key);
            }
        });
        grant(grants);
        return ticket;
    }

    private StepQueue queue() {
        if (queue == null) {
            queue = new StepQueue(launch.parts().stream()
                    .map(part ->
                            new Restatement(JobRequest.fromMap(part.options()), part.partition(), part.allocation()))
                    .toList());
        }
        return queue;
    }

    private void grant(List<StepQueue.Grant> first) {
        for (var grants = new ArrayDeque<>(first); !grants.isEmpty(); ) {
            StepQueue.Grant grant = grants.remove();
            Ticket ticket = Objects.requireNonNull(tickets.get(grant.key()));
            try {
                ticket.layout.complete(record(grant.key(), grant.layouts()));
            } catch (IOException | InvalidInputException e) {
                ticket.layout.completeExceptionally(e);
                forget(grant.key());
                grants.addAll(queue().remove(grant.key()));
            }
        }
    }

    private StepCall.Layout record(String key, List<StepLayout> layouts) throws IOException {
        if (!numbers.containsKey(key)) {
            checkMayBegin.accept(numbers.size());
            journal.write(new Entry.StepNumbered(key));
            numbers.put(key, numbers.size());
        }
        var id = new StepId(launch.attempt(), numbers.get(key));
        var parts = new ArrayList<StepCall.Part>();
        var sections = new ArrayList<StepCall.Section>();
        int tasks = 0;
        for (StepLayout layout : layouts) {
            sections.add(new StepCall.Section(parts.size(), layout.request().toMap()));
            int before = tasks;
            layout.places()
                    .forEach(place -> parts.add(new StepCall.Part(
                            place.node(),
                            IndexSet.of(place.ranks().stream().map(rank -> before + rank)),
                            place.slots(),
                            place.memory(),
                            place.gpus())));
            tasks += layout.tasks();
        }
        var step = new RunningStep(
                id,
                layouts.getFirst().request().name().orElse(launch.name()),
                parts.stream().map(StepCall.Part::node).toList(),
                tasks,
                parts.stream().mapToInt(StepCall.Part::cpus).sum(),
                Instant.now());
        placed.put(id.number(), new Placed(key, step));
        return new StepCall.Layout(id, sections.removeFirst().options(), parts, sections);
    }

    private synchronized Optional<String> keyOf(StepId step) {
        return Optional.ofNullable(placed.get(step.number())).map(Placed::key);
    }

    private synchronized void renew(String key) {
        Optional.ofNullable(tickets.get(key)).ifPresent(ticket -> ticket.lease.renew());
    }

    private synchronized void release(String key) {
        if (tickets.containsKey(key)) {
            forget(key);
            grant(queue().remove(key));
        }
    }

    private void forget(String key) {
        Ticket ticket = Objects.requireNonNull(tickets.remove(key));
        ticket.lease.end();
        ticket.layout.completeExceptionally(new InvalidInputException("the step was withdrawn"));
        Optional.ofNullable(numbers.get(key)).ifPresent(placed::remove);
    }
}
