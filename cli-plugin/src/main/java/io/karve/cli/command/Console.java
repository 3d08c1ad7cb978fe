package io.karve.cli.command;

import io.karve.jobspec.value.Environment;
import io.karve.protocol.step.Window;
import java.io.Closeable;
import java.io.IOException;
import java.io.PrintStream;
import java.util.List;
import java.util.Optional;

/** What an interactive command needs of its caller: the terminal, and programs that run beside the command. */
public interface Console {
    /** The size of the terminal that standard input is; absent if that is no terminal. */
    Optional<Window> window();

    /** From now on the action runs whenever the terminal's size changes. */
    void onResize(Runnable action);

    /** Hands over every key as it is typed, Ctrl-C too, and prints bytes unchanged, until the result is closed. */
    Closeable rawMode() throws IOException;

    /** Whether standard input and output are both a terminal. */
    boolean hasScreen();

    /** Raw mode, on an empty screen with no cursor. The old screen returns when the result is closed, or the caller dies. */
    Closeable fullScreen(PrintStream out) throws IOException;

    /** Starts a program on the caller's own streams. With {@code withSrun} it finds srun, though that is not installed. */
    Process start(List<String> command, Environment environment, String dir, boolean withSrun) throws IOException;

    void signal(Process process, int signal);

    /** Has a command of Karve's run with these further variables if the caller ends before the result is closed. */
    Closeable onDeath(List<String> words, Environment variables) throws IOException;
}
