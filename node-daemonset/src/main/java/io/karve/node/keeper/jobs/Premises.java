package io.karve.node.keeper.jobs;

import io.karve.core.node.Holding.Stage;
import io.karve.node.keeper.cgroup.Group;
import io.karve.node.keeper.container.Containers;
import io.karve.node.keeper.jobs.Script.Ending;
import io.karve.node.keeper.journal.Entry;
import io.karve.node.keeper.launch.Enclosure;
import io.karve.node.keeper.ports.Tunnels;
import io.karve.node.keeper.steps.Steps;
import io.karve.node.keeper.waiting.Waits;
import io.karve.protocol.launch.Batch;
import io.karve.protocol.launch.Launch;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What one attempt has on this node, from its making to its removal: cgroups, scratch, container, script and steps. */
final class Premises {
    /** A cached image's container is ready sooner, and a write of the job's status would only hold it up. */
    private static final Duration UNMENTIONED = Duration.ofMillis(500);

    /** Empty if the attempt ended before it could have steps, or under an earlier keeper. */
    final CompletableFuture<Optional<Steps>> steps = new CompletableFuture<>();

    /** Until then its journal stays, so that the next keeper would take the work up again. */
    final CompletableFuture<Boolean> tidied = new CompletableFuture<>();

    final Vacancy vacancy = new Vacancy();
    final Tunnels tunnels;

    private final Host host;
    private final Booking booking;
    private final Launch launch;
    private final HeadStart headStart;
    private final Stop stop;
    private final Steps.Site site;
    private final Containers containers;
    private volatile CompletableFuture<?> preparing = CompletableFuture.completedFuture(true);
    private volatile Enclosure enclosure;
    private volatile @Nullable Script script;

    Premises(Host host, Booking booking, HeadStart headStart, Stop stop) {
        this.host = host;
        this.booking = booking;
        this.headStart = headStart;
        this.stop = stop;
        launch = booking.launch();
        site = host.site().forJobOf(launch.owner());
        containers = new Containers(host.containers(), booking.order(), booking.journal(), booking.history());
        enclosure = host.remains(launch.attempt());
        tunnels = new Tunnels(launch.owner(), () -> enclosure().members(), site);
    }

    Enclosure enclosure() {
        return enclosure;
    }

    /** The node of the script alone can tell. */
    boolean hasBegun() {
        return script().flatMap(Script::startedAt).isPresent()
                || !launch.allocation()
                        .first()
                        .node()
                        .equals(booking.order().share().node());
    }

    Optional<Script> script() {
        return Optional.ofNullable(script);
    }

    Optional<Steps> stepsSoFar() {
        return steps.getNow(Optional.empty());
    }

    boolean awaitsContainer() {
        return containers.isOwed();
    }

    /** Makes them, or finds what an earlier keeper made. Gives the attempt's ending if it cannot. */
    Optional<Ending> open(Brackets brackets, Standing standing) {
        boolean inUse = booking.has(Entry.Launching.class) || booking.has(Entry.StepBegan.class);
        Optional<Ending> refusal;
        try {
            refusal = furnish(inUse, brackets, standing);
        } catch (IOException | RuntimeException e) {
            refusal = inUse ? Optional.empty() : Optional.of(Ending.failed(e));
        }
        if (refusal.isEmpty()) {
            admit();
        } else {
            steps.complete(Optional.empty());
        }
        return refusal;
    }

    private Optional<Ending> furnish(boolean inUse, Brackets brackets, Standing standing) throws IOException {
        Optional<Enclosure> ready = headStart.claim(booking.order());
        enclosure = ready.orElse(enclosure);
        if (booking.history().entries().isEmpty()) {
            booking.journal().write(booking.held());
        } else if (!inUse) {
            // The keeper may have died halfway through making them.
            enclosure.remove();
        }
        if (ready.isEmpty()) {
            if (!inUse && !stop.isShutDown()) {
                host.confine(booking.order());
                if (brackets.owesNodeProlog()) {
                    standing.announce(Stage.PREPARING);
                }
                Optional<Ending> unfit = brackets.nodeProlog();
                if (unfit.isPresent()) {
                    return unfit;
                }
            }
            enclosure = host.enclose(booking.order(), inUse);
        }
        if (!inUse && !stop.isShutDown()) {
            prepare(host.scratch().make(launch));
        }
        if (containers.isOwed() && !stop.isOrdered()) {
            var made = Waits.onOwnThread(() -> Objects.requireNonNull(containers.ofJob(enclosure.part(Group.SCRIPT))));
            if (!Waits.forAny(Instant.now().plus(UNMENTIONED), made, stop.cause)) {
                standing.announce(Stage.PREPARING);
            }
            prepare(made);
        }
        return Optional.empty();
    }

    /** Waits for work that may hang, unless the job is stopped. */
    private void prepare(CompletableFuture<?> work) throws IOException {
        preparing = work;
        Waits.forAny(Waits.NEVER, work, stop.cause);
        if (work.isDone()) {
            var _ = Waits.outcome(work);
        }
    }

    /** Lets logins and steps in, and takes over what an earlier keeper started. */
    private void admit() {
        Instant held = booking.held().at();
        host.passes().grant(launch, host.cgroups().of(launch.attempt()));
        var all = new Steps(
                launch,
                enclosure,
                booking.journal(),
                site,
                host.variables(launch, held),
                containers,
                host.mostProcesses(booking.order()));
        all.adopt(booking.history());
        steps.complete(Optional.of(all));
        if (booking.has(Entry.Launching.class)) {
            script = booking.history()
                    .first(Entry.Granted.class)
                    .map(vacancy::resume)
                    .orElseGet(() -> Script.adopt(
                            enclosure.part(Group.SCRIPT), booking.history().first(Entry.Started.class), held));
        }
    }

    Script start(Batch ordered) {
        Batch batch = ordered.with(host.variables(launch, booking.held().at()));
        Script begun = launch.isInteractive()
                ? vacancy.begin(booking.journal(), batch.environment())
                : Script.start(booking.journal(), () -> {
                    Enclosure part = enclosure.part(Group.SCRIPT);
                    return headStart.start(part, launch, batch, containers.ofJob(part));
                });
        script = begun;
        return begun;
    }

    void freeze(boolean frozen) {
        if (stop.isAfterReboot()) {
            return;
        }
        stepsSoFar().ifPresent(all -> all.freeze(frozen));
        enclosure.freeze(frozen);
    }

    /** Once no process is left. */
    void remove() throws IOException {
        var _ = preparing
                .handle((_, _) -> true)
                .thenCompose(_ -> CompletableFuture.allOf(host.scratch().remove(launch), containers.release()))
                .whenComplete((_, failure) -> {
                    if (failure != null) {
                        System.getLogger(Premises.class.getName())
                                .log(
                                        System.Logger.Level.WARNING,
                                        "job " + launch.attempt() + " has left files behind: " + failure);
                    }
                    tidied.complete(true);
                });
        headStart.close();
        enclosure.remove();
        host.discardFiles(launch.attempt());
    }
}
