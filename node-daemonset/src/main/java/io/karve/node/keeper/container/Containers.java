package io.karve.node.keeper.container;

import io.karve.jobspec.request.ContainerWish;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.ImageName;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.node.keeper.image.Images;
import io.karve.node.keeper.image.JobImages;
import io.karve.node.keeper.image.Layers;
import io.karve.node.keeper.journal.Entry;
import io.karve.node.keeper.journal.History;
import io.karve.node.keeper.journal.Journal;
import io.karve.node.keeper.launch.Container;
import io.karve.node.keeper.launch.Enclosure;
import io.karve.node.keeper.launch.Scratch;
import io.karve.node.keeper.waiting.Waits;
import io.karve.protocol.keeper.ToKeeper;
import io.karve.protocol.launch.Launch;
import io.karve.protocol.step.StepProgram;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The containers of one attempt on this node: the job's own, which its steps share, and those of single steps. */
public final class Containers {
    /**
     * What is the same for every job of a node.
     *
     * @param runtime the path of runc or crun, if the admin gave one
     * @param workshop an empty folder, over which each container is built in a mount namespace of its own
     * @param shown the host's paths that every container has
     */
    public record Site(
            Images images,
            @Nullable String runtime,
            Path workshop,
            List<Path> cdi,
            List<String> shown,
            Scratch scratch) {}

    /** Where a step's tasks run. Closing it leaves them running. */
    public record OfStep(Container container, @Nullable String workdir, boolean own) implements AutoCloseable {
        @Override
        public void close() {
            if (own) {
                container.close();
            }
        }
    }

    private final Site site;
    private final ToKeeper.Hold order;
    private final Launch launch;
    private final Journal journal;
    private final JobImages images;
    private volatile boolean owed;
    private @Nullable Container ofJob;

    public Containers(Site site, ToKeeper.Hold order, Journal journal, History history) {
        this.site = site;
        this.order = order;
        this.journal = journal;
        launch = order.launch();
        images = new JobImages(site.images(), launch, journal, history);
        owed = launch.hasImage() && history.first(Entry.Contained.class).isEmpty();
    }

    /** Whether the job has an image, and this node is yet to show that it can run it. */
    public boolean isOwed() {
        return owed;
    }

    /** Null for a job that runs on the host. It is made the first time, by processes in this part of the job. */
    public synchronized @Nullable Container ofJob(Enclosure place) {
        if (ofJob == null && launch.hasImage()) {
            ofJob = build(
                    ContainerWish.of(requestOfJob()).orElseThrow(),
                    launch.files().workingDir(),
                    place);
            journal.note(new Entry.Contained());
            owed = false;
        }
        return ofJob;
    }

    /** Null for a step that runs on the host. Its own fields win over the job's. */
    public @Nullable OfStep ofStep(Map<String, String> fields, StepProgram program, Enclosure place) {
        if (fields.isEmpty() && !launch.hasImage()) {
            return null;
        }
        JobRequest step = JobRequest.fromMap(fields);
        ContainerWish wish = ContainerWish.of(step.over(requestOfJob())).orElseThrow();
        boolean fromInside = Container.isAround(wish, program.environment());
        Container shared = ContainerWish.of(requestOfJob()).equals(Optional.of(wish)) ? ofJob(place) : null;
        return new OfStep(
                shared != null ? shared : build(wish, program.workingDir(), place),
                fromInside ? step.get(Field.CONTAINER_WORKDIR).orElse(null) : wish.workdir(),
                shared == null);
    }

    public Layers pull(ImageName image, Enclosure place) {
        if (launch.owner().uid() == 0) {
            throw new InvalidInputException("root cannot run from an image; submit the job as another user");
        }
        return images.get(image, place::isSealed);
    }

    private JobRequest requestOfJob() {
        return JobRequest.fromMap(ContainerWish.fieldsOf(launch.options()));
    }

    private Container build(ContainerWish wish, String workingDir, Enclosure place) {
        List<String> usual = Stream.concat(
                        site.shown().stream(),
                        Stream.of(site.scratch().folderOf(launch).toString()))
                .toList();
        var guest = Waits.onOwnThread(() -> Guest.of(place, launch.owner()));
        var mounts = guest.thenCompose(known -> Waits.onOwnThread(() -> known.mounts(place, wish, workingDir, usual)));
        Layers layers = pull(wish.image(), place);
        try {
            Cdi devices = order.share().gpus().isEmpty()
                    ? Cdi.NONE
                    : Cdi.ofGpus(site.cdi(), order.confinement().deniedDevices());
            return new Builder(site, place, Waits.outcome(guest)).build(wish, layers, Waits.outcome(mounts), devices);
        } catch (IOException e) {
            throw new InvalidInputException("cannot make a container of " + wish.image() + ": " + e.getMessage());
        }
    }

    /** Once no process of the attempt is left. */
    public CompletableFuture<?> release() {
        return !images.close()
                ? CompletableFuture.completedFuture(true)
                : Waits.inBackground(() -> {
                    synchronized (this) {
                        Optional.ofNullable(ofJob).ifPresent(Container::close);
                    }
                    images.release();
                    return true;
                });
    }
}
