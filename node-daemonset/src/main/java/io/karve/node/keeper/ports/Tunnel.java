package io.karve.node.keeper.ports;

import io.karve.jobspec.value.Bytes;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.node.keeper.steps.Backlog;
import io.karve.node.keeper.waiting.Waits;
import io.karve.protocol.link.Call;
import io.karve.protocol.step.PortCall;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Instant;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;

/** One connection. It holds one piece in each direction at most, so a slow reader at either end holds the other back. */
final class Tunnel {
    private static final int MOST_BYTES = 256 << 10;

    private final Socket socket;
    private final Backlog backlog;
    private final AtomicLong held = new AtomicLong();
    private volatile Instant heard = Instant.now();

    private final Object reading = new Object();
    private long acknowledged;
    private Bytes unacknowledged = Bytes.EMPTY;

    private long taken;
    private boolean ending;
    private CompletableFuture<Boolean> delivery = CompletableFuture.completedFuture(true);

    Tunnel(Socket socket, Backlog backlog) throws IOException {
        this.socket = socket;
        this.backlog = backlog;
        socket.setTcpNoDelay(true);
        socket.setSoTimeout((int) Call.LONGEST_WAIT.toMillis());
    }

    Instant heard() {
        return heard;
    }

    PortCall.Received read(long offset) throws IOException {
        heard = Instant.now();
        synchronized (reading) {
            if (offset == acknowledged + unacknowledged.length()) {
                hold(-unacknowledged.length());
                acknowledged = offset;
                unacknowledged = Bytes.EMPTY;
                return receive();
            }
            if (offset != acknowledged) {
                throw new InvalidInputException("the connection is at byte " + acknowledged + ", not " + offset);
            }
            return new PortCall.Received(unacknowledged, false);
        }
    }

    /** Waits for one byte, so that an idle connection holds no buffer. */
    private PortCall.Received receive() throws IOException {
        InputStream in = socket.getInputStream();
        try {
            int first = in.read();
            if (first >= 0) {
                byte[] bytes = new byte[Math.min(1 + in.available(), backlog.share(MOST_BYTES))];
                bytes[0] = (byte) first;
                in.readNBytes(bytes, 1, bytes.length - 1);
                unacknowledged = new Bytes(bytes);
                hold(bytes.length);
            }
            return new PortCall.Received(unacknowledged, first < 0);
        } catch (SocketTimeoutException e) {
            return new PortCall.Received(Bytes.EMPTY, false);
        }
    }

    PortCall.Sent write(PortCall.WritePort piece) throws IOException {
        heard = Instant.now();
        Waits.forAny(Instant.now().plus(Call.LONGEST_WAIT), delivery());
        return take(piece);
    }

    private synchronized CompletableFuture<Boolean> delivery() {
        return delivery;
    }

    private synchronized PortCall.Sent take(PortCall.WritePort piece) throws IOException {
        if (!delivery.getNow(true)) {
            throw new IOException("the other end reads no more");
        }
        int length = piece.bytes().length();
        long skip = taken - piece.offset();
        if (delivery.isDone() && !ending && skip >= 0 && skip <= length) {
            int end = (int) Math.min(length, skip + backlog.share(MOST_BYTES));
            byte[] bytes = Arrays.copyOfRange(piece.bytes().array(), (int) skip, end);
            boolean last = piece.last() && end == length;
            taken += bytes.length;
            ending = last;
            hold(bytes.length);
            delivery = Waits.inBackground(() -> deliver(bytes, last));
        }
        return new PortCall.Sent(taken, ending && delivery.isDone());
    }

    private boolean deliver(byte[] bytes, boolean last) {
        try {
            socket.getOutputStream().write(bytes);
            if (last) {
                socket.shutdownOutput();
            }
            return true;
        } catch (IOException e) {
            return false;
        } finally {
            hold(-bytes.length);
        }
    }

    private void hold(long bytes) {
        backlog.add(bytes);
        held.addAndGet(bytes);
        if (socket.isClosed()) {
            backlog.add(-held.getAndSet(0));
        }
    }

    void close() {
        try {
            socket.close();
        } catch (IOException _) {
            // The descriptor is gone either way.
        }
        hold(0);
    }
}
