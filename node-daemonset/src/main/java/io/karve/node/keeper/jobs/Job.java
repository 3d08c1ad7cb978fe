package io.karve.node.keeper.jobs;

import io.karve.core.job.Exit;
import io.karve.core.job.Meter;
import io.karve.core.node.End;
import io.karve.core.node.End.Cause;
import io.karve.core.node.Holding;
import io.karve.core.node.Holding.Stage;
import io.karve.node.keeper.cgroup.Group;
import io.karve.node.keeper.container.Containers;
import io.karve.node.keeper.image.Images;
import io.karve.node.keeper.jobs.Script.Ending;
import io.karve.node.keeper.journal.Entry;
import io.karve.node.keeper.journal.History;
import io.karve.node.keeper.journal.Journal;
import io.karve.node.keeper.launch.Enclosure;
import io.karve.node.keeper.launch.Waits;
import io.karve.node.keeper.linux.Processes;
import io.karve.node.keeper.ports.Tunnels;
import io.karve.node.keeper.steps.Steps;
import io.karve.node.keeper.usage.Gauges;
import io.karve.protocol.launch.Batch;
import io.karve.protocol.launch.Launch;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One attempt on this node. Its life is one thread's straight path, which orders reach through futures. */
final class Job {
    // The first node's clock starts with its script, later than the other nodes' holds, and it is the one that decides.
    private static final Duration SLACK = Duration.ofMinutes(1);

    /** A cached image's container is ready sooner, and a write of the job's status would only hold it up. */
    private static final Duration UNMENTIONED = Duration.ofMillis(500);

    final CompletableFuture<Batch> run = new CompletableFuture<>();
    /** Empty if the attempt ended before it could have steps, or under an earlier keeper. */
    final CompletableFuture<Optional<Steps>> steps = new CompletableFuture<>();

    /** Until then its journal stays, so that the next keeper would take the work up again. */
    final CompletableFuture<Boolean> tidied = new CompletableFuture<>();

    final Timer timer;
    final Tunnels tunnels;
    final Signals signals = new Signals(this::enclosure, this::script, () -> steps.getNow(Optional.empty()));

    final Vacancy vacancy = new Vacancy();

    private final CompletableFuture<Cause> stop = new CompletableFuture<>();
    private final Host host;
    private final Reports reports;
    private final Entry.Held held;
    private final Launch launch;
    private final Journal journal;
    private final Brackets brackets;
    private final Containers containers;
    private final Checkpoints checkpoints;
    private final boolean endIsUnreported;
    private final History history;
    private final HeadStart headStart;
    private volatile boolean shuttingDown;
    private volatile @Nullable Instant killed;
    private volatile CompletableFuture<?> preparing = CompletableFuture.completedFuture(true);
    private volatile Enclosure enclosure;
    private volatile @Nullable Script script;

    Job(Host host, Reports reports, Entry.Held held, History history, HeadStart headStart) {
        this.headStart = headStart;
        this.host = host;
        this.reports = reports;
        this.held = held;
        this.history = history;
        launch = held.order().launch();
        journal = Journal.of(host.journals(), launch.attempt());
        brackets = new Brackets(held.order(), journal, history);
        containers = new Containers(host.containers(), held.order(), journal, history);
        enclosure = host.remains(launch.attempt());
        tunnels = new Tunnels(launch.owner(), () -> enclosure().members(), host.site());
        timer = new Timer(launch, journal, history, signals, frozen -> {
            steps.getNow(Optional.empty()).ifPresent(all -> all.freeze(frozen));
            enclosure().freeze(frozen);
        });
        history.first(Entry.Stopping.class).ifPresent(stopping -> stop.complete(stopping.cause()));
        if (!held.bootId().equals(host.bootId())) {
            shutDown();
        }
        checkpoints = new Checkpoints(host, held.order(), journal, history, timer, stop);
        endIsUnreported = owesEpilog();
        reports.list(
                launch,
                endOnRecord()
                        .map(end -> endIsUnreported ? holding(Stage.STOPPING, null) : holding(Stage.ENDED, end))
                        .orElseGet(() -> holding(stageOnRecord(), null)));
    }

    private Optional<End> endOnRecord() {
        return history.first(Entry.Ended.class)
                .map(ended -> withSteps(
                        ended.end(),
                        history.all(Entry.StepEnded.class).stream()
                                .map(Entry.StepEnded::end)
                                .toList()));
    }

    /** A reboot clears away more than an epilog would. */
    private boolean owesEpilog() {
        return brackets.owesEpilog() && !shuttingDown;
    }

    private Enclosure enclosure() {
        return enclosure;
    }

    Gauges gauges() {
        return enclosure.gauges();
    }

    private Optional<Script> script() {
        return Optional.ofNullable(script);
    }

    List<Long> survivors(Duration after) {
        Instant since = killed;
        return since == null || Instant.now().isBefore(since.plus(after))
                ? List.of()
                : enclosure.members().stream().sorted().toList();
    }

    void stop() {
        stop.complete(Cause.STOPPED);
    }

    /** A stop with no grace. */
    void shutDown() {
        shuttingDown = true;
        stop.complete(Cause.NODE_DOWN);
    }

    /** Returns when no process is left, with the end written down but not yet reported; empty if an earlier keeper did. */
    Optional<Holding> live() {
        Optional<End> earlier = endOnRecord();
        if (earlier.isPresent()) {
            tunnels.closeAll();
            steps.complete(Optional.empty());
            return earlier.filter(_ -> endIsUnreported).map(this::afterEpilogs);
        }
        Optional<Ending> refusal = settleIn();
        Ending ending = refusal.orElseGet(this::watch);

        host.passes().withdraw(launch);
        timer.end();
        steps.join().ifPresent(all -> all.stop(Cause.STOPPED));
        enclosure.seal();
        if (!enclosure.isEmpty()) {
            announce(Stage.STOPPING);
            killed = Instant.now();
            enclosure.clear();
            killed = null;
        }
        tunnels.closeAll();
        End end = conclude(ending);
        Summary.write(launch, end, timer.isPreempted(), run.getNow(null));
        journal.note(new Entry.Ended(withSteps(end, List.of())));
        return Optional.of(afterEpilogs(end));
    }

    private Holding afterEpilogs(End end) {
        if (owesEpilog()) {
            announce(Stage.STOPPING);
            brackets.epilogs(end.exit());
        }
        return holding(Stage.ENDED, end);
    }

    void cleanUp() throws IOException {
        var _ = preparing
                .handle((_, _) -> true)
                .thenCompose(_ -> CompletableFuture.allOf(host.scratch().remove(launch), containers.release()))
                .whenComplete((_, failure) -> {
                    if (failure != null) {
                        System.getLogger(Job.class.getName())
                                .log(Level.WARNING, "job " + launch.attempt() + " has left files behind: " + failure);
                    }
                    tidied.complete(true);
                });
        headStart.close();
        enclosure.remove();
        host.discardFiles(launch.attempt());
        // A dropped end is in accounting, and its journal is about to go.
        if (reports.has(launch.attempt())) {
            journal.force();
        }
    }

    /** Makes or finds the attempt's cgroups, or says why it cannot. */
    private Optional<Ending> settleIn() {
        boolean inUse = history.first(Entry.Launching.class).isPresent()
                || history.first(Entry.StepBegan.class).isPresent();
        try {
            Optional<Enclosure> ready = headStart.claim(held.order());
            enclosure = ready.orElse(enclosure);
            if (history.entries().isEmpty()) {
                journal.write(held);
            } else if (!inUse) {
                // The keeper may have died halfway through making them.
                enclosure.remove();
            }
            if (!inUse && !shuttingDown && ready.isEmpty()) {
                host.confine(held.order());
                if (brackets.owesNodeProlog()) {
                    announce(Stage.PREPARING);
                }
                Optional<Ending> unfit = brackets.nodeProlog();
                if (unfit.isPresent()) {
                    steps.complete(Optional.empty());
                    return unfit;
                }
            }
            if (ready.isEmpty()) {
                enclosure = host.enclose(held.order(), inUse);
            }
            if (!inUse && !shuttingDown) {
                prepare(host.scratch().make(launch));
            }
            if (containers.isOwed() && !stop.isDone()) {
                var made =
                        Waits.onOwnThread(() -> Objects.requireNonNull(containers.ofJob(enclosure.part(Group.SCRIPT))));
                if (!Waits.forAny(Instant.now().plus(UNMENTIONED), made, stop)) {
                    announce(Stage.PREPARING);
                }
                prepare(made);
            }
        } catch (IOException | RuntimeException e) {
            if (!inUse) {
                steps.complete(Optional.empty());
                return Optional.of(Ending.failed(e));
            }
        }
        host.passes().grant(launch, host.cgroups().of(launch.attempt()));
        var all = new Steps(launch, enclosure, journal, host.site(), host.variables(launch, held.at()), containers);
        all.adopt(history);
        steps.complete(Optional.of(all));
        if (history.first(Entry.Launching.class).isPresent()) {
            script = history.first(Entry.Granted.class)
                    .map(vacancy::resume)
                    .orElseGet(() ->
                            Script.adopt(enclosure.part(Group.SCRIPT), history.first(Entry.Started.class), held.at()));
        } else if (stageOnRecord() == Stage.HELD
                && run.isDone()
                && held.order().scripts() == null
                && !launch.hasImage()) {
            reports.list(launch, holding(Stage.HELD, null));
        } else if (stageOnRecord() == Stage.HELD) {
            announce(Stage.HELD);
        }
        return Optional.empty();
    }

    /** Waits for work that may hang, unless the job is stopped. */
    private void prepare(CompletableFuture<?> work) throws IOException {
        preparing = work;
        Waits.forAny(Waits.NEVER, work, stop);
        if (work.isDone()) {
            var _ = Waits.outcome(work);
        }
    }

    /** Waits for the script's end, a stop or the time limit. */
    private Ending watch() {
        Duration slack = SLACK.plus(launch.killGrace())
                .plus(brackets.longestDelay())
                .plus(launch.hasImage() ? Images.PATIENCE : Duration.ZERO);
        if (script == null) {
            if (!timer.await(held.at(), slack, run, stop) || stop.isDone()) {
                return terminate();
            }
            Optional<Ending> refused = brackets.jobProlog();
            if (refused.isPresent() || stop.isDone()) {
                return refused.orElseGet(this::terminate);
            }
            Batch batch = run.join().with(host.variables(launch, held.at()));
            script = launch.isInteractive()
                    ? vacancy.begin(journal, batch.environment())
                    : Script.start(journal, () -> {
                        Enclosure part = enclosure.part(Group.SCRIPT);
                        return headStart.start(part, launch, batch, containers.ofJob(part));
                    });
        }
        timer.await(held.at(), slack, script.started, script.ended, stop);
        if (script.started.isDone()) {
            if (!stop.isDone()) {
                reports.mention(launch, holding(Stage.RUNNING, null));
            }
            CompletableFuture<?> over =
                    checkpoints.follow(script, enclosure.part(Group.SCRIPT), this::reportCheckpoint);
            timer.await(script.started.join(), Duration.ZERO, over, stop);
            if (script.ended.isDone() && timer.isPreempted() && !stop.isDone()) {
                return outlastGrace(script);
            }
        }
        boolean stoppedEarlier = shuttingDown
                || history.first(Entry.Stopping.class).isPresent()
                || stop.getNow(Cause.STOPPED) == Cause.CHECKPOINTED;
        return script.ended.isDone() && !stoppedEarlier ? script.ended.join() : terminate();
    }

    /** The notice may end the script before what it started has saved its work. */
    private Ending outlastGrace(Script ended) {
        var empty = Waits.inBackground(() -> Waits.until(Waits.NEVER, () -> shuttingDown || enclosure.isEmpty()));
        timer.await(ended.started.join(), Duration.ZERO, empty, stop);
        if (!empty.isDone() || shuttingDown) {
            return terminate();
        }
        Epitaph.write(held.order(), Cause.STOPPED, true);
        return ended.ended.join();
    }

    /** Sends TERM, and gives every process the grace, even after the script has gone: it may be saving its work. */
    private Ending terminate() {
        timer.end();
        Optional<Entry.Stopping> earlier = history.first(Entry.Stopping.class);
        var stopping = earlier.orElse(new Entry.Stopping(stop.getNow(Cause.TIME_LIMIT), Instant.now()));
        stop.complete(stopping.cause());
        steps.join().ifPresent(all -> all.stop(stopping.cause()));
        enclosure.seal();
        if (!enclosure.isEmpty()) {
            announce(Stage.STOPPING);
            if (earlier.isEmpty()) {
                journal.note(stopping);
                if (startedAt() != null) {
                    Epitaph.write(held.order(), stopping.cause(), timer.isPreempted());
                }
                enclosure.signal(Processes.TERM);
                steps.join().ifPresent(Steps::hangUp);
                enclosure.signal(Processes.CONT);
            }
            Waits.until(stopping.at().plus(launch.killGrace()), () -> shuttingDown || enclosure.isEmpty());
        }
        String message = stopping.cause() != Cause.NODE_DOWN
                ? ""
                : held.order().share().node() + (held.bootId().equals(host.bootId()) ? " was shut down" : " rebooted");
        return new Ending(stopping.cause(), null, message);
    }

    private End conclude(Ending ending) {
        vacancy.revoke();
        Exit exit = script == null ? null : script.ended.join().exit();
        List<End.StepEnd> stepEnds = steps.join().map(Steps::ends).orElse(List.of());
        boolean outOfMemory = enclosure.part(Group.SCRIPT).ranOutOfMemory()
                || steps.join().filter(Steps::exhaustedTheJob).isPresent();
        Map<Meter, Long> ofScript = gauges().end(Group.SCRIPT);
        var used = new End.Used(gauges().endJob(), ofScript);
        if (!outOfMemory || ending.cause() == Cause.NODE_DOWN) {
            return new End(ending.cause(), exit, ending.message(), startedAt(), Instant.now(), stepEnds, used);
        }
        Epitaph.write(held.order(), Cause.OUT_OF_MEMORY, false);
        return new End(
                Cause.OUT_OF_MEMORY,
                exit,
                Epitaph.outOfMemory(held.order().share()),
                startedAt(),
                Instant.now(),
                stepEnds,
                used);
    }

    private @Nullable Instant startedAt() {
        return script != null && script.started.isDone() ? script.started.join() : null;
    }

    private Stage stageOnRecord() {
        if (history.first(Entry.Stopping.class).isPresent()) {
            return Stage.STOPPING;
        }
        return history.first(Entry.Launching.class).isPresent()
                ? Stage.RUNNING
                : brackets.owesNodeProlog() || containers.isOwed() ? Stage.PREPARING : Stage.HELD;
    }

    /** The job's own thread may have moved on meanwhile, and a stage never goes back. */
    private void reportCheckpoint() {
        reports.amend(launch, known -> holding(known.stage(), known.end()));
    }

    private void announce(Stage stage) {
        reports.announce(launch, holding(stage, null));
    }

    private Holding holding(Stage stage, @Nullable End end) {
        return new Holding(
                launch.attempt(),
                held.order().share(),
                stage,
                end,
                end == null ? null : brackets.fault(),
                checkpoints.last());
    }

    private static End withSteps(End end, List<End.StepEnd> steps) {
        return new End(end.cause(), end.exit(), end.message(), end.started(), end.at(), steps, end.used());
    }
}
