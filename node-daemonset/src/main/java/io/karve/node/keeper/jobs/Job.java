package io.karve.node.keeper.jobs;

import io.karve.core.job.Exit;
import io.karve.core.job.Meter;
import io.karve.core.node.End;
import io.karve.core.node.End.Cause;
import io.karve.core.node.Holding;
import io.karve.core.node.Holding.Stage;
import io.karve.node.keeper.cgroup.Group;
import io.karve.node.keeper.jobs.Script.Ending;
import io.karve.node.keeper.journal.Entry;
import io.karve.node.keeper.steps.Steps;
import io.karve.node.keeper.usage.Gauges;
import io.karve.protocol.launch.Batch;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** One attempt on this node. Its life is one thread's straight path, which orders reach through futures. */
final class Job {
    final CompletableFuture<Batch> run = new CompletableFuture<>();
    final Stop stop;
    final Premises premises;
    final Signals signals;
    final Timer timer;
    final Survivors survivors;

    private final LoginPasses passes;
    private final Booking booking;
    private final Brackets brackets;
    private final Standing standing;
    private final Watch watch;
    private final boolean endIsUnreported;

    Job(Host host, Reports reports, Booking booking, HeadStart headStart) {
        this.booking = booking;
        passes = host.passes();
        stop = new Stop(booking, host.bootId());
        premises = new Premises(host, booking, headStart, stop);
        signals = new Signals(premises);
        timer = new Timer(booking, signals, premises::freeze);
        brackets = new Brackets(booking);
        var checkpoints = new Checkpoints(host, booking, timer, stop.cause);
        standing = new Standing(reports, booking, brackets, checkpoints);
        survivors = new Survivors(premises, standing);
        watch = new Watch(booking, premises, timer, brackets, checkpoints, standing, stop);
        endIsUnreported = owesEpilog();
        standing.list(booking.earlierEnd()
                .map(end -> endIsUnreported ? standing.at(Stage.STOPPING) : standing.ended(end))
                .orElseGet(() -> standing.at(stageOnRecord())));
    }

    Gauges gauges() {
        return premises.enclosure().gauges();
    }

    /** Returns when no process is left, with the end written down but not yet reported; empty if an earlier keeper did. */
    Optional<Holding> live() {
        Optional<End> earlier = booking.earlierEnd();
        if (earlier.isPresent()) {
            premises.tunnels.closeAll();
            premises.steps.complete(Optional.empty());
            return earlier.filter(_ -> endIsUnreported).map(this::afterEpilogs);
        }
        Ending ending = premises.open(brackets, standing).orElseGet(() -> {
            reportHold();
            return watch.keep(run);
        });

        passes.withdraw(booking.launch());
        timer.end();
        premises.stepsSoFar().ifPresent(all -> all.stop(Cause.STOPPED));
        survivors.kill();
        premises.tunnels.closeAll();
        End end = conclude(ending);
        Summary.write(booking.launch(), end, timer.isPreempted(), run.getNow(null));
        booking.noteEnd(end);
        return Optional.of(afterEpilogs(end));
    }

    void cleanUp() throws IOException {
        premises.remove();
        // A dropped end is in accounting, and its journal is about to go.
        if (standing.isListed()) {
            booking.journal().force();
        }
    }

    private Stage stageOnRecord() {
        if (booking.has(Entry.Stopping.class)) {
            return Stage.STOPPING;
        }
        if (booking.has(Entry.Launching.class)) {
            return Stage.RUNNING;
        }
        return brackets.owesNodeProlog() || premises.awaitsContainer() ? Stage.PREPARING : Stage.HELD;
    }

    private void reportHold() {
        if (stageOnRecord() != Stage.HELD) {
            return;
        }
        boolean awaited = !run.isDone()
                || booking.order().scripts() != null
                || booking.launch().hasImage();
        if (awaited) {
            standing.announce(Stage.HELD);
        } else {
            standing.list(standing.at(Stage.HELD));
        }
    }

    private End conclude(Ending ending) {
        premises.vacancy.revoke();
        Exit exit = premises.script().map(script -> script.ended.join().exit()).orElse(null);
        Instant started = premises.script().flatMap(Script::startedAt).orElse(null);
        Optional<Steps> steps = premises.stepsSoFar();
        List<End.StepEnd> stepEnds = steps.map(Steps::ends).orElse(List.of());
        boolean outOfMemory = premises.enclosure().part(Group.SCRIPT).ranOutOfMemory()
                || steps.filter(Steps::exhaustedTheJob).isPresent();
        Map<Meter, Long> ofScript = gauges().end(Group.SCRIPT);
        var used = new End.Used(gauges().endJob(), ofScript);
        if (!outOfMemory || ending.cause() == Cause.NODE_DOWN) {
            return new End(ending.cause(), exit, ending.message(), started, Instant.now(), stepEnds, used);
        }
        Epitaph.write(booking.order(), Cause.OUT_OF_MEMORY, false);
        String message = Epitaph.outOfMemory(booking.order().share());
        return new End(Cause.OUT_OF_MEMORY, exit, message, started, Instant.now(), stepEnds, used);
    }

    private Holding afterEpilogs(End end) {
        if (owesEpilog()) {
            standing.announce(Stage.STOPPING);
            brackets.epilogs(end.exit());
        }
        return standing.ended(end);
    }

    /** A reboot clears away more than an epilog would. */
    private boolean owesEpilog() {
        return brackets.owesEpilog() && !stop.isShutDown();
    }
}
