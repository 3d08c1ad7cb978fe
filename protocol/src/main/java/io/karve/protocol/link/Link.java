package io.karve.protocol.link;

import com.fasterxml.jackson.core.JacksonException;
import io.karve.jobspec.value.InvalidInputException;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.System.Logger.Level;
import java.net.Socket;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Calls and notices in both directions over one connection. Sending never waits for the other end. */
public final class Link implements AutoCloseable {
    /** A link with nothing else to send sends a heartbeat this often, so a socket's read timeout can detect silence. */
    public static final Duration HEARTBEAT = Duration.ofSeconds(5);

    private static final Outgoing BEAT = new Outgoing(new Frame(Frame.HEARTBEAT, 0, "", Payload.EMPTY), () -> {});
    private static final int BUFFER = 1 << 14;
    // A call is held as it came, decoded, and encoded again to be passed on; and it has a thread.
    private static final int COPIES = 4;
    private static final int BYTES_PER_CALL = 4096;

    /** {@code gone} runs once, when the frame has been written or dropped. */
    private record Outgoing(Frame frame, Runnable gone) {}

    private interface Reading<R> {
        R of(Payload reply) throws IOException;
    }

    /** How much the other end may make this one hold: bytes in a message, and calls that it has not had answered. */
    public record Limits(int messageBytes, int openCalls) {
        /** For an end that any local user can reach. */
        public static final Limits UNTRUSTED = new Limits(8 << 20, 4096);

        public static final Limits TRUSTED = new Limits(256 << 20, 65_536);
    }

    /** A connection's two directions, and what closes both. */
    public record Streams(InputStream in, OutputStream out, Closeable connection) {
        public static Streams of(Socket socket) throws IOException {
            socket.setTcpNoDelay(true);
            socket.setSoTimeout((int) HEARTBEAT.multipliedBy(4).toMillis());
            return new Streams(socket.getInputStream(), socket.getOutputStream(), socket);
        }

        public static Streams of(SocketChannel channel) {
            return new Streams(Channels.newInputStream(channel), Channels.newOutputStream(channel), channel);
        }
    }

    private final Streams streams;
    private final Limits limits;
    private final Receiver receiver;
    private final Semaphore openCalls;
    private final BlockingQueue<Outgoing> outbox = new LinkedBlockingQueue<>();
    private final Map<Long, CompletableFuture<Frame>> awaited = new ConcurrentHashMap<>();
    private final AtomicLong lastId = new AtomicLong();
    private final AtomicLong heard = new AtomicLong();
    private final AtomicBoolean closed = new AtomicBoolean();
    private final CountDownLatch drained = new CountDownLatch(1);

    private Link(Streams streams, Limits limits, Receiver receiver) {
        this.streams = streams;
        this.limits = limits;
        this.receiver = receiver;
        openCalls = new Semaphore(limits.openCalls());
    }

    public static Link open(Streams streams, Limits limits, Receiver receiver) {
        return open(streams, limits, receiver, Thread.ofVirtual());
    }

    /** With the given kind of thread to read and write. */
    public static Link open(Streams streams, Limits limits, Receiver receiver, Thread.Builder threads) {
        var link = new Link(streams, limits, receiver);
        Heartbeats.LINKS.add(link);
        threads.name("link-read").start(link::readAll);
        threads.name("link-write").start(link::writeAll);
        return link;
    }

    /** Waits for the reply. A link that closes first gives a {@link CallException} of kind UNAVAILABLE. */
    public <R> R call(Call<R> call) {
        return callUnlessSilent(call, ChronoUnit.FOREVER.getDuration()).orElseThrow();
    }

    /** Gives nothing once not even a heartbeat has come for that long. The link stays open, since closing it ends steps. */
    public <R> Optional<R> callUnlessSilent(Call<R> call, Duration silence) {
        return exchange(call, silence, body -> Codec.binary().unpackReply(body, call));
    }

    /** Gives the reply unread, as what a {@link Receiver} answers the same call with. */
    public Object pass(Call<?> call) {
        return exchange(call, ChronoUnit.FOREVER.getDuration(), body -> body).orElseThrow();
    }

    private <R> Optional<R> exchange(Call<?> call, Duration silence, Reading<R> reading) {
        long id = lastId.incrementAndGet();
        var reply = new CompletableFuture<Frame>();
        awaited.put(id, reply);
        try {
            if (closed.get()) {
                throw lost();
            }
            post(Frame.of(Frame.CALL, id, call), () -> {});
            Frame frame = await(reply, silence);
            if (frame == null) {
                return Optional.empty();
            }
            if (frame.kind() == Frame.PROBLEM) {
                var problem = Codec.binary().unpack(frame.body(), CallException.Problem.class, null);
                throw new CallException(problem.kind(), problem.message());
            }
            return Optional.of(reading.of(frame.body()));
        } catch (ExecutionException e) {
            throw lost();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw lost();
        } catch (IOException e) {
            throw new CallException(CallException.Kind.INTERNAL, "the reply cannot be read: " + e.getMessage());
        } finally {
            awaited.remove(id);
        }
    }

    /** Counts waits rather than reading a clock, so that the time for which this process was stopped is not silence. */
    private @Nullable Frame await(CompletableFuture<Frame> reply, Duration silence)
            throws ExecutionException, InterruptedException {
        if (silence.equals(ChronoUnit.FOREVER.getDuration())) {
            return reply.get();
        }
        for (long silent = 0; silent * HEARTBEAT.toSeconds() < silence.toSeconds(); ) {
            long before = heard.get();
            try {
                return reply.get(HEARTBEAT.toMillis(), TimeUnit.MILLISECONDS);
            } catch (TimeoutException e) {
                silent = heard.get() == before ? silent + 1 : 0;
            }
        }
        return null;
    }

    /** Queues the notice. It is dropped if the link closes, after which both ends exchange their whole state. */
    public void send(Notice notice) {
        if (!closed.get()) {
            post(Frame.of(Frame.NOTICE, 0, notice), () -> {});
        }
    }

    public boolean isOpen() {
        return !closed.get();
    }

    /** Returns once the link is closed and its receiver has been told. */
    public void awaitClose() throws InterruptedException {
        drained.await();
    }

    @Override
    public void close() {
        if (closed.getAndSet(true)) {
            return;
        }
        Heartbeats.LINKS.remove(this);
        awaited.values().forEach(reply -> reply.completeExceptionally(new EOFException()));
        dropUnsent();
        // The writing thread may be stuck on a dead peer, and closing a TLS socket waits for it.
        Thread.ofVirtual().start(() -> {
            try {
                streams.connection().close();
            } catch (IOException e) {
                log(Level.DEBUG, "closing a link", e);
            }
        });
    }

    private void readAll() {
        try {
            var in = new DataInputStream(new BufferedInputStream(streams.in(), BUFFER));
            while (!closed.get()) {
                Frame.Head head = Frame.Head.read(in, limits.messageBytes());
                heard.incrementAndGet();
                Allowance memory = receiver.memory();
                if (memory == null) {
                    dispatch(head.readBody(in), null);
                } else {
                    admit(head, in, memory.open());
                }
            }
        } catch (IOException | InterruptedException _) {
            // The receiver is told, and both ends start again from their whole state.
        } catch (RuntimeException e) {
            log(Level.ERROR, "closing a link after a notice that could not be handled", e);
        } finally {
            close();
            try {
                receiver.closed(this);
            } finally {
                drained.countDown();
            }
        }
    }

    /** An end that is held to an allowance only asks. Nothing more is read until a refusal has left, so none pile up. */
    private void admit(Frame.Head head, DataInputStream in, Allowance.Tab tab)
            throws IOException, InterruptedException {
        if (head.kind() != Frame.CALL) {
            in.skipNBytes(head.length());
            return;
        }
        try {
            dispatchCharged(head, in, tab.add(BYTES_PER_CALL + (long) COPIES * head.length()));
        } catch (CallException refusal) {
            in.skipNBytes(head.length());
            var gone = new CountDownLatch(1);
            post(Frame.of(Frame.PROBLEM, head.id(), refusal.problem()), gone::countDown);
            gone.await();
        }
    }

    private void dispatchCharged(Frame.Head head, DataInputStream in, Allowance.Tab tab)
            throws IOException, InterruptedException {
        try {
            dispatch(head.readBody(in), tab);
        } catch (IOException | InterruptedException e) {
            tab.close();
            throw e;
        }
    }

    private void dispatch(Frame frame, Allowance.@Nullable Tab tab) throws IOException, InterruptedException {
        switch (frame.kind()) {
            case Frame.CALL -> {
                openCalls.acquire();
                // A call stays open until its answer has left, so a caller that never reads cannot pile answers up.
                Thread.ofVirtual()
                        .name("link-call")
                        .start(() -> post(answer(frame, tab), () -> {
                            openCalls.release();
                            if (tab != null) {
                                tab.close();
                            }
                        }));
            }
            case Frame.REPLY, Frame.PROBLEM -> {
                var reply = awaited.get(frame.id());
                if (reply != null) {
                    reply.complete(frame);
                }
            }
            case Frame.NOTICE -> deliver(frame);
            case Frame.HEARTBEAT -> {}
            default -> throw new IOException("the other end does not speak Karve's protocol");
        }
    }

    /** The next connection would bring the same notice again, so one that cannot be read does not end this one. */
    private void deliver(Frame frame) throws IOException {
        Message message;
        try {
            message = decode(frame, null);
        } catch (JacksonException e) {
            String problem = "cannot read " + frame.name() + ": " + e.getOriginalMessage();
            System.getLogger(Link.class.getName()).log(Level.WARNING, problem);
            receiver.unreadable(this, problem);
            return;
        }
        if (message instanceof Notice notice) {
            receiver.receive(this, notice);
        }
    }

    private Frame answer(Frame frame, Allowance.@Nullable Tab tab) {
        CallException.Problem problem;
        try {
            if (decode(frame, tab) instanceof Call<?> call) {
                Frame reply = Frame.of(Frame.REPLY, frame.id(), receiver.answer(this, call));
                if (tab != null) {
                    tab.add(Math.max(0, reply.body().length() - BYTES_PER_CALL));
                }
                return reply;
            }
            problem = new CallException.Problem(
                    CallException.Kind.INVALID, "the call " + frame.name() + " is not known here");
        } catch (CallException e) {
            problem = e.problem();
        } catch (InvalidInputException | JacksonException e) {
            problem = new CallException.Problem(CallException.Kind.INVALID, String.valueOf(e.getMessage()));
        } catch (IOException | InterruptedException | RuntimeException e) {
            log(Level.ERROR, "answering " + frame.name(), e);
            problem = new CallException.Problem(CallException.Kind.INTERNAL, frame.name() + " failed: " + e);
        }
        return Frame.of(Frame.PROBLEM, frame.id(), problem);
    }

    private @Nullable Message decode(Frame frame, Allowance.@Nullable Tab tab) throws IOException {
        var type = receiver.vocabulary().find(frame.name());
        if (type.isEmpty()) {
            return null;
        }
        return Codec.binary().unpack(frame.body(), type.get(), tab);
    }

    private void post(Frame frame, Runnable gone) {
        outbox.add(new Outgoing(frame, gone));
        if (closed.get()) {
            dropUnsent();
        }
    }

    void beat() {
        if (outbox.isEmpty()) {
            outbox.add(BEAT);
        }
    }

    private void dropUnsent() {
        for (Outgoing unsent = outbox.poll(); unsent != null; unsent = outbox.poll()) {
            unsent.gone().run();
        }
        // Wakes the writing thread, so that it ends.
        outbox.add(BEAT);
    }

    private void writeAll() {
        try {
            var out = new DataOutputStream(new BufferedOutputStream(streams.out(), BUFFER));
            while (!closed.get()) {
                Outgoing next = outbox.take();
                try {
                    next.frame().write(out);
                } finally {
                    next.gone().run();
                }
                if (outbox.isEmpty()) {
                    out.flush();
                }
            }
        } catch (IOException | InterruptedException e) {
            close();
        } finally {
            openCalls.release(limits.openCalls());
        }
    }

    private static CallException lost() {
        return new CallException(CallException.Kind.UNAVAILABLE, "the connection was lost");
    }

    private static void log(Level level, String doing, Exception cause) {
        System.getLogger(Link.class.getName()).log(level, doing, cause);
    }
}
