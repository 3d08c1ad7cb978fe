package io.karve.cli.main;

import io.karve.cli.warm.Server;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.link.Call;
import io.karve.protocol.link.Link;
import io.karve.protocol.link.Receiver;
import io.karve.protocol.link.Vocabulary;
import io.karve.protocol.step.StepCall;
import io.karve.protocol.warm.WarmFolder;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Answers on a Unix socket as a test tells it to, and keeps the calls that it got. It may have a warm JVM, this one. */
final class StandInAgent implements Receiver, AutoCloseable {
    interface Answers {
        Object to(Call<?> call, Link link) throws InterruptedException;
    }

    private final List<Closeable> parts = new ArrayList<>();
    private final Answers answers;
    private final List<Call<?>> calls = new CopyOnWriteArrayList<>();

    StandInAgent(Path socket, Answers answers) throws IOException {
        this(socket, answers, Boolean.getBoolean("karve.warm"));
    }

    StandInAgent(Path socket, Answers answers, boolean warm) throws IOException {
        this.answers = answers;
        parts.add(Rehearsal.agent(socket, 0, this));
        if (warm) {
            var folder = WarmFolder.beside(socket);
            Files.createDirectories(folder.keys());
            Files.deleteIfExists(folder.vouched());
            parts.add(Rehearsal.agent(folder.vouched(), Long.BYTES, this));
            var jvm = new Server(Main::run, folder.vouched(), key -> WarmRehearsal.publish(folder, key));
            parts.add(jvm::close);
            Files.writeString(folder.port(), jvm.port() + "\n");
        }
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
        for (Closeable part : parts) {
            part.close();
        }
    }
}
