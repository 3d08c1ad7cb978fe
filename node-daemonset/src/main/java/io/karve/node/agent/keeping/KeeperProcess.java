package io.karve.node.agent.keeping;

import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.lang.System.Logger.Level;
import java.net.SocketException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reaches the keeper's socket, by starting a keeper if need be. */
public final class KeeperProcess {
    private static final System.Logger LOG = System.getLogger(KeeperProcess.class.getName());
    private static final Duration LONGEST_START = Duration.ofSeconds(30);
    private static final Duration RETRY = Duration.ofMillis(10);

    private final Path stateDir;
    private final List<String> command;
    private final Map<String, String> variables;
    private @Nullable Process started;

    /** The keeper gets these variables and no others. */
    public KeeperProcess(Path stateDir, List<String> command, Map<String, String> variables) {
        this.stateDir = stateDir;
        this.command = command;
        this.variables = variables;
    }

    SocketChannel connect() throws IOException, InterruptedException {
        Optional<SocketChannel> channel = dial();
        if (channel.isPresent()) {
            return channel.get();
        }
        Process keeper = started != null && started.isAlive() ? started : start();
        started = keeper;
        long deadline = System.nanoTime() + LONGEST_START.toNanos();
        while (channel.isEmpty()) {
            if (keeper.waitFor(RETRY)) {
                throw new IOException("the keeper exited with status " + keeper.exitValue() + "; see " + log());
            }
            if (System.nanoTime() - deadline > 0) {
                throw new IOException("the keeper has not opened its socket; see " + log());
            }
            channel = dial();
        }
        return channel.get();
    }

    private Optional<SocketChannel> dial() throws IOException {
        try {
            return Optional.of(SocketChannel.open(UnixDomainSocketAddress.of(stateDir.resolve("keeper.sock"))));
        } catch (SocketException e) {
            return Optional.empty();
        }
    }

    /** In a session of its own and with none of the agent's streams, so that nothing which ends the agent ends it. */
    private Process start() throws IOException {
        var builder = new ProcessBuilder(
                        Stream.concat(Stream.of("setsid"), command.stream()).toList())
                .redirectInput(new File("/dev/null"))
                .redirectOutput(Redirect.appendTo(log().toFile()))
                .redirectErrorStream(true);
        builder.environment().clear();
        builder.environment().putAll(variables);
        Process keeper = builder.start();
        LOG.log(Level.INFO, "started a keeper, process " + keeper.pid());
        return keeper;
    }

    private Path log() {
        return stateDir.resolve("keeper.log");
    }
}
