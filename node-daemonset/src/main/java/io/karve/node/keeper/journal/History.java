package io.karve.node.keeper.journal;

import java.util.List;
import java.util.Optional;

/** What a journal says of its attempt. */
public record History(List<Entry> entries) {
    public static final History NONE = new History(List.of());

    public <T extends Entry> List<T> all(Class<T> kind) {
        return entries.stream().filter(kind::isInstance).map(kind::cast).toList();
    }

    public <T extends Entry> Optional<T> first(Class<T> kind) {
        return all(kind).stream().findFirst();
    }
}
