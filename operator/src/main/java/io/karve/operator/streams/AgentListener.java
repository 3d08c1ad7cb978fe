package io.karve.operator.streams;

import io.karve.protocol.link.Link;
import java.io.Closeable;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLServerSocket;

/** Accepts agents' connections, and lets go of those that do not register. */
public final class AgentListener implements Closeable {
    private static final System.Logger LOG = System.getLogger(AgentListener.class.getName());
    private static final int BACKLOG = 4096;
    private static final int STRANGERS = 512;
    private static final Duration PAUSE_AFTER_ERROR = Duration.ofMillis(100);

    private final SSLServerSocket server;
    private final Registrar registrar;
    private final Semaphore strangers = new Semaphore(STRANGERS);
    private final Set<Link> links = ConcurrentHashMap.newKeySet();

    public AgentListener(InetSocketAddress address, SSLContext tls, Registrar registrar) throws IOException {
        this.registrar = registrar;
        server = (SSLServerSocket)
                tls.getServerSocketFactory().createServerSocket(address.getPort(), BACKLOG, address.getAddress());
        server.setEnabledProtocols(new String[] {"TLSv1.3"});
        Thread.ofVirtual().name("agent-accept").start(this::acceptAll);
    }

    public int port() {
        return server.getLocalPort();
    }

    private void acceptAll() {
        while (!server.isClosed()) {
            strangers.acquireUninterruptibly();
            try {
                Socket socket = server.accept();
                Thread.ofVirtual().name("agent-stream").start(() -> serve(socket));
            } catch (IOException e) {
                strangers.release();
                LOG.log(server.isClosed() ? Level.DEBUG : Level.WARNING, "accepting an agent: " + e);
                LockSupport.parkNanos(PAUSE_AFTER_ERROR.toNanos());
            }
        }
    }

    private void serve(Socket socket) {
        try (socket;
                Link link = admit(socket)) {
            links.add(link);
            link.awaitClose();
            links.remove(link);
        } catch (IOException | InterruptedException e) {
            LOG.log(Level.DEBUG, "lost " + socket.getRemoteSocketAddress(), e);
        }
    }

    private Link admit(Socket socket) throws IOException {
        try {
            var streams = Link.Streams.of(socket);
            var probation = new Probation(streams.in());
            var link = Link.open(
                    new Link.Streams(probation, streams.out(), socket),
                    Link.Limits.TRUSTED,
                    new AgentStream(registrar, probation));
            if (!probation.isPassed()) {
                link.close();
            }
            return link;
        } finally {
            strangers.release();
        }
    }

    @Override
    public void close() throws IOException {
        server.close();
        links.forEach(Link::close);
    }
}
