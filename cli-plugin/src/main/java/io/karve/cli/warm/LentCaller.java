package io.karve.cli.warm;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Console;
import io.karve.cli.command.FileFacts;
import io.karve.cli.command.Foreground;
import io.karve.jobspec.value.Bytes;
import io.karve.jobspec.value.Environment;
import io.karve.protocol.launch.ProcessLimits;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.IntConsumer;

/** The caller is a launcher, which does for the command whatever needs the user's rights. */
final class LentCaller implements Caller {
    private static final int LONGEST_REASON = 8192;

    private final long uid;
    private final Introduction introduction;
    private final Launcher launcher;
    private final Share share;
    private final InputStream in;
    private final Sink outSink;
    private final Sink errSink;
    private final PrintStream out;
    private final PrintStream err;

    LentCaller(long uid, Introduction introduction, Launcher launcher, Share share) {
        this.uid = uid;
        this.introduction = introduction;
        this.launcher = launcher;
        this.share = share;
        in = introduction.noInput()
                ? InputStream.nullInputStream()
                : new Source(launcher, share, "standard input", null);
        outSink = new Sink(launcher, share, false, null);
        // Two pumps into one file would lose the order of what is written.
        errSink = introduction.oneOutput() ? outSink : new Sink(launcher, share, true, null);
        out = new PrintStream(outSink, false, UTF_8);
        err = new PrintStream(errSink, true, UTF_8);
    }

    /** Waits until all output has been written. Output that could not be makes a failure of a success. */
    void exit(int code) throws IOException {
        launcher.stopCatchingSignals();
        int written = outSink.drain();
        errSink.drain();
        launcher.exit(code == 0 ? written : code);
    }

    @Override
    public Environment environment() {
        return introduction.environment();
    }

    @Override
    public String workingDir() {
        return introduction.workingDir();
    }

    @Override
    public String host() {
        return introduction.host();
    }

    @Override
    public long uid() {
        return uid;
    }

    @Override
    public ProcessLimits limits() {
        return introduction.limits();
    }

    /** As in a JVM of the caller's own: a TZ that names no region counts as its offset of the moment. */
    @Override
    public ZoneId zone() {
        String name = environment().get("TZ").orElse("").replaceFirst("^:?(posix/)?", "");
        if (name.isEmpty() || name.equals("/etc/localtime")) {
            return ZoneId.systemDefault();
        }
        try {
            return ZoneId.getAvailableZoneIds().contains(name) ? ZoneId.of(name) : ZoneOffset.of(launcher.zoneOffset());
        } catch (IOException | DateTimeException e) {
            throw new NeedsOwnProcess("TZ cannot be read");
        }
    }

    @Override
    public byte[] read(String path, int limit) throws IOException {
        Optional<byte[]> small = launcher.readSmall(path);
        if (small.isEmpty()) {
            return Caller.super.read(path, limit);
        }
        share.read(small.get().length);
        return Arrays.copyOf(small.get(), Math.min(limit, small.get().length));
    }

    @Override
    public InputStream open(String path) throws IOException {
        return new Source(launcher, share, path, opened('r', path));
    }

    @Override
    public FileFacts describe(String path) throws IOException {
        Launcher.Pump pump = launcher.pump('s', path);
        String said = said(pump);
        if (launcher.await(pump) != 0) {
            throw failure(path, said);
        }
        String[] facts = said.split(" ", -1);
        return new FileFacts(Integer.parseInt(facts[0], 16), Long.parseLong(facts[1]), time(facts[2]), time(facts[3]));
    }

    private static Instant time(String seconds) {
        return Instant.EPOCH.plus(Duration.parse("PT" + seconds + "S"));
    }

    @Override
    public OutputStream create(String path, boolean append) throws IOException {
        return new Sink(launcher, share, false, opened(append ? 'a' : 'w', path));
    }

    private Launcher.Pump opened(char mode, String path) throws IOException {
        share.act();
        Launcher.Pump pump = launcher.pump(mode, path);
        if (pump.wire().read() == 0) {
            return pump;
        }
        String said = said(pump);
        launcher.await(pump);
        throw failure(path, said);
    }

    private static String said(Launcher.Pump pump) throws IOException {
        return new String(pump.wire().readNBytes(LONGEST_REASON), UTF_8).strip();
    }

    private static IOException failure(String path, String said) {
        return new IOException(
                path + " (" + said.substring(said.lastIndexOf(':') + 1).strip() + ")");
    }

    @Override
    public InputStream in() {
        return in;
    }

    @Override
    public boolean hasInput() {
        return !introduction.noInput();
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
            return introduction.onTerminal() && Foreground.isIn(launcher.processStatus());
        } catch (IOException e) {
            return false;
        }
    }

    @Override
    public void forwardSignals(IntConsumer handler) {
        share.act();
        try {
            launcher.forwardSignals(handler);
        } catch (IOException e) {
            // The launcher has gone, which ends the command.
        }
    }

    @Override
    public void unread(Bytes input) {
        launcher.giveBack(input);
        share.undo();
    }

    @Override
    public void needOwnProcess() {
        throw new NeedsOwnProcess(
                "this needs a process of its own, and has begun; give --clusters on the command line");
    }

    @Override
    public Console console() {
        throw new NeedsOwnProcess("this needs the terminal");
    }
}
