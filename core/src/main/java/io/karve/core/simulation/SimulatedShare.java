package io.karve.core.simulation;

import io.karve.core.hardware.Share;
import io.karve.core.job.Checkpoint;
import io.karve.core.job.Exit;
import io.karve.core.node.CheckpointPlan;
import io.karve.core.node.End;
import io.karve.core.node.Holding;
import io.karve.core.node.Timing;
import io.karve.jobspec.request.Checkpointing;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One attempt's processes on one node: its prolog, script, checkpoints and time limit. */
final class SimulatedShare {
    private static final Exit TERMINATED = new Exit(0, 15);
    private static final Duration SHORT_TASK = Duration.ofSeconds(3);

    private final World world;
    private final Timeline timeline;
    private final WallClock clock;
    private final Trail trail;
    private final Share share;
    private final Consumer<Holding> journal;
    private Holding.Stage stage = Holding.Stage.PREPARING;
    private Timing timing;

    /** How long it had run when it was last held, frozen or thawed. */
    private Duration ran = Duration.ZERO;

    private Instant since;
    private Duration scriptFrom = Duration.ZERO;
    private @Nullable Instant started;
    private boolean runWanted;
    private boolean orphaned;

    /** Only the timer that was set last counts. */
    private int timers;

    private @Nullable Checkpoint checkpoint;
    private Duration checkpointEnded = Duration.ZERO;
    private boolean tookLastCheckpoint;
    private boolean saving;

    SimulatedShare(World world, WallClock clock, Trail trail, Share share, Consumer<Holding> journal) {
        this.world = world;
        this.clock = clock;
        this.trail = trail;
        this.share = share;
        this.journal = journal;
        timeline = world.timeline;
        timing = new Timing(trail.start().timeLimit(), false);
        since = timeline.now();
    }

    void prepare() {
        boolean fails = world.weather.strikes(Fault.FAILED_LAUNCH)
                || (trail.row.script.cause() == End.Cause.NODE_FAULT && world.weather.isStormy());
        if (world.store.hasProlog) {
            world.coverage.count(Feature.PROLOG);
            enter(Holding.Stage.PREPARING);
            setTimer();
            timeline.after(timeline.upTo(SHORT_TASK), () -> prepared(fails));
        } else {
            prepared(fails);
        }
    }

    private void prepared(boolean fails) {
        if (stage != Holding.Stage.PREPARING) {
            return;
        }
        if (fails) {
            world.weather.disturb();
            finish(End.Cause.NODE_FAULT, null, clock.now());
            return;
        }
        enter(Holding.Stage.HELD);
        setTimer();
        if (runWanted) {
            run();
        }
    }

    void run() {
        runWanted = true;
        if (stage != Holding.Stage.HELD) {
            return;
        }
        if (trail.row.script.cause() == End.Cause.LAUNCH_FAILED) {
            end(End.Cause.LAUNCH_FAILED, null);
            return;
        }
        world.runs.begins(trail);
        started = clock.now();
        scriptFrom = running();
        enter(Holding.Stage.RUNNING);
        setTimer();
    }

    /** A script that takes no checkpoints may or may not end on the notice of a preemption. */
    void retime(Timing changed) {
        world.room.retimed(trail, share, changed);
        if (changed.suspended() != timing.suspended() || !changed.limit().equals(timing.limit())) {
            trail.offPlan = true;
            world.weather.disturb();
        }
        ran = running();
        since = timeline.now();
        timing = changed;
        if (changed.yields() == Timing.Yield.AFTER_GRACE
                && stage == Holding.Stage.RUNNING
                && plan().isEmpty()
                && timeline.chance(0.5)) {
            trail.answeredNotice = true;
            exit(End.Cause.EXITED, Exit.SUCCESS);
        }
        setTimer();
    }

    void stop() {
        end(End.Cause.STOPPED, TERMINATED);
    }

    /** Its script runs on, but nobody will see how it exits. */
    void orphan() {
        orphaned = started != null;
    }

    void powerOff() {
        finish(End.Cause.NODE_DOWN, null, clock.now());
    }

    private Duration running() {
        return timing.suspended() ? ran : ran.plus(Duration.between(since, timeline.now()));
    }

    private void setTimer() {
        int own = ++timers;
        if (timing.suspended() || stage.compareTo(Holding.Stage.STOPPING) >= 0) {
            return;
        }
        // Of those that are due at one time, the last to be put wins.
        var due = new TreeMap<Duration, Runnable>();
        if (stage == Holding.Stage.RUNNING) {
            Script script = trail.row.script;
            plan().filter(_ -> !saving)
                    .flatMap(CheckpointPlan::next)
                    .ifPresent(time -> due.put(scriptFrom.plus(time), this::save));
            End.Cause cause = script.cause() == End.Cause.NODE_FAULT ? End.Cause.EXITED : script.cause();
            due.put(scriptFrom.plus(script.runtime()), () -> exit(cause, script.exit()));
        }
        if (!timing.limit().isUnlimited()) {
            due.put(Duration.ofSeconds(timing.limit().seconds()), () -> {
                trail.reachedLimit = true;
                end(End.Cause.TIME_LIMIT, TERMINATED);
            });
        }
        if (!due.isEmpty()) {
            timeline.after(due.firstKey().minus(running()), () -> {
                if (own == timers) {
                    due.firstEntry().getValue().run();
                }
            });
        }
    }

    private Optional<CheckpointPlan> plan() {
        return Checkpointing.of(trail.row.job.request())
                .map(terms -> new CheckpointPlan(
                        terms, trail.status().restarts(), timing, checkpoint, checkpointEnded, tookLastCheckpoint));
    }

    private void save() {
        Timing before = timing;
        saving = true;
        setTimer();
        timeline.after(timeline.upTo(SHORT_TASK), () -> {
            if (stage == Holding.Stage.RUNNING) {
                saved(before, world.weather.strikes(Fault.FAILED_CHECKPOINT) ? "it did not answer" : null);
            }
        });
    }

    private void saved(Timing before, @Nullable String failure) {
        world.coverage.count(Feature.CHECKPOINT);
        Duration ended = running().minus(scriptFrom);
        Checkpoint outcome = plan().orElseThrow().outcome(before, ended, clock.now(), failure);
        checkpoint = outcome;
        checkpointEnded = ended;
        tookLastCheckpoint = before.yields().ends();
        saving = false;
        if (outcome.leave() == null) {
            enter(stage);
            setTimer();
        } else {
            world.coverage.count(Feature.MOVE_AFTER_CHECKPOINT);
            end(End.Cause.CHECKPOINTED, TERMINATED);
        }
    }

    private void exit(End.Cause cause, Exit exit) {
        end(orphaned ? End.Cause.EXIT_LOST : cause, orphaned ? null : exit);
    }

    private void end(End.Cause cause, @Nullable Exit exit) {
        if (stage.compareTo(Holding.Stage.STOPPING) >= 0) {
            return;
        }
        trail.stopsByItself |= cause != End.Cause.STOPPED;
        timers++;
        enter(Holding.Stage.STOPPING);
        Instant at = clock.now();
        timeline.after(timeline.chance(0.2) ? timeline.upTo(world.store.settings.killGrace()) : Duration.ZERO, () -> {
            if (stage == Holding.Stage.STOPPING) {
                finish(cause, exit, at);
            }
        });
    }

    private void finish(End.Cause cause, @Nullable Exit exit, Instant at) {
        timers++;
        stage = Holding.Stage.ENDED;
        var end = new End(cause, started == null ? null : exit, "it went wrong", started, at, List.of());
        if (share.equals(trail.start().allocation().first())) {
            trail.end = end;
        }
        world.truth.released(trail, share.node());
        String fault = world.weather.strikes(Fault.FAILED_EPILOG) ? "its epilog failed" : null;
        journal.accept(new Holding(trail.attempt, share, stage, end, fault, checkpoint));
    }

    private void enter(Holding.Stage next) {
        stage = next;
        journal.accept(new Holding(trail.attempt, share, next, null, null, checkpoint));
    }
}
