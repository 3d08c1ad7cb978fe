package io.karve.core.cluster;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Stores each node's upkeep, one write at a time, and answers the commands that a write covers. */
final class OutageWrites {
    private record Write(List<Long> tickets, List<Long> laterTickets) {}

    private final Outbox outbox;
    private final Map<String, Write> underWay = new HashMap<>();

    OutageWrites(Outbox outbox) {
        this.outbox = outbox;
    }

    void store(NodeEntry node, List<Long> tickets) {
        Write write = underWay.get(node.name());
        if (write != null) {
            write.laterTickets().addAll(tickets);
        } else if (node.upkeep.equals(node.stored)) {
            answer(tickets);
        } else {
            node.sent = node.upkeep;
            underWay.put(node.name(), new Write(tickets, new ArrayList<>()));
            outbox.add(new Effect.WriteNode(node.name(), node.upkeep));
        }
    }

    void written(NodeEntry node) {
        Write write = underWay.remove(node.name());
        if (write != null) {
            node.stored = node.sent;
            answer(write.tickets());
            store(node, write.laterTickets());
        }
    }

    void abandon(String node) {
        Write write = underWay.remove(node);
        if (write != null) {
            Stream.concat(write.tickets().stream(), write.laterTickets().stream())
                    .forEach(ticket -> outbox.add(new Effect.Answer(ticket, "node " + node + " has been deleted")));
        }
    }

    private void answer(List<Long> tickets) {
        tickets.forEach(ticket -> outbox.add(new Effect.Answer(ticket, null)));
    }
}
