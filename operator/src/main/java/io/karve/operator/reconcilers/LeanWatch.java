package io.karve.operator.reconcilers;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.dsl.Informable;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.fabric8.kubernetes.client.informers.cache.BasicItemStore;
import io.fabric8.kubernetes.client.informers.cache.Cache;
import io.karve.operator.loop.Feed;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Feeds a kind of which there are tens of thousands. A reconciler's cache would hold each of them whole; this one holds
 * their names and versions, and its one list, read in pages, is also what the loop is restored from.
 */
public final class LeanWatch<R extends HasMetadata> implements AutoCloseable {
    private static final long PAGE = 500;

    private final Feed<R> feed;
    private final Supplier<R> blank;
    private final Consumer<R> trim;
    private final BiPredicate<R, R> isNews;
    private final SharedIndexInformer<R> informer;

    /** All that exist, until the loop is restored from them. */
    private @Nullable Map<String, R> listed = new LinkedHashMap<>();

    /** {@code trim} takes out of a resource what is large and never read. {@code isNews} gets its new and old state. */
    public LeanWatch(Informable<R> kind, Feed<R> feed, Supplier<R> blank, Consumer<R> trim, BiPredicate<R, R> isNews) {
        this.feed = feed;
        this.blank = blank;
        this.trim = trim;
        this.isNews = isNews;
        // A list with a limit is never answered from a stale cache.
        informer =
                kind.withLimit(PAGE).runnableInformer(0).removeNamespaceIndex().itemStore(new Names());
    }

    /** Completes once all are listed. Calls {@code fail} if the watch later ends for good. */
    public CompletableFuture<?> start(Consumer<String> fail) {
        return informer.start()
                .toCompletableFuture()
                .thenRun(() -> informer.stopped().whenComplete((_, fault) -> {
                    if (fault != null) {
                        fail.accept(
                                "the watch of " + informer.getApiTypeClass().getSimpleName() + " has ended: " + fault);
                    }
                }));
    }

    /** On the loop, once. */
    public void restore() {
        long version = Long.parseLong(informer.lastSyncResourceVersion());
        Collection<R> all = takeListed();
        feed.restore(
                all,
                all.stream()
                        .mapToLong(resource ->
                                Long.parseLong(resource.getMetadata().getResourceVersion()))
                        .reduce(version, Math::max));
    }

    private synchronized Collection<R> takeListed() {
        Collection<R> all = Objects.requireNonNull(listed).values();
        listed = null;
        return all;
    }

    private synchronized void changed(String key, R after, @Nullable R before) {
        after.getMetadata().setManagedFields(List.of());
        trim.accept(after);
        if (listed != null) {
            listed.put(key, after);
        } else if (before == null || isNews.test(after, before)) {
            feed.changed(after);
        }
    }

    private synchronized void deleted(String key, R last) {
        if (listed != null) {
            listed.remove(key);
        } else {
            feed.deleted(last);
        }
    }

    /** It hears of each change on the informer's own thread, so no listener is behind when the list is taken. */
    private final class Names extends BasicItemStore<R> {
        Names() {
            super(Cache::metaNamespaceKeyFunc);
        }

        @Override
        public @Nullable R put(String key, R resource) {
            ObjectMeta whole = resource.getMetadata();
            var kept = new ObjectMeta();
            kept.setNamespace(whole.getNamespace());
            kept.setName(whole.getName());
            kept.setUid(whole.getUid());
            kept.setResourceVersion(whole.getResourceVersion());
            kept.setGeneration(whole.getGeneration());
            R name = blank.get();
            name.setMetadata(kept);
            R before = super.put(key, name);
            changed(key, resource, before);
            return before;
        }

        @Override
        public @Nullable R remove(String key) {
            R last = super.remove(key);
            if (last != null) {
                deleted(key, last);
            }
            return last;
        }

        @Override
        public boolean isFullState() {
            return false;
        }
    }

    @Override
    public void close() {
        informer.stop();
    }
}
