package io.karve.cli.site;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Command;
import io.karve.cli.command.Console;
import io.karve.cli.command.FileFacts;
import io.karve.cli.command.Gateway;
import io.karve.jobspec.value.Environment;
import io.karve.protocol.launch.ProcessLimits;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;

/** A user at a terminal in UTC, whose files are kept in memory. */
public final class Terminal implements Caller {
    public record Result(int status, String out, String err) {}

    private final Gateway gateway;
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();
    private final Map<String, ByteArrayOutputStream> files = new HashMap<>();
    private Environment environment = Environment.EMPTY;

    public Terminal(Gateway gateway) {
        this.gateway = gateway;
    }

    public Terminal export(String name, String value) {
        environment = environment.with(name, value);
        return this;
    }

    public Result run(Command command, String... args) {
        out.reset();
        err.reset();
        try {
            return new Result(command.run(List.of(args), this, gateway), out.toString(UTF_8), err.toString(UTF_8));
        } catch (IOException | InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    /** What a command prints that must succeed without a complaint. */
    public String output(Command command, String... args) {
        Result result = run(command, args);
        assertThat(result.err()).isEmpty();
        assertThat(result.status()).isZero();
        return result.out();
    }

    private void require(String path) throws IOException {
        if (!files.containsKey(path)) {
            throw new IOException(path + ": No such file or directory");
        }
    }

    public byte[] file(String path) {
        return files.get(path).toByteArray();
    }

    @Override
    public Environment environment() {
        return environment;
    }

    @Override
    public String workingDir() {
        return "/home/work";
    }

    @Override
    public String host() {
        return "login";
    }

    @Override
    public long uid() {
        return 0;
    }

    @Override
    public ProcessLimits limits() {
        return new ProcessLimits(0, -1);
    }

    @Override
    public ZoneId zone() {
        return ZoneOffset.UTC;
    }

    @Override
    public FileFacts describe(String path) throws IOException {
        require(path);
        return new FileFacts(0100644, file(path).length, Instant.EPOCH, Instant.EPOCH);
    }

    @Override
    public InputStream open(String path) throws IOException {
        require(path);
        return new ByteArrayInputStream(file(path));
    }

    @Override
    public OutputStream create(String path, boolean append) {
        return files.compute(path, (_, old) -> append && old != null ? old : new ByteArrayOutputStream());
    }

    @Override
    public InputStream in() {
        return InputStream.nullInputStream();
    }

    @Override
    public PrintStream out() {
        return new PrintStream(out, true, UTF_8);
    }

    @Override
    public PrintStream err() {
        return new PrintStream(err, true, UTF_8);
    }

    @Override
    public void forwardSignals(IntConsumer handler) {
        throw new AssertionError("only srun forwards signals");
    }

    @Override
    public Console console() {
        throw new AssertionError("only interactive commands use the console");
    }
}
