package io.karve.operator.streams;

import io.karve.operator.ports.Port;
import io.karve.protocol.link.Link;
import java.io.Closeable;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;

/** Accepts agents' connections, and lets go of those that do not register. */
public final class AgentListener implements Closeable {
    private static final System.Logger LOG = System.getLogger(AgentListener.class.getName());
    private static final int STRANGERS = 512;

    private final SSLContext tls;
    private final Registrar registrar;
    private final Semaphore strangers = new Semaphore(STRANGERS);
    private final Set<Link> links = ConcurrentHashMap.newKeySet();
    private final Port port;

    public AgentListener(InetSocketAddress address, SSLContext tls, Registrar registrar) throws IOException {
        this.tls = tls;
        this.registrar = registrar;
        port = new Port(address, strangers, this::serve);
    }

    public int port() {
        return port.number();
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

    private Link admit(Socket plain) throws IOException {
        try {
            var socket = (SSLSocket) tls.getSocketFactory().createSocket(plain, null, true);
            socket.setEnabledProtocols(new String[] {"TLSv1.3"});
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
        port.close();
        links.forEach(Link::close);
    }
}
