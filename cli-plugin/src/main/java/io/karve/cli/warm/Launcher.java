package io.karve.cli.warm;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.karve.cli.command.Caller;
import io.karve.jobspec.value.Bytes;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.Signal;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The shell at the other end of a command's first connection, and the orders that it obeys. An order is a letter and a
 * word that ends in a NUL. A reply starts with {@code =}, and a caught signal with {@code S}.
 *
 * <pre>
 * o, e  print that many following bytes on standard output or error
 * f     reply with a file, if it is regular, under 64 KB and has no NUL
 * p, w  start a pump, or a stat of a file; wait for one, and reply with its exit status
 * s, d  start or stop catching the named signals
 * n     do nothing, which lets bash run a trap that it held back
 * t, z  reply with /proc/self/stat, which says whether it is in the foreground; with the offset from UTC
 * i     take that many following bytes as standard input: a script that was read before j
 * j, x  run the command in a JVM of its own; exit with that code
 * </pre>
 */
final class Launcher {
    /** bash holds back a trap that comes just as it starts to read, until something arrives. */
    private static final Duration TICK = Duration.ofMillis(500);

    /** Each signal may start calls to many nodes, so a flood of them is thinned out. */
    private static final Duration BETWEEN_SIGNALS = Duration.ofMillis(10);

    private static final int PENDING_SIGNALS = 16;
    private static final String SIGNALS =
            Caller.FORWARDED.stream().map(Signal::name).collect(Collectors.joining(" "));
    private static final AtomicLong LAST_PUMP = new AtomicLong();

    private final Wire control;
    private final Map<Long, CompletableFuture<Wire>> expected;
    private final Set<Wire> pumps = ConcurrentHashMap.newKeySet();
    private final CompletableFuture<Void> gone = new CompletableFuture<>();
    private final BlockingQueue<Signal> caught = new LinkedBlockingQueue<>(PENDING_SIGNALS);
    private volatile Bytes unread = Bytes.EMPTY;
    private final Object asking = new Object();
    private volatile CompletableFuture<byte[]> reply = new CompletableFuture<>();
    private volatile @Nullable IntConsumer signalled;

    /** A pump's connection is handed over through the map, which is its user's. */
    Launcher(Wire control, Map<Long, CompletableFuture<Wire>> expected) {
        this.control = control;
        this.expected = expected;
    }

    /** A cat in the caller's own processes, on a connection of its own. */
    record Pump(long id, Wire wire) {}

    /** Takes replies and signals, and returns when the launcher has gone. */
    void listen() {
        try {
            while (true) {
                int kind = control.read();
                byte[] word = control.word(Introduction.LONGEST_WORD);
                if (kind == '=') {
                    reply.complete(word);
                } else {
                    String name = new String(word, UTF_8);
                    Caller.FORWARDED.stream()
                            .filter(signal -> signal.name().equals(name))
                            .forEach(caught::offer);
                }
            }
        } catch (IOException e) {
            control.close();
        }
    }

    /** Fails whatever waits for the launcher. */
    void abandon() {
        gone.completeExceptionally(new EOFException());
        pumps.forEach(Wire::close);
    }

    void print(boolean stderr, byte[] text) throws IOException {
        send(stderr ? 'e' : 'o', text);
    }

    private void send(char letter, byte[] text) throws IOException {
        byte[] order = (String.valueOf(letter) + text.length + "\0").getBytes(UTF_8);
        control.send(ByteBuffer.allocate(order.length + text.length)
                .put(order)
                .put(text)
                .flip());
    }

    /** Absent unless it is a small regular file of text. */
    Optional<byte[]> readSmall(String path) throws IOException {
        byte[] answer = ask('f', path);
        return answer.length == 0 ? Optional.empty() : Optional.of(Arrays.copyOfRange(answer, 1, answer.length));
    }

    String zoneOffset() throws IOException {
        return new String(ask('z', ""), UTF_8);
    }

    /** Its /proc/self/stat. */
    String processStatus() throws IOException {
        return new String(ask('t', ""), UTF_8);
    }

    /** The kind is a stream's number, r, w or a for a file, or s for a file's facts. */
    Pump pump(char kind, String path) throws IOException {
        long id = LAST_PUMP.incrementAndGet();
        var arrival = new CompletableFuture<Wire>();
        expected.put(id, arrival);
        try {
            order('p', id + " " + kind + path);
            Wire wire = await(arrival);
            pumps.add(wire);
            if (gone.isDone()) {
                wire.close();
            }
            return new Pump(id, wire);
        } catch (IOException e) {
            arrival.cancel(false);
            if (arrival.state() == Future.State.SUCCESS) {
                arrival.resultNow().close();
            }
            throw e;
        } finally {
            expected.remove(id);
        }
    }

    /** Waits for the pump's end, and gives its exit status. */
    int await(Pump pump) throws IOException {
        try {
            return Integer.parseInt(new String(ask('w', Long.toString(pump.id())), UTF_8));
        } finally {
            drop(pump);
        }
    }

    void drop(Pump pump) {
        pumps.remove(pump.wire());
        pump.wire().close();
    }

    void forwardSignals(IntConsumer handler) throws IOException {
        boolean first = !catchesSignals();
        signalled = handler;
        if (first) {
            ask('s', SIGNALS);
            Thread.ofVirtual().start(this::passSignalsOn);
        }
    }

    boolean catchesSignals() {
        return signalled != null;
    }

    void stopCatchingSignals() throws IOException {
        if (catchesSignals()) {
            order('d', SIGNALS);
        }
    }

    void exit(int code) throws IOException {
        order('x', Integer.toString(code));
        control.finishSending();
    }

    /** What a command that is run afresh reads as its input. It has no NUL. */
    void giveBack(Bytes input) {
        unread = input;
    }

    void runAfresh() throws IOException {
        if (unread.length() > 0) {
            send('i', unread.array());
        }
        order('j', "");
        control.finishSending();
    }

    /** Apart from {@link #listen}, which a handler that waits must not keep from seeing the launcher go. */
    private void passSignalsOn() {
        try {
            while (true) {
                Signal signal = caught.poll(TICK.toMillis(), TimeUnit.MILLISECONDS);
                if (signal == null) {
                    order('n', "");
                } else {
                    Objects.requireNonNull(signalled).accept(signal.number());
                    Thread.sleep(BETWEEN_SIGNALS);
                }
            }
        } catch (IOException | InterruptedException e) {
            // The command has ended.
        }
    }

    private void order(char letter, String word) throws IOException {
        if (word.contains("\0")) {
            throw new InvalidInputException("a path cannot have a NUL in it");
        }
        control.send(letter + word + "\0");
    }

    private byte[] ask(char letter, String word) throws IOException {
        synchronized (asking) {
            var answer = new CompletableFuture<byte[]>();
            reply = answer;
            try {
                order(letter, word);
            } catch (IOException e) {
                // The command hears of it when its gateway has been closed.
                control.close();
            }
            return await(answer);
        }
    }

    /** Not ended by an interrupt, after which the next question would get this one's answer. */
    private <T> T await(CompletableFuture<T> answer) throws IOException {
        try {
            CompletableFuture.anyOf(answer, gone).join();
            return answer.join();
        } catch (CompletionException e) {
            throw new IOException("the launcher has gone", e);
        }
    }
}
