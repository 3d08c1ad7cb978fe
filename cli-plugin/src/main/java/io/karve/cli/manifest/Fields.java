package io.karve.cli.manifest;

import java.util.LinkedHashMap;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.function.Consumer;

/** A mapping that keeps the order in which it is filled. A path is keys between dots, and mappings that stay empty are left out. */
public final class Fields {
    final SequencedMap<String, Object> entries = new LinkedHashMap<>();

    /** The value is a string, a number, a boolean, a map, other fields, or a collection of those. */
    public Fields set(String path, Object value) {
        int dot = path.lastIndexOf('.');
        (dot < 0 ? this : in(path.substring(0, dot))).entries.put(path.substring(dot + 1), value);
        return this;
    }

    public Fields setFirst(String key, Object value) {
        entries.putFirst(key, value);
        return this;
    }

    public Consumer<Object> setter(String path) {
        return value -> set(path, value);
    }

    public Fields in(String path) {
        Fields inner = this;
        for (String key : path.split("\\.", -1)) {
            inner = (Fields) inner.entries.computeIfAbsent(key, _ -> new Fields());
        }
        return inner;
    }

    public Optional<Object> get(String key) {
        return Optional.ofNullable(entries.get(key));
    }

    public boolean isEmpty() {
        return entries.values().stream().allMatch(value -> value instanceof Fields inner && inner.isEmpty());
    }
}
