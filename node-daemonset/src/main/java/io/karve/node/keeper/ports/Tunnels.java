package io.karve.node.keeper.ports;

import io.karve.core.job.Owner;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.node.keeper.steps.Steps;
import io.karve.node.keeper.waiting.Waits;
import io.karve.protocol.link.Call;
import io.karve.protocol.link.CallException;
import io.karve.protocol.step.PortCall;
import java.io.IOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The forwarded connections of one attempt on this node. They end with it, or when their client has long been silent. */
public final class Tunnels {
    private static final int MOST_TUNNELS = 512;
    private static final int MOST_KEY_CHARS = 128;

    /** Its tunnel is absent until it has connected. */
    private static final class Slot {
        final CompletableFuture<Boolean> closed = new CompletableFuture<>();
        volatile @Nullable Tunnel tunnel;
    }

    private final OwnListeners listeners;
    private final Steps.Site site;
    private final Map<String, Slot> slots = new HashMap<>();
    private boolean ended;

    public Tunnels(Owner owner, Supplier<Set<Long>> processes, Steps.Site site) {
        listeners = new OwnListeners(owner, processes);
        this.site = site;
    }

    public Object answer(PortCall<?> call) {
        try {
            return switch (call) {
                case PortCall.OpenPort open -> open(open);
                case PortCall.ReadPort read -> find(read.key()).read(read.offset());
                case PortCall.WritePort write -> find(write.key()).write(write);
                case PortCall.ClosePort close -> close(close.key());
            };
        } catch (IOException e) {
            throw new CallException(CallException.Kind.INVALID, String.valueOf(e.getMessage()));
        }
    }

    public synchronized void closeAll() {
        ended = true;
        List.copyOf(slots.keySet()).forEach(this::close);
    }

    private Call.Done open(PortCall.OpenPort call) throws IOException {
        Slot slot = reserve(call);
        synchronized (slot) {
            if (slot.tunnel == null) {
                try {
                    var tunnel = new Tunnel(listeners.connect(call.port()), site.backlog());
                    slot.tunnel = tunnel;
                    var _ = slot.closed.thenRun(tunnel::close);
                    Thread.startVirtualThread(() -> closeWhenAbandoned(call.key(), slot, tunnel));
                } catch (IOException | RuntimeException e) {
                    close(call.key());
                    throw e;
                }
            }
        }
        return new Call.Done();
    }

    private synchronized Slot reserve(PortCall.OpenPort call) {
        if (ended) {
            throw new InvalidInputException("the job has ended");
        }
        if (call.key().length() > MOST_KEY_CHARS || call.port() < 1 || call.port() > 0xFFFF) {
            throw new InvalidInputException("a connection needs a short key, and a port from 1 to 65535");
        }
        if (slots.size() >= MOST_TUNNELS && !slots.containsKey(call.key())) {
            throw new InvalidInputException("a job may have " + MOST_TUNNELS + " forwarded connections on a node");
        }
        return slots.computeIfAbsent(call.key(), _ -> new Slot());
    }

    private void closeWhenAbandoned(String key, Slot slot, Tunnel tunnel) {
        while (!Waits.forAny(tunnel.heard().plus(site.patience()), slot.closed)) {
            if (tunnel.heard().plus(site.patience()).isBefore(Instant.now())) {
                close(key);
            }
        }
    }

    private synchronized Tunnel find(String key) {
        Slot slot = slots.get(key);
        Tunnel tunnel = slot == null ? null : slot.tunnel;
        if (tunnel == null) {
            throw new CallException(CallException.Kind.NOT_FOUND, "the connection is not open on this node");
        }
        return tunnel;
    }

    private synchronized Call.Done close(String key) {
        Slot slot = slots.remove(key);
        if (slot != null) {
            slot.closed.complete(true);
        }
        return new Call.Done();
    }
}
