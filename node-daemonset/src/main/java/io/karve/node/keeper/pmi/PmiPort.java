package io.karve.node.keeper.pmi;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.karve.jobspec.value.InvalidInputException;
import io.karve.node.keeper.linux.Descriptor;
import io.karve.node.keeper.linux.Sockets;
import io.karve.node.keeper.waiting.Waits;
import java.io.IOException;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Where ranks call for PMI-1. Every user of the node can reach it, so a rank is known by a secret number. */
final class PmiPort {
    private static final SecureRandom RANDOM = new SecureRandom();
    private static final int MOST_STRANGERS = 16;
    private static final long GREETING_SECONDS = 30;
    private static final Duration AFTER_WRONG_GUESS = Duration.ofSeconds(1);

    private static final int MOST_LONE_PROGRAMS = 1024;

    interface Server {
        void converse(int rank, Descriptor caller, Incoming in);
    }

    private final Sockets.Port port;
    private final int size;
    private final Server server;
    private final Map<String, Integer> ranks = new ConcurrentHashMap<>();
    private final Set<Descriptor> callers = ConcurrentHashMap.newKeySet();
    private final Map<Integer, Descriptor> latest = new ConcurrentHashMap<>();
    private final Semaphore strangers = new Semaphore(MOST_STRANGERS);

    PmiPort(int size, Server server) throws IOException {
        this.size = size;
        this.server = server;
        port = Sockets.onLoopback();
        var _ = Waits.inBackground(this::attend);
    }

    Map<String, String> variables(int rank) {
        String secret;
        do {
            secret = Integer.toString(RANDOM.nextInt(Integer.MAX_VALUE));
        } while (ranks.putIfAbsent(secret, rank) != null);
        return Map.of("PMI_PORT", "127.0.0.1:" + port.number(), "PMI_ID", secret);
    }

    void close() {
        port.socket().close();
        callers.forEach(Descriptor::close);
    }

    private boolean attend() throws IOException {
        try (var _ = port.socket()) {
            while (true) {
                strangers.acquireUninterruptibly();
                Descriptor caller = port.accept();
                if (caller == null) {
                    return true;
                }
                Thread.startVirtualThread(() -> serve(caller));
            }
        }
    }

    private void serve(Descriptor caller) {
        try (caller) {
            var in = new Incoming(caller, Request.MOST_CHARS);
            Integer rank = identify(caller, in);
            if (rank != null) {
                callers.add(caller);
                if (makeRoom(rank, caller) && port.socket().isOpen()) {
                    caller.write(
                            ("cmd=initack\ncmd=set size=" + size + "\ncmd=set rank=" + rank + "\ncmd=set debug=0\n")
                                    .getBytes(UTF_8));
                    server.converse(rank, caller, in);
                }
            }
        } catch (IOException e) {
            // The caller has gone before it joined.
        } finally {
            callers.remove(caller);
        }
    }

    /** A rank among others is one program at a time. */
    private boolean makeRoom(int rank, Descriptor caller) {
        if (size == 1) {
            return callers.size() <= MOST_LONE_PROGRAMS;
        }
        Optional.ofNullable(latest.put(rank, caller)).ifPresent(Descriptor::close);
        return true;
    }

    /** A stranger's nonsense must not end the step, so it is only hung up on. */
    private @Nullable Integer identify(Descriptor caller, Incoming in) {
        var secret = Waits.inBackground(() -> secretOf(in));
        Integer rank =
                Waits.forAny(Instant.now().plusSeconds(GREETING_SECONDS), secret) ? ranks.get(secret.join()) : null;
        if (rank == null) {
            caller.close();
            LockSupport.parkNanos(AFTER_WRONG_GUESS.toNanos());
        }
        strangers.release();
        return rank;
    }

    private static String secretOf(Incoming in) {
        try {
            return Request.readLine(in).field("pmiid");
        } catch (IOException | InvalidInputException e) {
            return "";
        }
    }
}
