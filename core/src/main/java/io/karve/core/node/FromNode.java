package io.karve.core.node;

import java.util.List;

/** From a node's state machine to the cluster's. */
public sealed interface FromNode {
    /** The first message of every connection. The agent adds the stakes, which it has from the launches. */
    record AllHoldings(String bootId, List<Holding> holdings, List<Stake> stakes) implements FromNode {
        public AllHoldings(String bootId, List<Holding> holdings) {
            this(bootId, holdings, List.of());
        }

        public AllHoldings with(List<Stake> known) {
            return new AllHoldings(bootId, holdings, known);
        }
    }

    record OneHolding(Holding holding) implements FromNode {}
}
