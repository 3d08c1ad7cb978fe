package io.karve.core.cluster;

import io.karve.core.site.Outage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Stores each node's outage, one write at a time, and answers the commands that a write covers. */
final class OutageWrites {
    private record Write(@Nullable Outage outage, List<Long> tickets, List<Long> laterTickets) {}

    private final Outbox outbox;
    private final Map<String, Write> underWay = new HashMap<>();

    OutageWrites(Outbox outbox) {
        this.outbox = outbox;
    }

    void store(NodeEntry node, List<Long> tickets) {
        Write write = underWay.get(node.name());
        if (write != null) {
            write.laterTickets().addAll(tickets);
        } else if (Objects.equals(node.outage, node.storedOutage)) {
            answer(tickets);
        } else {
            underWay.put(node.name(), new Write(node.outage, tickets, new ArrayList<>()));
            outbox.add(new Effect.WriteNode(node.name(), node.outage));
        }
    }

    void written(NodeEntry node) {
        Write write = underWay.remove(node.name());
        if (write != null) {
            node.storedOutage = write.outage();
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
