package io.karve.protocol.link;

import com.fasterxml.jackson.core.JacksonException;
import io.karve.jobspec.value.Bytes;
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
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Calls and notices in both directions over one connection. Sending never waits for the other end. */
public final class Link implements AutoCloseable {
    /** A link that has been idle this long sends a heartbeat, so a socket's read timeout can detect silence. */
    public static final Duration HEARTBEAT = Duration.ofSeconds(5);

    private static final Frame BEAT = new Frame(Frame.HEARTBEAT, 0, "", Bytes.EMPTY);
    private static final int BUFFER = 1 << 14;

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
    private final BlockingQueue<Frame> outbox = new LinkedBlockingQueue<>();
    private final Map<Long, CompletableFuture<Frame>> awaited = new ConcurrentHashMap<>();
    private final AtomicLong lastId = new AtomicLong();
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
        threads.name("link-read").start(link::readAll);
        threads.name("link-write").start(link::writeAll);
        return link;
    }

    /** Waits for the reply. A link that closes first gives a {@link CallException} of kind UNAVAILABLE. */
    public <R> R call(Call<R> call) {
        long id = lastId.incrementAndGet();
        var reply = new CompletableFuture<Frame>();
        awaited.put(id, reply);
        try {
            if (closed.get()) {
                throw lost();
            }
            outbox.add(Frame.of(Frame.CALL, id, call));
            Frame frame = reply.get();
            if (frame.kind() == Frame.PROBLEM) {
                var problem = Codec.binary().decode(frame.body().array(), CallException.Problem.class);
                throw new CallException(problem.kind(), problem.message());
            }
            return Codec.binary().decodeReply(frame.body().array(), call);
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

    /** Queues the notice. It is dropped if the link closes, after which both ends exchange their whole state. */
    public void send(Notice notice) {
        if (!closed.get()) {
            outbox.add(Frame.of(Frame.NOTICE, 0, notice));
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
        awaited.values().forEach(reply -> reply.completeExceptionally(new EOFException()));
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
                dispatch(Frame.read(in, limits.messageBytes()));
            }
        } catch (IOException | InterruptedException e) {
            if (e instanceof JacksonException) {
                log(Level.WARNING, "closing a link after a notice that cannot be read", e);
            }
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

    private void dispatch(Frame frame) throws IOException, InterruptedException {
        switch (frame.kind()) {
            case Frame.CALL -> {
                openCalls.acquire();
                Thread.ofVirtual().name("link-call").start(() -> outbox.add(answer(frame)));
            }
            case Frame.REPLY, Frame.PROBLEM -> {
                var reply = awaited.get(frame.id());
                if (reply != null) {
                    reply.complete(frame);
                }
            }
            case Frame.NOTICE -> {
                if (decode(frame) instanceof Notice notice) {
                    receiver.receive(this, notice);
                }
            }
            case Frame.HEARTBEAT -> {}
            default -> throw new IOException("the other end does not speak Karve's protocol");
        }
    }

    private Frame answer(Frame frame) {
        CallException.Problem problem;
        try {
            if (decode(frame) instanceof Call<?> call) {
                return Frame.of(Frame.REPLY, frame.id(), receiver.answer(this, call));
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

    private @Nullable Message decode(Frame frame) throws IOException {
        var type = receiver.vocabulary().find(frame.name());
        return type.isEmpty() ? null : Codec.binary().decode(frame.body().array(), type.get());
    }

    private void writeAll() {
        try {
            var out = new DataOutputStream(new BufferedOutputStream(streams.out(), BUFFER));
            while (!closed.get()) {
                Frame frame =
                        Objects.requireNonNullElse(outbox.poll(HEARTBEAT.toMillis(), TimeUnit.MILLISECONDS), BEAT);
                frame.write(out);
                // A call stays open until its answer has left, so a caller that never reads cannot pile answers up.
                if (frame.kind() == Frame.REPLY || frame.kind() == Frame.PROBLEM) {
                    openCalls.release();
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
