package io.karve.operator.election;

import io.karve.operator.ports.Port;
import java.io.Closeable;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.time.Duration;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A standby's port. It passes each connection's bytes to the leader, which alone ends TLS and checks identity. While no
 * leader answers it holds connections, so that their callers are served the moment one does.
 */
public final class Forwarder implements Closeable {
    private static final System.Logger LOG = System.getLogger(Forwarder.class.getName());
    private static final int CONNECT_MILLIS = 2000;
    private static final long RETRY_MILLIS = 200;
    private static final Duration HOLD = Seat.LEASE.multipliedBy(2);
    private static final int CONNECTIONS = 32_768;

    private final Port port;
    private final Set<Socket> toLeader = new HashSet<>();
    private @Nullable InetSocketAddress leader;
    private boolean closed;

    public Forwarder(InetSocketAddress address) throws IOException {
        var places = new Semaphore(CONNECTIONS);
        port = new Port(address, places, caller -> {
            try (caller) {
                serve(caller);
            } catch (IOException | InterruptedException e) {
                LOG.log(Level.DEBUG, "lost " + caller.getRemoteSocketAddress(), e);
            } finally {
                places.release();
            }
        });
    }

    /** Ends the connections to an earlier leader, which may be frozen and so never end them itself. */
    public synchronized void passTo(@Nullable InetSocketAddress newLeader) throws IOException {
        if (!Objects.equals(leader, newLeader)) {
            leader = newLeader;
            for (Socket socket : toLeader) {
                socket.close();
            }
            notifyAll();
        }
    }

    /** Frees the port. The connections that it has stay. */
    public void stopListening() throws IOException {
        port.close();
    }

    private void serve(Socket caller) throws IOException, InterruptedException {
        long began = System.nanoTime();
        while (System.nanoTime() - began < HOLD.toNanos()) {
            var onward = new Socket(Proxy.NO_PROXY);
            InetSocketAddress target = enlist(onward);
            try (onward) {
                if (target != null && connect(onward, target)) {
                    join(caller, onward);
                    return;
                }
            } finally {
                discharge(onward);
            }
            awaitOtherThan(target);
        }
    }

    private static boolean connect(Socket onward, InetSocketAddress target) {
        try {
            onward.connect(target, CONNECT_MILLIS);
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    /** Ends when the leader's side does, and the leader has the timeouts. */
    private static void join(Socket caller, Socket onward) throws IOException {
        caller.setTcpNoDelay(true);
        onward.setTcpNoDelay(true);
        Thread.ofVirtual().name("forward").start(() -> {
            try {
                try {
                    caller.getInputStream().transferTo(onward.getOutputStream());
                } finally {
                    onward.shutdownOutput();
                }
            } catch (IOException e) {
                LOG.log(Level.DEBUG, "a connection has ended", e);
            }
        });
        onward.getInputStream().transferTo(caller.getOutputStream());
    }

    private synchronized @Nullable InetSocketAddress enlist(Socket onward) {
        toLeader.add(onward);
        return leader;
    }

    private synchronized void discharge(Socket onward) {
        toLeader.remove(onward);
    }

    private synchronized void awaitOtherThan(@Nullable InetSocketAddress tried)
            throws IOException, InterruptedException {
        long until = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(RETRY_MILLIS);
        while (Objects.equals(leader, tried) && until - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, until - System.nanoTime());
        }
        if (closed) {
            throw new IOException("the operator is stopping");
        }
    }

    @Override
    public void close() throws IOException {
        stopListening();
        synchronized (this) {
            closed = true;
            passTo(null);
        }
    }
}
