package io.karve.node.keeper.jobs;

import io.karve.core.job.Attempt;
import io.karve.node.keeper.cgroup.Group;
import io.karve.node.keeper.journal.Entry;
import io.karve.node.keeper.journal.Journal;
import io.karve.node.keeper.launch.BatchLauncher.Poised;
import io.karve.node.keeper.launch.Container;
import io.karve.node.keeper.launch.Enclosure;
import io.karve.node.keeper.launch.Place;
import io.karve.node.keeper.linux.Child;
import io.karve.node.keeper.waiting.Waits;
import io.karve.protocol.keeper.ToKeeper;
import io.karve.protocol.launch.Batch;
import io.karve.protocol.launch.Launch;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * What is done for an attempt while the operator stores its start: its cgroups, its mounts, and a process that has become
 * the user and waits. The real orders take these over if they are as foretold. Otherwise, or if none come, all is undone.
 */
final class HeadStart {
    private static final Duration PATIENCE = Duration.ofSeconds(1);

    private record Ready(
            ToKeeper.Hold hold, Enclosure enclosure, Batch batch, CompletableFuture<Optional<Poised>> launch) {}

    private final Host host;
    private final Instant began = Instant.now();
    private final CompletableFuture<Boolean> claimed = new CompletableFuture<>();
    private volatile CompletableFuture<Optional<Ready>> ready = CompletableFuture.completedFuture(Optional.empty());
    private volatile CompletableFuture<?> over = ready;
    private final AtomicReference<@Nullable Ready> unused = new AtomicReference<>();

    /** Unless it is begun, it has nothing to give. */
    HeadStart(Host host) {
        this.host = host;
    }

    /** Completes once it has been claimed or undone. */
    CompletableFuture<?> begin(ToKeeper.Foretell news) {
        ready = new CompletableFuture<>();
        over = Waits.inBackground(() -> {
            Optional<Ready> made = prepare(news);
            ready.complete(made);
            Waits.forAny(began.plus(PATIENCE), claimed);
            claimed.complete(false);
            if (!claimed.join()) {
                Attempt attempt = news.attempt();
                made.ifPresent(all -> {
                    all.enclosure().clear();
                    all.launch().join().ifPresent(Poised::abandon);
                });
                host.clearAway(made.map(Ready::enclosure).orElseGet(() -> host.remains(attempt)), attempt);
            }
            return made;
        });
        return over;
    }

    /** A failure is not reported, since the real orders meet it again. */
    private Optional<Ready> prepare(ToKeeper.Foretell news) {
        Launch launch = news.hold().launch();
        try {
            Journal.of(host.journals(), news.attempt()).write(new Entry.Foretold(news.attempt()));
            host.confine(news.hold());
            Enclosure enclosure = host.enclose(news.hold(), false);
            Batch batch = news.batch().with(host.variables(launch, began));
            return Optional.of(new Ready(
                    news.hold(), enclosure, batch, Waits.inBackground(() -> poise(enclosure, launch, batch))));
        } catch (IOException | RuntimeException e) {
            return Optional.empty();
        }
    }

    private Optional<Poised> poise(Enclosure enclosure, Launch launch, Batch batch) {
        try {
            return batch.loginEnvironment()
                    ? Optional.empty()
                    : Optional.of(host.launcher().poise(enclosure.part(Group.SCRIPT), launch, batch));
        } catch (IOException | RuntimeException e) {
            return Optional.empty();
        }
    }

    /** From when the attempt counts as held. */
    Instant since() {
        return claimed.isDone() ? Instant.now() : began;
    }

    /** The enclosure that was made for this very order. Where there is none, nothing is left of any other. */
    Optional<Enclosure> claim(ToKeeper.Hold order) {
        Optional<Ready> fitting = ready.join().filter(made -> made.hold().equals(order));
        claimed.complete(fitting.isPresent());
        if (!claimed.join()) {
            Waits.forAny(Waits.NEVER, over);
            return Optional.empty();
        }
        unused.set(fitting.orElseThrow());
        return fitting.map(Ready::enclosure);
    }

    /** As {@link BatchLauncher#start}, through the waiting process if it was made for this very batch. */
    Child start(Place place, Launch launch, Batch batch, @Nullable Container container) throws IOException {
        Ready made = unused.getAndSet(null);
        Optional<Poised> poised =
                made == null ? Optional.empty() : made.launch().join();
        if (made != null && poised.isPresent() && made.batch().equals(batch)) {
            return poised.get().release();
        }
        poised.ifPresent(Poised::abandon);
        return host.launcher().start(place, launch, batch, container);
    }

    /** For an attempt that was claimed, once its enclosure is empty. */
    void close() {
        Optional.ofNullable(unused.getAndSet(null))
                .flatMap(made -> made.launch().join())
                .ifPresent(Poised::abandon);
    }

    /** For one that was not. Returns when it is undone. */
    void giveUp() {
        claimed.complete(false);
        Waits.forAny(Instant.now().plus(PATIENCE), over);
    }
}
