package io.karve.node.keeper.image;

import io.karve.jobspec.value.ImageName;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.node.keeper.journal.Entry;
import io.karve.node.keeper.journal.History;
import io.karve.node.keeper.journal.Journal;
import io.karve.protocol.launch.Launch;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** The images that one attempt has on this node. A lease, which the journal knows of first, keeps their layers. */
public final class JobImages {
    private static final int MOST = 32;
    private static final Duration PAUSE = Duration.ofSeconds(5);

    private final Images images;
    private final Launch launch;
    private final Journal journal;
    private final Map<String, String> ids = new ConcurrentHashMap<>();
    private final Map<ImageName, Layers> held = new ConcurrentHashMap<>();
    private volatile boolean asked;
    private volatile boolean released;

    public JobImages(Images images, Launch launch, Journal journal, History history) {
        this.images = images;
        this.launch = launch;
        this.journal = journal;
        history.all(Entry.Pulled.class).forEach(pulled -> ids.put(pulled.image(), pulled.id()));
        asked = !ids.isEmpty();
    }

    /** Pulls it the first time. No failure is the node's, or a wrong name could drain a cluster. */
    public Layers get(ImageName image, BooleanSupplier abandoned) {
        asked = true;
        Layers known = held.get(image);
        try {
            return known != null ? known : hold(image, abandoned);
        } catch (IOException e) {
            throw new InvalidInputException("cannot pull " + image + ": " + e.getMessage());
        }
    }

    /** One at a time, so that a job's many steps make one pull. */
    private synchronized Layers hold(ImageName image, BooleanSupplier abandoned) throws IOException {
        Layers known = held.get(image);
        if (known != null) {
            return known;
        }
        if (released || held.size() >= MOST) {
            throw new IOException(released ? "the job has ended" : "a job may use " + MOST + " images on a node");
        }
        String id = ids.get(image.toString());
        Optional<Containerd.Stored> earlier =
                id == null ? Optional.empty() : images.containerd().find(id);
        Containerd.Stored stored = earlier.isPresent() ? earlier.get() : images.pull(launch, image, abandoned);
        try {
            return lease(image, stored);
        } catch (IOException perhapsRemoved) {
            images.forget(stored);
            return lease(image, images.pull(launch, image, abandoned));
        }
    }

    private Layers lease(ImageName image, Containerd.Stored stored) throws IOException {
        journal.write(new Entry.Pulled(image.toString(), stored.id()));
        ids.put(image.toString(), stored.id());
        journal.force();
        var layers =
                new Layers(images.containerd().hold(images.leaseOf(launch.attempt()), stored), stored.environment());
        held.put(image, layers);
        return layers;
    }

    /** Takes no more images, and says whether there are any to release. */
    public boolean close() {
        released = true;
        return asked;
    }

    /** Waits for a containerd that is away, as it may be after a reboot. */
    public synchronized void release() {
        for (int tries = 0; !ids.isEmpty(); tries++) {
            try {
                images.containerd().endLease(images.leaseOf(launch.attempt()));
                ids.clear();
            } catch (IOException e) {
                System.getLogger(JobImages.class.getName())
                        .log(
                                tries == 0 ? Level.WARNING : Level.DEBUG,
                                "job " + launch.attempt() + " still has its images: " + e.getMessage());
                LockSupport.parkNanos(PAUSE.toNanos());
            }
        }
    }
}
