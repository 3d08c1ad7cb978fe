package io.karve.core.cluster;

import io.karve.core.job.Attempt;
import io.karve.core.node.Order;
import io.karve.core.node.ToNode;
import java.util.ArrayList;
import java.util.List;

/** The effects of one batch. */
final class Outbox {
    private final long term;
    private final List<Effect> effects = new ArrayList<>();

    Outbox(long term) {
        this.term = term;
    }

    void add(Effect effect) {
        effects.add(effect);
    }

    void order(String node, Order order) {
        add(new Effect.Send(node, new ToNode.OneOrder(term, order)));
    }

    void allOrders(String node, List<Order> orders) {
        add(new Effect.Send(node, new ToNode.AllOrders(term, orders)));
    }

    void forget(String node, Attempt attempt) {
        add(new Effect.Send(node, new ToNode.Forget(term, attempt)));
    }

    List<Effect> drain() {
        List<Effect> drained = List.copyOf(effects);
        effects.clear();
        return drained;
    }
}
