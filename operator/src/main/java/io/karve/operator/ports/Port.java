package io.karve.operator.ports;

import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.lang.System.Logger.Level;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** Accepts a connection for each free place. The service closes the connection and gives the place back. */
public final class Port implements Closeable {
    private static final System.Logger LOG = System.getLogger(Port.class.getName());
    private static final int BACKLOG = 4096;
    private static final Duration PAUSE_AFTER_ERROR = Duration.ofMillis(100);

    private final ServerSocket server;
    private final Thread acceptor;

    public Port(InetSocketAddress address, Semaphore places, Consumer<Socket> service) throws IOException {
        server = new ServerSocket(address.getPort(), BACKLOG, address.getAddress());
        acceptor = Thread.ofVirtual().name("accept").start(() -> {
            try {
                while (!server.isClosed()) {
                    places.acquire();
                    accept(places, service);
                }
            } catch (InterruptedException e) {
                LOG.log(Level.DEBUG, "no longer listening on " + address);
            }
        });
    }

    public int number() {
        return server.getLocalPort();
    }

    private void accept(Semaphore places, Consumer<Socket> service) {
        try {
            Socket socket = server.accept();
            Thread.ofVirtual().name("connection").start(() -> service.accept(socket));
        } catch (IOException e) {
            places.release();
            if (!server.isClosed()) {
                LOG.log(Level.WARNING, "accepting on port " + number() + ": " + e);
                LockSupport.parkNanos(PAUSE_AFTER_ERROR.toNanos());
            }
        }
    }

    /** The port is free only once the accepting thread has woken, so this waits for it. */
    @Override
    public void close() throws IOException {
        server.close();
        acceptor.interrupt();
        try {
            acceptor.join();
        } catch (InterruptedException e) {
            throw new InterruptedIOException();
        }
    }
}
