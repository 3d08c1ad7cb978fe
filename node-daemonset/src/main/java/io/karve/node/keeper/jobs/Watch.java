package io.karve.node.keeper.jobs;

import io.karve.core.node.End.Cause;
import io.karve.core.node.Holding.Stage;
import io.karve.node.keeper.cgroup.Group;
import io.karve.node.keeper.image.Images;
import io.karve.node.keeper.jobs.Script.Ending;
import io.karve.node.keeper.journal.Entry;
import io.karve.node.keeper.launch.Enclosure;
import io.karve.node.keeper.linux.Processes;
import io.karve.node.keeper.steps.Steps;
import io.karve.node.keeper.waiting.Waits;
import io.karve.protocol.launch.Batch;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Sees a held attempt through to its script's end, a stop or its time limit. */
record Watch(
        Booking booking,
        Premises premises,
        Timer timer,
        Brackets brackets,
        Checkpoints checkpoints,
        Standing standing,
        Stop stop) {
    // The first node's clock starts with its script, later than the other nodes' holds, and it is the one that decides.
    private static final Duration SLACK = Duration.ofMinutes(1);

    private static final Duration SLOW_LAUNCH = Duration.ofSeconds(10);

    /** The order to run comes only to the first node. */
    Ending keep(CompletableFuture<Batch> run) {
        Optional<Script> adopted = premises.script();
        if (adopted.isPresent()) {
            return follow(adopted.get());
        }
        if (!awaitFromHold(run, stop.cause) || stop.isOrdered()) {
            return terminate();
        }
        Optional<Ending> refused = brackets.jobProlog();
        if (refused.isPresent() || stop.isOrdered()) {
            return refused.orElseGet(this::terminate);
        }
        return follow(premises.start(run.join()));
    }

    private boolean awaitFromHold(CompletableFuture<?>... futures) {
        Duration slack = SLACK.plus(booking.launch().killGrace())
                .plus(brackets.longestDelay())
                .plus(booking.launch().hasImage() ? Images.PATIENCE : Duration.ZERO);
        return timer.await(booking.held().at(), slack, futures);
    }

    private Ending follow(Script script) {
        Waits.unlessWithin(SLOW_LAUNCH, this::explainSlowLaunch, script.started, script.ended);
        awaitFromHold(script.started, script.ended, stop.cause);
        if (script.started.isDone()) {
            if (!stop.isOrdered()) {
                standing.mention(Stage.RUNNING);
            }
            CompletableFuture<?> over =
                    checkpoints.follow(script, premises.enclosure().part(Group.SCRIPT), standing::announceCheckpoint);
            timer.await(script.started.join(), Duration.ZERO, over, stop.cause);
            if (script.ended.isDone() && timer.isPreempted() && !stop.isOrdered()) {
                return outlastGrace(script);
            }
        }
        boolean stoppedEarlier = stop.isShutDown()
                || booking.has(Entry.Stopping.class)
                || stop.cause.getNow(Cause.STOPPED) == Cause.CHECKPOINTED;
        return script.ended.isDone() && !stoppedEarlier ? script.ended.join() : terminate();
    }

    private void explainSlowLaunch() {
        standing.announceStall(
                Stage.HELD,
                "Its script has yet to begin on " + booking.node()
                        + ", where its folder, its files, the login profile or the directory of users does not answer."
                        + " It begins when they do. Cancel it, or tell an admin.");
    }

    /** The notice may end the script before what it started has saved its work. */
    private Ending outlastGrace(Script ended) {
        var empty = Waits.inBackground(() -> Waits.until(Waits.NEVER, this::isOver));
        timer.await(ended.started.join(), Duration.ZERO, empty, stop.cause);
        if (!empty.isDone() || stop.isShutDown()) {
            return terminate();
        }
        Epitaph.write(booking.order(), Cause.STOPPED, true);
        return ended.ended.join();
    }

    /** Sends TERM, and gives every process the grace, even after the script has gone: it may be saving its work. */
    private Ending terminate() {
        timer.end();
        Optional<Entry.Stopping> earlier = booking.history().first(Entry.Stopping.class);
        var stopping = earlier.orElse(new Entry.Stopping(stop.cause.getNow(Cause.TIME_LIMIT), Instant.now()));
        stop.order(stopping.cause());
        premises.stepsSoFar().ifPresent(all -> all.stop(stopping.cause()));
        Enclosure enclosure = premises.enclosure();
        enclosure.seal();
        if (!enclosure.isEmpty()) {
            standing.announce(Stage.STOPPING);
            if (earlier.isEmpty()) {
                booking.journal().note(stopping);
                if (premises.script().flatMap(Script::startedAt).isPresent()) {
                    Epitaph.write(booking.order(), stopping.cause(), timer.isPreempted());
                }
                enclosure.signal(Processes.TERM);
                premises.stepsSoFar().ifPresent(Steps::hangUp);
                enclosure.signal(Processes.CONT);
            }
            Waits.until(stopping.at().plus(booking.launch().killGrace()), this::isOver);
        }
        String message = stopping.cause() != Cause.NODE_DOWN
                ? ""
                : booking.node() + (stop.isAfterReboot() ? " rebooted" : " was shut down");
        return new Ending(stopping.cause(), null, message);
    }

    private boolean isOver() {
        return stop.isShutDown() || premises.enclosure().isEmpty();
    }
}
