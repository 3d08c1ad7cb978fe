package io.karve.node.keeper.pmi;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.karve.core.job.Exit;
import io.karve.core.job.Owner;
import io.karve.jobspec.value.Environment;
import io.karve.node.keeper.launch.Errand;
import io.karve.node.keeper.launch.Place;
import io.karve.node.keeper.launch.ShellScript;
import io.karve.node.keeper.linux.Child;
import io.karve.node.keeper.linux.Descriptor;
import io.karve.node.keeper.linux.Pipe;
import io.karve.node.keeper.linux.Sockets;
import io.karve.node.keeper.waiting.Waits;
import io.karve.node.pmix.Note;
import io.karve.node.pmix.PmixServer;
import io.karve.protocol.sockets.TcpSocket;
import io.karve.protocol.step.MpiEvent;
import io.karve.protocol.step.MpiWorld;
import java.io.DataInputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Holds the port that a step's ranks are told their PMIx server has, and starts that server when the first one calls. */
final class PmixPort {
    private static final int MOST_OPEN_FENCES = 64;
    private static final Duration AFTER_STRANGER = Duration.ofMillis(200);

    private final MpiWorld world;
    private final Fences fences;
    private final Reporter events;
    private final Place place;
    private final Owner user;
    private final Environment environment;
    private final PmixCommand command;
    private final Object sending = new Object();
    private Sockets.@Nullable Port port;

    PmixPort(
            MpiWorld world,
            Fences fences,
            Reporter events,
            Place place,
            Owner user,
            Environment ofStep,
            PmixCommand command) {
        this.world = world;
        this.fences = fences;
        this.events = events;
        this.place = place;
        this.user = user;
        this.command = command;
        environment = PmixCommand.environment(ofStep);
    }

    /** What libpmix's server would give a rank, had it been started. */
    synchronized Map<String, String> variables(int rank) throws IOException {
        if (port == null) {
            Sockets.Port opened = Sockets.onLoopback();
            port = opened;
            Thread.startVirtualThread(() -> attend(opened));
        }
        var variables = new LinkedHashMap<String, String>();
        for (String version : List.of("2", "21", "3", "4", "41")) {
            variables.put("PMIX_SERVER_URI" + version, PmixServer.NAME + ".0;tcp4://127.0.0.1:" + port.number());
        }
        variables.put("PMIX_NAMESPACE", world.name());
        variables.put("PMIX_RANK", Integer.toString(rank));
        variables.put("PMIX_HOSTNAME", world.node());
        variables.put("PMIX_SECURITY_MODE", "native");
        variables.put("PMIX_GDS_MODULE", "hash");
        variables.put("PMIX_BFROP_BUFFER_TYPE", "PMIX_BFROP_BUFFER_NON_DESC");
        return variables;
    }

    synchronized void close() {
        if (port != null) {
            port.socket().close();
        }
    }

    private void attend(Sockets.Port held) {
        try {
            if (awaitUser(held)) {
                events.fail("the PMIx server ended: " + serve(held));
                command.train();
            }
        } catch (IOException | RuntimeException e) {
            events.fail("the PMIx server failed: " + e.getMessage());
        }
    }

    /** Hangs up on other users, for whom a server would spend the job's memory, or end the step by failing to start. */
    private boolean awaitUser(Sockets.Port held) throws IOException {
        while (held.awaitCaller()) {
            if (TcpSocket.isCalledBy(user.uid(), held.number())) {
                return true;
            }
            Optional.ofNullable(held.accept()).ifPresent(Descriptor::close);
            LockSupport.parkNanos(AFTER_STRANGER.toNanos());
        }
        return false;
    }

    /** Returns the server's last words. */
    private String serve(Sockets.Port held) throws IOException {
        ShellScript server = command.script(user, environment);
        var descriptors = new ArrayList<Descriptor>();
        try {
            Pipe orders = noted(Pipe.toChild(server.uid()), descriptors);
            Pipe news = noted(Pipe.fromChild(server.uid()), descriptors);
            Pipe errors = noted(Pipe.fromChild(server.uid()), descriptors);
            Child child = place.start(
                    server.inheriting(orders.theirs()), List.of(held.socket(), news.theirs(), errors.theirs()));
            Stream.of(orders, news, errors).forEach(pipe -> pipe.theirs().close());
            var said = Waits.inBackground(() -> lastWords(errors.ours()));
            send(orders.ours(), new Note(Note.Kind.WORLD, world.own(), 0, describeWorld()));
            listen(new DataInputStream(new Incoming(news.ours(), Note.MOST_BYTES)), orders.ours());
            Exit exit = child.exit().join();
            return said.join().isEmpty() ? "status " + exit.shellStatus() : said.join();
        } finally {
            descriptors.forEach(Descriptor::close);
        }
    }

    private void listen(DataInputStream in, Descriptor orders) throws IOException {
        Fences.Waiter waiter = (piece, last) -> {
            for (Note note : Note.pieces(piece, last)) {
                send(orders, note);
            }
        };
        for (Note note = Note.read(in); note != null; note = Note.read(in)) {
            switch (note.kind()) {
                case JOINED -> events.accept(new MpiEvent.Joined(localRank(note)));
                case FINALIZED -> {
                    events.accept(new MpiEvent.Finalized(localRank(note)));
                    send(orders, new Note(Note.Kind.FINALIZED, note.rank()));
                }
                case ABORTED -> events.accept(new MpiEvent.Aborted(localRank(note), note.code()));
                case VANISHED -> events.vanished();
                case PIECE, LAST_PIECE -> {
                    if (fences.open() >= MOST_OPEN_FENCES) {
                        throw new IOException("ranks may be in " + MOST_OPEN_FENCES + " fences at once");
                    }
                    fences.bring(note.bytes(), note.kind() == Note.Kind.LAST_PIECE, waiter);
                }
                case WORLD -> throw new IOException("it sent an order");
            }
        }
    }

    private int localRank(Note note) throws IOException {
        if (note.rank() < 0 || !world.localRanks().contains(note.rank())) {
            throw new IOException("rank " + note.rank() + " is not on this node");
        }
        return note.rank();
    }

    private byte[] describeWorld() {
        String ranks = world.ranks().stream()
                .map(set -> set.stream().mapToObj(Integer::toString).collect(Collectors.joining(",")))
                .collect(Collectors.joining(";"));
        return String.join("\n", world.name(), String.join(",", world.nodes()), ranks)
                .getBytes(UTF_8);
    }

    private void send(Descriptor orders, Note note) throws IOException {
        synchronized (sending) {
            orders.write(note.toBytes());
        }
    }

    private static Pipe noted(Pipe pipe, List<Descriptor> descriptors) {
        descriptors.addAll(List.of(pipe.ours(), pipe.theirs()));
        return pipe;
    }

    private static String lastWords(Descriptor errors) throws IOException {
        String words = "";
        for (byte[] chunk = errors.read(); chunk.length > 0; chunk = errors.read()) {
            words = Errand.brief(words + " " + new String(chunk, UTF_8));
        }
        return words;
    }
}
