package io.karve.node.agent.network;

import java.io.IOException;
import java.lang.System.Logger.Level;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.channels.UnresolvedAddressException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Serves each connection to a socket on a thread of its own. Closing it ends them all. */
public final class Listener implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(Listener.class.getName());
    private static final int BACKLOG = 4096;

    /** Returns when it has done with the connection, which is then closed. */
    public interface Service {
        void serve(SocketChannel connection) throws IOException, InterruptedException;
    }

    private final ServerSocketChannel socket;
    private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();

    private Listener(ServerSocketChannel socket) {
        this.socket = socket;
    }

    public static Listener on(Endpoint address) throws IOException {
        var socket = ServerSocketChannel.open();
        try {
            return new Listener(socket.bind(address.resolve(), BACKLOG));
        } catch (IOException | UnresolvedAddressException e) {
            socket.close();
            throw new IOException("cannot listen on " + address + ": " + e, e);
        }
    }

    /** A Unix socket that every user may connect to. It takes an old one's place at once, so the path is never missing. */
    public static Listener forEveryone(Path path) throws IOException {
        Files.createDirectories(path.getParent());
        Path fresh = path.resolveSibling("." + path.getFileName());
        Files.deleteIfExists(fresh);
        var socket = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
        try {
            socket.bind(UnixDomainSocketAddress.of(fresh), BACKLOG);
            Files.setPosixFilePermissions(fresh, PosixFilePermissions.fromString("rw-rw-rw-"));
            Files.move(fresh, path, StandardCopyOption.ATOMIC_MOVE);
            return new Listener(socket);
        } catch (IOException e) {
            socket.close();
            throw new IOException("cannot listen on " + path + ": " + e, e);
        }
    }

    /** The port of a TCP listener, which the kernel chose if it was asked for port 0. */
    public int port() {
        return socket.socket().getLocalPort();
    }

    public void start(Service service) {
        threads.execute(() -> {
            try {
                while (socket.isOpen()) {
                    accept(service);
                }
            } catch (ClosedChannelException | InterruptedException e) {
                LOG.log(Level.DEBUG, "no longer listening");
            }
        });
    }

    private void accept(Service service) throws ClosedChannelException, InterruptedException {
        try {
            SocketChannel connection = socket.accept();
            threads.execute(() -> serve(service, connection));
        } catch (ClosedChannelException e) {
            throw e;
        } catch (IOException e) {
            // Out of descriptors, most likely, which passes as connections end.
            LOG.log(Level.WARNING, "cannot accept a connection: " + e);
            new Backoff().pause();
        }
    }

    private static void serve(Service service, SocketChannel connection) {
        try (connection) {
            service.serve(connection);
        } catch (IOException e) {
            LOG.log(Level.WARNING, "dropped a connection: " + e);
        } catch (InterruptedException e) {
            LOG.log(Level.DEBUG, "ended a connection on the way out");
        }
    }

    @Override
    public void close() throws IOException {
        socket.close();
        threads.shutdownNow();
        // The address is free only once the accepting thread has woken.
        threads.close();
    }
}
