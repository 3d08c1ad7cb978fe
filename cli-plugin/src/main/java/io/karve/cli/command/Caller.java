package io.karve.cli.command;

import io.karve.jobspec.value.Bytes;
import io.karve.jobspec.value.Environment;
import io.karve.jobspec.value.Folders;
import io.karve.jobspec.value.Signal;
import io.karve.protocol.launch.ProcessLimits;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.time.ZoneId;
import java.util.List;
import java.util.function.IntConsumer;

/** The process that a user started. Commands touch nothing else, so one JVM can serve many callers. */
public interface Caller {
    /** The signals that a step's tasks should get. */
    List<Signal> FORWARDED = List.of(Signal.HUP, Signal.INT, Signal.TERM, Signal.USR1, Signal.USR2, Signal.ALRM);

    Environment environment();

    /** The absolute path of the caller's folder. */
    String workingDir();

    /** The path under the folder, as the caller's own machine has it. A ~ stays only if HOME is not set. */
    default String locate(String folder, String path) {
        String whole = Folders.under(Folders.under(workingDir(), folder), path);
        return Folders.isAtHome(whole) ? environment().get("HOME").orElse("~") + whole.substring(1) : whole;
    }

    String host();

    long uid();

    ProcessLimits limits();

    /** The zone in which the caller reads and types times. */
    ZoneId zone();

    /** At most {@code limit} bytes of a file; a relative path is under the working folder. */
    default byte[] read(String path, int limit) throws IOException {
        try (var file = open(path)) {
            return file.readNBytes(limit);
        }
    }

    default void write(String path, byte[] content) throws IOException {
        try (var file = create(path, false)) {
            file.write(content);
        }
    }

    /** A failure's message has the path and the system's reason. */
    InputStream open(String path) throws IOException;

    /** Of what a link leads to. A failure's message has the path and the system's reason. */
    FileFacts describe(String path) throws IOException;

    /** Opens a file for writing, and makes its folder if that is missing. */
    OutputStream create(String path, boolean append) throws IOException;

    InputStream in();

    /** False where the input is known to be /dev/null, as in a batch job. */
    default boolean hasInput() {
        return true;
    }

    /** Buffered, in UTF-8, and flushed when the command ends. */
    PrintStream out();

    PrintStream err();

    /** Whether standard error is a terminal that has this command in its foreground, and no pager reads the output. */
    default boolean isWatched() {
        return false;
    }

    /** From now on the signals that a step's tasks should get go to the handler, by number, and do not end the caller. */
    void forwardSignals(IntConsumer handler);

    /**
     * For a command that touches the machine itself, by listening on a port, say. It comes before anything else, since a
     * JVM that serves many callers then has the command run afresh in one of its own.
     */
    default void needOwnProcess() {}

    /** Gives back all of standard input, by a command that has only read it, so that it may yet run afresh. */
    default void unread(Bytes input) {}

    /** Only a command in a process of its own has one, so it is asked for before the command does anything else. */
    Console console();
}
