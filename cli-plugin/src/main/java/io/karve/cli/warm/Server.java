package io.karve.cli.warm;

import io.karve.protocol.warm.WarmCall;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.SequencedSet;
import java.util.function.Consumer;

/** The port on which launchers call. A connection names a uid, says that user's hello, and names a pump or none. */
public final class Server implements AutoCloseable {
    private static final int BACKLOG = 4096;
    private static final int LONGEST_GREETING = 32;

    /** Connections that have not yet said who they are. A launcher does so at once, so the oldest makes room. */
    private static final int STRANGERS = 1024;

    /** This many more commands are told why they are refused. Any beyond are just closed. */
    private static final int EXPLAINED_REFUSALS = 32;

    private static final Duration ACCEPT_PAUSE = Duration.ofMillis(100);

    private final ServerSocketChannel socket;
    private final Program program;
    private final Path agent;
    private final Users users;
    private final SequencedSet<Wire> strangers = new LinkedHashSet<>();
    private int sessions;

    /** Serves from now on. The agent's socket takes the commands' calls, and the publisher puts keys in their places. */
    public Server(Program program, Path agent, Consumer<WarmCall.PublishKey> publisher) throws IOException {
        this.program = program;
        this.agent = agent;
        users = new Users(publisher);
        socket = ServerSocketChannel.open(StandardProtocolFamily.INET)
                .bind(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), BACKLOG);
        Thread.ofPlatform().daemon().name("accept").start(this::acceptAll);
    }

    public int port() {
        return socket.socket().getLocalPort();
    }

    private void acceptAll() {
        try {
            while (socket.isOpen()) {
                try {
                    accept();
                } catch (IOException | OutOfMemoryError e) {
                    // Out of descriptors or memory, which passes as commands end.
                    Thread.sleep(ACCEPT_PAUSE);
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void accept() throws IOException {
        var wire = new Wire(socket.accept());
        synchronized (strangers) {
            strangers.add(wire);
            if (strangers.size() > STRANGERS) {
                strangers.removeFirst().close();
            }
        }
        Thread.ofVirtual().start(() -> {
            boolean handedOver = false;
            try {
                handedOver = serve(wire);
            } catch (IOException | InterruptedException | NumberFormatException e) {
                // It has gone, or is no launcher.
            } finally {
                if (!handedOver) {
                    wire.close();
                }
            }
        });
    }

    /** Returns whether the connection is now a command's pump. */
    private boolean serve(Wire wire) throws IOException, InterruptedException {
        long uid;
        byte[] hello;
        String pump;
        try {
            uid = Long.parseLong(wire.text(LONGEST_GREETING));
            hello = wire.word(LONGEST_GREETING);
            pump = wire.text(LONGEST_GREETING);
        } finally {
            synchronized (strangers) {
                strangers.remove(wire);
            }
        }
        if (hello.length == 0) {
            wire.send(users.publishKey(uid, port()));
            return false;
        }
        User user = users.greetedBy(uid, hello).orElseThrow(() -> new IOException("not a key of this server"));
        if (pump.isEmpty()) {
            command(user, wire);
            return false;
        }
        var arrival = user.expectedPumps().get(Long.parseLong(pump));
        wire.send(user.proof());
        return arrival != null && arrival.complete(wire);
    }

    private void command(User user, Wire wire) throws IOException, InterruptedException {
        // Counted before the proof, since until then a launcher may still turn to another server.
        if (!enter()) {
            return;
        }
        try {
            int count = user.commands().incrementAndGet();
            if (count > User.COMMANDS + EXPLAINED_REFUSALS) {
                return;
            }
            wire.send(user.proof());
            var session = new Session(user, wire, program, agent);
            if (count > User.COMMANDS) {
                session.refuse("you have " + User.COMMANDS
                        + " commands running on this node, which is the limit; wait for some to end");
            } else {
                session.run();
            }
        } finally {
            user.commands().decrementAndGet();
            leave();
        }
    }

    private synchronized boolean enter() {
        if (socket.isOpen()) {
            sessions++;
        }
        return socket.isOpen();
    }

    private synchronized void leave() {
        sessions--;
    }

    /** Returns whether it has closed. */
    synchronized boolean closeIfIdle() throws IOException {
        if (sessions == 0) {
            close();
        }
        return sessions == 0;
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
