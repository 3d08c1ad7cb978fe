package io.karve.operator.loop;

import io.fabric8.kubernetes.client.CustomResource;
import io.karve.operator.store.Ref;
import io.karve.operator.store.StatusWriter;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The resources of one kind that are resolved together, each with its status. Only the loop calls this. */
public final class Register<R extends CustomResource<?, ?>, E extends Register.Entry<R, ?>> {
    /** The newest version of a resource, and its status as last written. */
    public static class Entry<R extends CustomResource<?, S>, S> {
        private final StatusWriter.Slot slot;
        private R resource;
        private @Nullable S status;

        protected Entry(StatusWriter.Slot slot, R resource) {
            this.slot = slot;
            this.resource = resource;
            status = resource.getStatus();
        }

        public final R resource() {
            return resource;
        }

        public final Ref ref() {
            return slot.ref();
        }

        public final @Nullable S status() {
            return status;
        }

        public final Instant created() {
            return Instant.parse(resource.getMetadata().getCreationTimestamp());
        }

        /** Writes only a change. */
        public final void publish(S present) {
            if (!present.equals(status)) {
                status = present;
                slot.write(present, () -> {});
            }
        }
    }

    private final Loop loop;
    private final StatusWriter writer;
    private final BiFunction<StatusWriter.Slot, R, E> newEntry;
    private final Runnable resolver;
    private final Feed<R> feed;
    private final Map<String, E> entries = new TreeMap<>();
    private boolean stale;

    public Register(Loop loop, StatusWriter writer, BiFunction<StatusWriter.Slot, R, E> newEntry, Runnable resolver) {
        this.loop = loop;
        this.writer = writer;
        this.newEntry = newEntry;
        this.resolver = resolver;
        feed = new Feed<>(loop, this::put, this::remove);
    }

    public Feed<R> feed() {
        return feed;
    }

    private void put(R resource) {
        Entry<R, ?> entry = entries.computeIfAbsent(
                resource.getMetadata().getName(),
                _ -> newEntry.apply(writer.slot(resource, () -> feed.deleted(resource)), resource));
        entry.resource = resource;
        resolveSoon();
    }

    private void remove(String name) {
        entries.remove(name);
        resolveSoon();
    }

    /** Once for all the changes that are already queued, such as a thousand nodes that join. */
    public void resolveSoon() {
        if (!stale) {
            stale = true;
            loop.execute(() -> {
                stale = false;
                resolver.run();
            });
        }
    }

    /** Those of one second go by name. */
    public List<E> oldestFirst() {
        return entries.values().stream()
                .sorted(Comparator.comparing(Entry::created))
                .toList();
    }
}
