package io.karve.cli.allocation;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Console;
import io.karve.core.job.Exit;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.request.JobOption;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.Environment;
import io.karve.jobspec.value.Signal;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** The program or shell that salloc runs beside itself, and the signals that it passes on. */
final class LocalProgram {
    private final List<String> command;
    private final String dir;
    private final Optional<Integer> onRevocation;
    private final Caller caller;
    private final Console console;
    private final CompletableFuture<Process> process = new CompletableFuture<>();
    /** The signal that has told salloc itself to end. */
    private final CompletableFuture<Integer> dismissal = new CompletableFuture<>();

    private final boolean isShell;

    private LocalProgram(CommandLine line, String dir, Caller caller, Console console) {
        isShell = line.operands().isEmpty();
        command = isShell ? List.of(caller.environment().nonEmpty("SHELL").orElse("/bin/sh")) : line.operands();
        onRevocation =
                line.last(JobOption.KILL_COMMAND.flag(), name -> name.isEmpty() ? endingSignal() : Signal.parse(name));
        this.dir = dir;
        this.caller = caller;
        this.console = console;
    }

    static LocalProgram of(CommandLine line, JobRequest request, Caller caller, Console console) {
        return new LocalProgram(
                line, caller.locate(caller.workingDir(), request.workingDir().orElse(".")), caller, console);
    }

    /** Returns when it has ended, or with no exit as soon as salloc is told to end. */
    Optional<Exit> run(Environment variables, boolean lacksCommands) throws IOException {
        boolean onTerminal = console.window().isPresent();
        caller.forwardSignals(signal -> {
            if (signal == Signal.HUP.number() || signal == Signal.TERM.number()) {
                dismissal.complete(signal);
            } else if (signal != Signal.INT.number() || !onTerminal) {
                // A terminal sends its Ctrl-C to the program itself.
                signal(signal);
            }
        });
        Process started = console.start(command, caller.environment().with(variables), dir, lacksCommands);
        process.complete(started);
        CompletableFuture.anyOf(started.onExit(), dismissal).join();
        if (dismissal.isDone()) {
            signal(wasHungUp() ? Signal.HUP.number() : endingSignal());
            return Optional.empty();
        }
        return Optional.of(new Exit(started.exitValue(), 0));
    }

    boolean wasHungUp() {
        return dismissal.getNow(0) == Signal.HUP.number();
    }

    void revoke() {
        onRevocation.ifPresent(this::signal);
    }

    /** A shell at a prompt ignores TERM. */
    private int endingSignal() {
        return (isShell ? Signal.HUP : Signal.TERM).number();
    }

    private void signal(int signal) {
        var _ = process.thenAccept(started -> console.signal(started, signal));
    }
}
