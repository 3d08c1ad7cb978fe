package io.karve.cli.main;

import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.link.Call;
import io.karve.protocol.link.Link;
import io.karve.protocol.link.Receiver;
import io.karve.protocol.link.Vocabulary;
import io.karve.protocol.step.StepCall;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Answers on a Unix socket as a test tells it to, and keeps the calls that it got. */
final class StandInAgent implements Receiver, AutoCloseable {
    interface Answers {
        Object to(Call<?> call, Link link) throws InterruptedException;
    }

    private final ServerSocketChannel server;
    private final Answers answers;
    private final List<Call<?>> calls = new CopyOnWriteArrayList<>();

    StandInAgent(Path socket, Answers answers) throws IOException {
        this.answers = answers;
        server = ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(UnixDomainSocketAddress.of(socket));
        Thread.ofVirtual().start(() -> {
            try {
                while (true) {
                    Link.open(Link.Streams.of(server.accept()), Link.Limits.UNTRUSTED, this);
                }
            } catch (IOException e) {
                // Closed.
            }
        });
    }

    <T> List<T> got(Class<T> type) {
        return calls.stream().filter(type::isInstance).map(type::cast).toList();
    }

    @Override
    public Vocabulary vocabulary() {
        return new Vocabulary(GatewayCall.class, StepCall.class);
    }

    @Override
    public Object answer(Link link, Call<?> call) throws InterruptedException {
        calls.add(call);
        return answers.to(call, link);
    }

    @Override
    public void close() throws IOException {
        server.close();
    }
}
