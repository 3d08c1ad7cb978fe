package io.karve.node.agent.keeping;

import io.karve.node.agent.host.KeeperStarter;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.net.SocketException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/** Reaches the keeper of a folder, by starting one if need be. */
final class KeeperSocket {
    private static final System.Logger LOG = System.getLogger(KeeperSocket.class.getName());
    private static final Duration LONGEST_START = Duration.ofMinutes(1);
    private static final Duration RETRY = Duration.ofMillis(10);

    private KeeperSocket() {}

    /** A second keeper for a folder finds its lock taken and exits, so starting one too many does no harm. */
    static SocketChannel connect(Path folder, KeeperStarter starter) throws IOException, InterruptedException {
        Optional<SocketChannel> channel = dial(folder);
        if (channel.isPresent()) {
            return channel.get();
        }
        Process start = starter.start(folder);
        LOG.log(Level.INFO, "starting a keeper for " + folder);
        long deadline = System.nanoTime() + LONGEST_START.toNanos();
        while (channel.isEmpty()) {
            if (!start.isAlive() && start.exitValue() != 0) {
                throw new IOException(
                        "the keeper exited with status " + start.exitValue() + "; see " + KeeperStarter.log(folder));
            }
            if (System.nanoTime() - deadline > 0) {
                throw new IOException("the keeper has not opened its socket; see " + KeeperStarter.log(folder)
                        + ", and with systemd journalctl -u 'karve-*'");
            }
            Thread.sleep(RETRY);
            channel = dial(folder);
        }
        return channel.get();
    }

    private static Optional<SocketChannel> dial(Path folder) throws IOException {
        try {
            return Optional.of(SocketChannel.open(UnixDomainSocketAddress.of(folder.resolve("keeper.sock"))));
        } catch (SocketException e) {
            return Optional.empty();
        }
    }
}
