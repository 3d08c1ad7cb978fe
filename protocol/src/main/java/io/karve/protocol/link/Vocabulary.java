package io.karve.protocol.link;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The messages that one end accepts, by name. Nothing else is ever decoded there. */
public final class Vocabulary {
    private final Map<String, Class<? extends Message>> types = new TreeMap<>();

    /** Takes message records, and sealed interfaces of them. */
    @SafeVarargs
    public Vocabulary(Class<? extends Message>... families) {
        for (var family : families) {
            add(family);
        }
    }

    private void add(Class<? extends Message> type) {
        if (type.isSealed()) {
            for (Class<?> permitted : type.getPermittedSubclasses()) {
                add(permitted.asSubclass(Message.class));
            }
        } else if (types.put(type.getSimpleName(), type) != null) {
            throw new IllegalArgumentException("two messages are named " + type.getSimpleName());
        }
    }

    public Optional<Class<? extends Message>> find(String name) {
        return Optional.ofNullable(types.get(name));
    }

    public List<Class<? extends Message>> types() {
        return List.copyOf(types.values());
    }
}
