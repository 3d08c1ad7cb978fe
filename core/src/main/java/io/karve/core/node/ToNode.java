package io.karve.core.node;

import io.karve.core.job.Attempt;
import java.util.List;

/** From the cluster's state machine to a node's. A node obeys only the highest term it has seen. */
public sealed interface ToNode {
    long term();

    /** Every order that stands, sent in answer to {@link FromNode.AllHoldings}. */
    record AllOrders(long term, List<Order> orders) implements ToNode {}

    record OneOrder(long term, Order order) implements ToNode {}

    /** The attempt's end is stored, in its Job and in accounting. */
    record Forget(long term, Attempt attempt) implements ToNode {}
}
