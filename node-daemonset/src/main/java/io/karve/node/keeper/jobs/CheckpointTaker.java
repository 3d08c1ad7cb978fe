package io.karve.node.keeper.jobs;

import io.karve.core.job.Exit;
import io.karve.core.job.Owner;
import io.karve.jobspec.request.Checkpointing;
import io.karve.jobspec.value.CheckpointSignal;
import io.karve.jobspec.value.Elapsed;
import io.karve.node.keeper.launch.CheckpointSetups;
import io.karve.node.keeper.launch.Enclosure;
import io.karve.node.keeper.launch.Running;
import io.karve.node.keeper.launch.ShellScript;
import io.karve.node.keeper.linux.Child;
import io.karve.node.keeper.linux.Processes;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Asks a job for one checkpoint, and waits for it. Whatever touches the user's folder runs as the user, in the job. */
final class CheckpointTaker {
    /** A wait that ends with the checkpoint's timeout. */
    interface Patience {
        /** Whether one of these was done in time. */
        boolean await(CompletableFuture<?>... futures);
    }

    private static final long LOOK_MILLIS = 200;

    private final Checkpointing terms;
    private final Owner user;
    private final CheckpointSetups.Setup setup;
    private final Enclosure place;
    private final Script script;
    private final Patience patience;

    CheckpointTaker(
            Checkpointing terms,
            Owner user,
            CheckpointSetups.Setup setup,
            Enclosure place,
            Script script,
            Patience patience) {
        this.terms = terms;
        this.user = user;
        this.setup = setup;
        this.place = place;
        this.script = script;
        this.patience = patience;
    }

    /** Returns once the checkpoint is done. The message of a failure is for the user. */
    void take() throws IOException {
        long pid = script.pid.orElseThrow(() -> new IOException("the node's keeper lost track of the script"));
        Optional<CheckpointSignal> signal = terms.signal();
        if (signal.isPresent()) {
            bySignal(signal.get(), pid);
        } else {
            byCommand(terms.command().orElseThrow(), pid);
        }
    }

    /** The command may well end the script, and is waited for even then. */
    private void byCommand(String command, long pid) throws IOException {
        Exit exit = run(ShellScript.as(user)
                        .limits(setup.limits())
                        .line("exec >>%s 2>&1", setup.error())
                        .line("enter %s", setup.workingDir())
                        .exec(
                                setup.environment().with("KARVE_SCRIPT_PID", Long.toString(pid)),
                                List.of("/bin/sh", "-c", command)))
                .orElseThrow(() -> late("its command did not end"));
        if (!exit.isSuccess()) {
            throw new IOException(
                    exit.signal() == 0
                            ? "its command exited with code " + exit.code()
                            : "its command was killed by signal " + exit.signal());
        }
    }

    private void bySignal(CheckpointSignal signal, long pid) throws IOException {
        String done = setup.done();
        if (!succeeds(helper().line("exec rm -f -- %s", done))) {
            throw new IOException("cannot remove " + done);
        }
        // A script that has only just begun, or has no trap, would die of the signal.
        while (!Processes.catches(pid, signal.number())) {
            if (script.ended.isDone()
                    || !patience.await(
                            new CompletableFuture<>().completeOnTimeout(true, LOOK_MILLIS, TimeUnit.MILLISECONDS))) {
                throw new IOException("the script does not catch " + signal + ", so that was not sent; add a trap");
            }
        }
        if (place.holds(pid)) {
            Processes.signal(pid, signal.number());
        }
        boolean made = succeeds(helper().line("until [ -e %s ]; do sleep 0.2; done", done), script.ended)
                || (script.ended.isDone() && succeeds(helper().line("[ -e %s ]", done)));
        if (!made) {
            String lacking = "$" + Checkpointing.DONE_VARIABLE + " was not made";
            throw script.ended.isDone()
                    ? new IOException("the script ended, and " + lacking)
                    : late(lacking + " after " + signal);
        }
    }

    private ShellScript helper() {
        return ShellScript.as(user).ignoringSignals();
    }

    private IOException late(String what) {
        return new IOException(what + " within the --checkpoint-timeout of " + Elapsed.compact(terms.timeout()));
    }

    private boolean succeeds(ShellScript errand, CompletableFuture<?>... unless) throws IOException {
        return run(errand, unless).filter(Exit::isSuccess).isPresent();
    }

    /** Empty if it had to be killed, because the time was up or one of these was done. */
    private Optional<Exit> run(ShellScript errand, CompletableFuture<?>... unless) throws IOException {
        try (var running = Running.start(place, errand, false)) {
            Child child = running.child();
            patience.await(child.exit(), CompletableFuture.anyOf(unless));
            Optional<Exit> exit = Optional.ofNullable(child.exit().getNow(null));
            child.signalGroup(Processes.KILL);
            return exit;
        }
    }
}
