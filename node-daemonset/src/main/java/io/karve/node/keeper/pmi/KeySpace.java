package io.karve.node.keeper.pmi;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.karve.jobspec.value.InvalidInputException;
import io.karve.protocol.link.Allowance;
import io.karve.protocol.step.MpiWorld;
import java.io.EOFException;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** What a step's ranks have put. A rank sees its own node's values at once, and the others' after a barrier. */
final class KeySpace implements AutoCloseable {
    static final int MOST_KEY_CHARS = 256;
    static final int MOST_VALUE_CHARS = 1024;
    private static final int ENTRY_OVERHEAD = 128;

    private final MpiWorld world;
    private final int localRanks;
    private final Fences fences;
    private final Allowance.Tab memory;
    private final Map<String, String> values = new HashMap<>();
    private final Map<String, String> ofNode = new HashMap<>();
    private final Set<String> unshared = new LinkedHashSet<>();
    private String unparsed = "";
    private @Nullable String mapping;
    private int arrived;
    private int barriers;
    private boolean closed;

    KeySpace(MpiWorld world, Fences fences, Allowance memory) {
        this.world = world;
        localRanks = world.localRanks().size();
        this.fences = fences;
        this.memory = memory.open();
    }

    synchronized void put(String key, String value) {
        store(values, key, value);
        unshared.add(key);
    }

    synchronized Optional<String> get(String key) {
        return Optional.ofNullable(values.get(key));
    }

    synchronized String mapping() {
        if (mapping == null) {
            mapping = ProcessMapping.of(world.ranks());
        }
        return mapping;
    }

    synchronized void putForNode(String key, String value) {
        store(ofNode, key, value);
        notifyAll();
    }

    synchronized Optional<String> getForNode(String key, boolean wait) throws IOException {
        await(() -> !wait || world.size() == 1 || ofNode.containsKey(key));
        return Optional.ofNullable(ofNode.get(key));
    }

    /** Returns when every rank of the step has called it. */
    void barrier() throws IOException {
        if (world.size() == 1) {
            return;
        }
        int number;
        StringBuilder brought = null;
        synchronized (this) {
            number = barriers;
            if (++arrived == localRanks) {
                arrived = 0;
                brought = new StringBuilder();
                for (String key : unshared) {
                    brought.append(key).append('\0').append(values.get(key)).append('\0');
                }
                unshared.clear();
            }
        }
        if (brought != null) {
            fences.bring(brought.toString().getBytes(ISO_8859_1), true, this::take);
        }
        await(() -> barriers > number);
    }

    @Override
    public synchronized void close() {
        closed = true;
        values.clear();
        ofNode.clear();
        unshared.clear();
        memory.close();
        notifyAll();
    }

    private synchronized void take(byte[] piece, boolean last) {
        String text = unparsed + new String(piece, ISO_8859_1);
        int from = 0;
        while (true) {
            int middle = text.indexOf('\0', from);
            int end = middle < 0 ? -1 : text.indexOf('\0', middle + 1);
            if (end < 0) {
                break;
            }
            store(values, text.substring(from, middle), text.substring(middle + 1, end));
            from = end + 1;
        }
        if (text.length() - from > (last ? 0 : MOST_KEY_CHARS + MOST_VALUE_CHARS + 1)) {
            throw new InvalidInputException("another node's ranks do not speak PMI; build all with one MPI library");
        }
        unparsed = text.substring(from);
        if (last) {
            barriers++;
            notifyAll();
        }
    }

    private void store(Map<String, String> map, String key, String value) {
        if (key.length() > MOST_KEY_CHARS || value.length() > MOST_VALUE_CHARS) {
            throw new InvalidInputException(
                    "a key may have " + MOST_KEY_CHARS + " characters, and a value " + MOST_VALUE_CHARS);
        }
        if (!closed) {
            String old = map.get(key);
            memory.add(
                    old == null
                            ? ENTRY_OVERHEAD + key.length() + value.length()
                            : Math.max(0, value.length() - old.length()));
            map.put(key, value);
        }
    }

    private synchronized void await(BooleanSupplier condition) throws IOException {
        while (!condition.getAsBoolean()) {
            if (closed) {
                throw new EOFException("the step has ended");
            }
            try {
                wait();
            } catch (InterruptedException e) {
                throw new IllegalStateException("the keeper interrupts no thread", e);
            }
        }
    }
}
