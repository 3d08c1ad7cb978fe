package io.karve.cli.qsub;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Console;
import io.karve.cli.command.FileFacts;
import io.karve.cli.submit.ScriptText;
import io.karve.jobspec.value.Environment;
import io.karve.protocol.launch.ProcessLimits;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** A caller whose script has been read, and can be read again though it came through a pipe. */
final class ReadAhead implements Caller {
    private final Caller caller;
    private final @Nullable String path;
    private final byte[] bytes;

    private ReadAhead(Caller caller, @Nullable String path, byte[] bytes) {
        this.caller = caller;
        this.path = path;
        this.bytes = bytes;
    }

    /** The first operand, or with none standard input. A file that cannot be read is left for the command to complain of. */
    static Optional<ReadAhead> of(List<String> words, Caller caller) {
        try {
            ScriptText text = words.isEmpty() || words.getFirst().equals("-")
                    ? ScriptText.ofInput("", caller)
                    : ScriptText.ofFile(words, caller);
            return Optional.of(new ReadAhead(caller, text.path(), text.bytes().array()));
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    byte[] bytes() {
        return bytes;
    }

    @Override
    public InputStream open(String file) throws IOException {
        return file.equals(path) ? new ByteArrayInputStream(bytes) : caller.open(file);
    }

    @Override
    public InputStream in() {
        return path == null ? new ByteArrayInputStream(bytes) : caller.in();
    }

    @Override
    public Environment environment() {
        return caller.environment();
    }

    @Override
    public String workingDir() {
        return caller.workingDir();
    }

    @Override
    public String host() {
        return caller.host();
    }

    @Override
    public long uid() {
        return caller.uid();
    }

    @Override
    public ProcessLimits limits() {
        return caller.limits();
    }

    @Override
    public ZoneId zone() {
        return caller.zone();
    }

    @Override
    public FileFacts describe(String file) throws IOException {
        return caller.describe(file);
    }

    @Override
    public OutputStream create(String file, boolean append) throws IOException {
        return caller.create(file, append);
    }

    @Override
    public boolean hasInput() {
        return caller.hasInput();
    }

    @Override
    public PrintStream out() {
        return caller.out();
    }

    @Override
    public PrintStream err() {
        return caller.err();
    }

    @Override
    public boolean isWatched() {
        return caller.isWatched();
    }

    @Override
    public void forwardSignals(IntConsumer handler) {
        caller.forwardSignals(handler);
    }

    @Override
    public void needOwnProcess() {
        caller.needOwnProcess();
    }

    @Override
    public Console console() {
        return caller.console();
    }
}
