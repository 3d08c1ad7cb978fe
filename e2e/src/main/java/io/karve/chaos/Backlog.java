package io.karve.chaos;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Hands out the orders no faster than the cluster runs them, so that submissions meet faults from start to end. */
final class Backlog {
    private static final int LONGEST_QUEUE = 250;

    /** A small campaign is stretched to this, which gives every kind of fault its turn. */
    private static final Duration SHORTEST = Duration.ofMinutes(6);

    private final List<Order> orders;
    private final Instant began = Instant.now();
    private int taken;
    private int queued;

    Backlog(List<Order> orders) {
        this.orders = orders;
    }

    /** With its number. */
    synchronized Optional<Map.Entry<Integer, Order>> take() throws InterruptedException {
        while (taken < orders.size()) {
            Instant due = began.plus(SHORTEST.multipliedBy(taken).dividedBy(orders.size()));
            if (queued < LONGEST_QUEUE && !Instant.now().isBefore(due)) {
                queued++;
                taken++;
                return Optional.of(Map.entry(taken, orders.get(taken - 1)));
            }
            wait(100);
        }
        return Optional.empty();
    }

    synchronized void queueHas(int jobs) {
        queued = jobs;
        notifyAll();
    }

    synchronized String progress() {
        return taken + " of " + orders.size() + " submissions, " + queued + " in the queue";
    }
}
