package io.karve.cli.main;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Console;
import io.karve.cli.command.FileFacts;
import io.karve.cli.command.Foreground;
import io.karve.jobspec.value.Environment;
import io.karve.jobspec.value.Signal;
import io.karve.protocol.launch.ProcessLimits;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.ZoneId;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.IntConsumer;

/** The caller is this very process. */
final class ProcessCaller implements Caller {
    private static final int BUFFER = 1 << 16;

    private final Environment environment;
    private final InputStream in = new StandardInput();
    private final PrintStream out = printer(FileDescriptor.out, false);
    private final PrintStream err = printer(FileDescriptor.err, true);

    ProcessCaller(Environment environment) {
        this.environment = environment;
    }

    private static PrintStream printer(FileDescriptor stream, boolean flushing) {
        return new PrintStream(new BufferedOutputStream(new FileOutputStream(stream), BUFFER), flushing, UTF_8);
    }

    @Override
    public Environment environment() {
        return environment;
    }

    @Override
    public String workingDir() {
        return Path.of("").toAbsolutePath().toString();
    }

    @Override
    public String host() {
        return fromKernel("/proc/sys/kernel/hostname", "");
    }

    @Override
    public long uid() {
        return Long.parseLong(fromKernel("/proc/self/status", "\nUid:"));
    }

    @Override
    public ProcessLimits limits() {
        String stack = fromKernel("/proc/self/limits", "\nMax stack size");
        return new ProcessLimits(
                Integer.parseInt(fromKernel("/proc/self/status", "\nUmask:"), 8),
                stack.equals("unlimited") ? -1 : Long.parseLong(stack));
    }

    /** The first word after the label. */
    private static String fromKernel(String file, String label) {
        try {
            String text = Files.readString(Path.of(file), ISO_8859_1);
            return text.substring(text.indexOf(label) + label.length()).strip().split("\\s", 2)[0];
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public ZoneId zone() {
        return ZoneId.systemDefault();
    }

    @Override
    public InputStream open(String path) throws IOException {
        // FileInputStream.readNBytes seeks, which a pipe such as /dev/stdin refuses.
        return new BufferedInputStream(new FileInputStream(path));
    }

    @Override
    public FileFacts describe(String path) throws IOException {
        if (!Files.exists(Path.of(path))) {
            // Opening it says why.
            open(path).close();
        }
        var facts = Files.readAttributes(Path.of(path), "unix:mode,size,lastModifiedTime,lastAccessTime");
        Function<String, Object> fact = name -> Objects.requireNonNull(facts.get(name));
        return new FileFacts(
                (int) fact.apply("mode"),
                (long) fact.apply("size"),
                ((FileTime) fact.apply("lastModifiedTime")).toInstant(),
                ((FileTime) fact.apply("lastAccessTime")).toInstant());
    }

    @Override
    public OutputStream create(String path, boolean append) throws IOException {
        Path folder = Path.of(path).getParent();
        if (folder != null) {
            // If this fails, opening the file says why.
            var _ = folder.toFile().mkdirs();
        }
        return new FileOutputStream(path, append);
    }

    @Override
    public InputStream in() {
        return in;
    }

    @Override
    public PrintStream out() {
        return out;
    }

    @Override
    public PrintStream err() {
        return err;
    }

    @Override
    public boolean isWatched() {
        try {
            return ProcessConsole.terminalOf(2).isPresent()
                    && !Files.readSymbolicLink(Path.of("/proc/self/fd/1"))
                            .toString()
                            .startsWith("pipe:")
                    && Foreground.isIn(Files.readString(Path.of("/proc/self/stat"), ISO_8859_1));
        } catch (IOException e) {
            return false;
        }
    }

    @Override
    public void forwardSignals(IntConsumer handler) {
        for (Signal signal : FORWARDED) {
            ProcessSignals.handle(signal, () -> handler.accept(signal.number()));
        }
    }

    @Override
    public Console console() {
        return new ProcessConsole();
    }
}
