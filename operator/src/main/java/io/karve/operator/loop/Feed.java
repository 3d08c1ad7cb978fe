package io.karve.operator.loop;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.KubernetesResourceList;
import io.fabric8.kubernetes.client.informers.cache.Cache;
import io.karve.crds.KarveResource;
import java.lang.System.Logger.Level;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedSet;
import java.util.function.Consumer;

/**
 * The resources of one kind, on their way to the loop. They come from a list, a watch and the replies to creates, in any
 * order; only what is newer than what the loop holds gets through.
 */
public final class Feed<R extends HasMetadata> {
    private static final System.Logger LOG = System.getLogger(Feed.class.getName());
    private static final int REMEMBERED_DELETIONS = 10_000;

    private record Held(String uid, long version) {}

    private final Loop loop;
    private final Consumer<R> put;
    private final Consumer<String> remove;
    private final Map<String, Held> held = new HashMap<>();
    private final SequencedSet<String> deletedUids = new LinkedHashSet<>();
    private volatile long listedAt;

    /** Removal is by namespace/name, and comes before the put of another resource with that name. */
    public Feed(Loop loop, Consumer<R> put, Consumer<String> remove) {
        this.loop = loop;
        this.put = put;
        this.remove = remove;
    }

    /** On the loop. */
    public void restore(KubernetesResourceList<R> list) {
        restore(list.getItems(), Long.parseLong(list.getMetadata().getResourceVersion()));
    }

    /** On the loop, with all that existed at that resource version. */
    public void restore(Collection<R> resources, long version) {
        for (R resource : resources) {
            try {
                accept(resource);
            } catch (RuntimeException e) {
                LOG.log(Level.ERROR, "passing over " + resource.getKind() + " " + key(resource), e);
            }
        }
        listedAt = version;
    }

    /**
     * Any thread. Passes over the operator's own status writes, but not the first change since the list: a write of an
     * earlier operator can only be that one.
     */
    public boolean isNews(R after, R before) {
        return !Objects.equals(
                        after.getMetadata().getGeneration(),
                        before.getMetadata().getGeneration())
                || after.isMarkedForDeletion()
                || !held(after).uid().equals(held(before).uid())
                || listedAt == 0
                || held(before).version() <= listedAt;
    }

    public void changed(R resource) {
        loop.execute(() -> accept(resource));
    }

    public void deleted(R resource) {
        loop.execute(onDeletion(resource));
    }

    /** What to run on the loop should this resource turn out to be gone. It does not keep the resource in memory. */
    public Runnable onDeletion(R resource) {
        String key = key(resource);
        var last = held(resource);
        return () -> {
            var known = held.get(key);
            if (known != null && (known.uid().equals(last.uid()) || known.version() < last.version())) {
                drop(key, known);
            }
            remember(last.uid());
        };
    }

    /** On the loop. */
    public void accept(R resource) {
        String key = key(resource);
        var offered = held(resource);
        var known = held.get(key);
        long newest = known == null ? listedAt : Math.max(listedAt, known.version());
        if (offered.version() <= newest || deletedUids.contains(offered.uid())) {
            return;
        }
        if (known != null && !known.uid().equals(offered.uid())) {
            drop(key, known);
        }
        held.put(key, offered);
        if (resource instanceof KarveResource<?, ?> own) {
            own.flaw().ifPresent(flaw -> LOG.log(Level.WARNING, resource.getKind() + " " + key + ": " + flaw));
        }
        put.accept(resource);
    }

    private void drop(String key, Held known) {
        held.remove(key);
        remember(known.uid());
        remove.accept(key);
    }

    private void remember(String uid) {
        if (deletedUids.add(uid) && deletedUids.size() > REMEMBERED_DELETIONS) {
            deletedUids.removeFirst();
        }
    }

    private static String key(HasMetadata resource) {
        return Cache.metaNamespaceKeyFunc(resource);
    }

    private static Held held(HasMetadata resource) {
        return new Held(
                resource.getMetadata().getUid(),
                Long.parseLong(resource.getMetadata().getResourceVersion()));
    }
}
