package io.karve.core.node;

import java.util.List;

/** Something that a node's state machine is told. */
public sealed interface NodeEvent {
    /** The agent has registered on a new stream. Nothing more of an older stream may follow. */
    record OperatorConnected() implements NodeEvent {}

    record OperatorLost() implements NodeEvent {}

    record OperatorSaid(ToNode message) implements NodeEvent {}

    /** All that the keeper has, first on each connection to it. */
    record KeeperInventory(List<Holding> holdings) implements NodeEvent {}

    record KeeperProgress(Holding holding) implements NodeEvent {}
}
