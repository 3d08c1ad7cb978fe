package io.karve.core.node;

import java.util.List;

/** From a node's state machine to the cluster's. */
public sealed interface FromNode {
    /** The first message of every connection. */
    record AllHoldings(String bootId, List<Holding> holdings) implements FromNode {}

    record OneHolding(Holding holding) implements FromNode {}
}
