package io.karve.core.node;

import io.karve.core.hardware.Share;
import io.karve.core.job.Attempt;
import io.karve.jobspec.value.Memory;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Stands between the operator and the keeper: it obeys only the highest term, refuses a share that is taken, and turns
 * repeated orders into single acts. One thread owns it.
 */
public final class NodeMachine {
    private final String bootId;
    private final Memory memory;
    private final Map<Attempt, Slot> slots = new LinkedHashMap<>();
    private final List<NodeEffect> effects = new ArrayList<>();
    private long term;
    private boolean hasOperator;
    private boolean hasKeeper;

    /** The memory is all that the node has, and the term the last one persisted, or 0. */
    public NodeMachine(String bootId, Memory memory, long term) {
        this.bootId = bootId;
        this.memory = memory;
        this.term = term;
    }

    public List<NodeEffect> on(NodeEvent event, Instant now) {
        switch (event) {
            case NodeEvent.OperatorConnected _ -> {
                hasOperator = true;
                reportAll();
            }
            case NodeEvent.OperatorLost _ -> hasOperator = false;
            case NodeEvent.OperatorSaid(ToNode message) -> hear(message, now);
            case NodeEvent.KeeperInventory(List<Holding> holdings) -> {
                hasKeeper = true;
                slots.values().removeIf(slot -> slot.kept);
                holdings.forEach(this::note);
                reportAll();
            }
            case NodeEvent.KeeperProgress(Holding holding) -> {
                note(holding);
                report(new FromNode.OneHolding(holding));
            }
        }
        List<NodeEffect> result = List.copyOf(effects);
        effects.clear();
        return result;
    }

    private void hear(ToNode message, Instant now) {
        if (message.term() < term) {
            return;
        }
        if (message.term() > term) {
            term = message.term();
            effects.add(new NodeEffect.PersistTerm(term));
        }
        if (!hasKeeper) {
            return;
        }
        switch (message) {
            case ToNode.AllOrders all -> {
                Set<Attempt> wanted = all.orders().stream().map(Order::attempt).collect(Collectors.toSet());
                slots.forEach((attempt, slot) -> {
                    if (!wanted.contains(attempt)) {
                        stop(attempt, slot);
                    }
                });
                // Those that it knows go first, since one may lend its cores to a new one.
                all.orders().stream()
                        .sorted(Comparator.comparing(order -> !slots.containsKey(order.attempt())))
                        .forEach(order -> obey(order, now));
            }
            case ToNode.OneOrder one -> obey(one.order(), now);
            case ToNode.Forget forget -> forget(forget.attempt());
        }
    }

    private void obey(Order order, Instant now) {
        Slot slot = slots.get(order.attempt());
        if (order.want() == Order.Want.STOP) {
            if (slot == null) {
                endUnheld(order, End.Cause.STOPPED, "", now);
            } else {
                if (order.timing() != null && order.timing().yields() != Timing.Yield.NOT) {
                    retime(order, slot);
                }
                stop(order.attempt(), slot);
            }
            return;
        }
        if (slot == null) {
            Optional<String> objection = objection(order.share());
            if (objection.isPresent()) {
                endUnheld(order, End.Cause.REFUSED, objection.get(), now);
                return;
            }
            slot = new Slot(order.share(), true);
            slots.put(order.attempt(), slot);
            effects.add(new NodeEffect.Hold(order.attempt(), order.share()));
        }
        retime(order, slot);
        if (order.want() == Order.Want.RUN && slot.asked == Order.Want.HOLD) {
            slot.asked = Order.Want.RUN;
            effects.add(new NodeEffect.Run(order.attempt()));
        }
    }

    private void retime(Order order, Slot slot) {
        Timing timing = order.timing();
        if (timing != null && !timing.equals(slot.timing)) {
            slot.timing = timing;
            if (slot.asked != Order.Want.STOP) {
                effects.add(new NodeEffect.Retime(order.attempt(), timing));
            }
        }
    }

    private Optional<String> objection(Share share) {
        if (!share.bootId().equals(bootId)) {
            return Optional.of("the node has rebooted since the share was given");
        }
        long megabytes = share.memory().megabytes();
        for (Map.Entry<Attempt, Slot> entry : slots.entrySet()) {
            Slot other = entry.getValue();
            if (other.hasEnded()) {
                continue;
            }
            megabytes += other.share.memory().megabytes();
            boolean lends = other.timing != null && other.timing.yields() == Timing.Yield.CORES;
            if (lends ? other.share.sharesDevices(share) : other.share.overlaps(share)) {
                return Optional.of("job " + entry.getKey().job() + " holds some of the same cores or GPUs");
            }
        }
        return megabytes > memory.megabytes()
                ? Optional.of("the node has not that much memory left")
                : Optional.empty();
    }

    private void stop(Attempt attempt, Slot slot) {
        if (slot.asked != Order.Want.STOP) {
            slot.asked = Order.Want.STOP;
            effects.add(new NodeEffect.Stop(attempt));
        }
    }

    /** Ends an attempt that the keeper never heard of. The slot stays, so that a repeated order cannot start it. */
    private void endUnheld(Order order, End.Cause cause, String message, Instant now) {
        var end = new End(cause, null, message, null, now, List.of());
        var holding = new Holding(order.attempt(), order.share(), Holding.Stage.ENDED, end);
        var slot = new Slot(order.share(), false);
        slot.note(holding);
        slots.put(order.attempt(), slot);
        report(new FromNode.OneHolding(holding));
    }

    private void forget(Attempt attempt) {
        Slot slot = slots.get(attempt);
        if (slot != null && slot.hasEnded()) {
            slots.remove(attempt);
            if (slot.kept) {
                effects.add(new NodeEffect.Drop(attempt));
            }
        }
    }

    private void note(Holding holding) {
        slots.compute(
                        holding.attempt(),
                        (_, slot) -> slot != null && slot.kept ? slot : new Slot(holding.share(), true))
                .note(holding);
    }

    private void reportAll() {
        report(new FromNode.AllHoldings(
                bootId,
                slots.values().stream()
                        .flatMap(slot -> Stream.ofNullable(slot.known))
                        .toList()));
    }

    private void report(FromNode message) {
        if (hasOperator && hasKeeper) {
            effects.add(new NodeEffect.Report(message));
        }
    }

    /** One attempt: what the keeper was asked, and what it has confirmed. Only the latter is reported. */
    private static final class Slot {
        final Share share;
        final boolean kept;
        Order.Want asked = Order.Want.HOLD;

        @Nullable
        Holding known;

        @Nullable
        Timing timing;

        Slot(Share share, boolean kept) {
            this.share = share;
            this.kept = kept;
        }

        void note(Holding holding) {
            known = holding;
            if (hasEnded()) {
                asked = Order.Want.STOP;
            } else if (holding.stage().isPastHeld() && asked == Order.Want.HOLD) {
                asked = Order.Want.RUN;
            }
        }

        boolean hasEnded() {
            return known != null && known.stage() == Holding.Stage.ENDED;
        }
    }
}
