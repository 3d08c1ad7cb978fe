package io.karve.node.keeper.linux;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntSupplier;

/** An open file of this process. One thread may wait on it, and any other may close it meanwhile. */
public final class Descriptor implements AutoCloseable {
    private static final int CHUNK = 1 << 16;
    private static final int CLONE_FS = 0x200;
    private static final int EIO = 5;
    private static final int O_RDWR = 2;
    private static final int FIONREAD = 0x541B;
    private static final int F_SETPIPE_SZ = 1031;
    private static final int WIDE_PIPE = 256 << 10;
    private static final int BULK = 4 << 20;

    private final int fd;
    private final long key = Poller.newKey();
    private boolean closed;
    private long moved;
    private long leftToRead = Long.MAX_VALUE;

    Descriptor(int fd) {
        this.fd = fd;
    }

    static Descriptor open(String path, int flags) throws IOException {
        try (var arena = Arena.ofConfined()) {
            int fd = Libc.OPEN.attempt(arena.allocateFrom(path).address(), flags | Libc.O_CLOEXEC, 0600);
            if (fd < 0) {
                throw Libc.failure(path, -fd);
            }
            return new Descriptor(fd);
        }
    }

    /** One of a process's namespaces, such as mnt, which lasts while this is open. */
    public static Descriptor namespaceOf(long pid, String kind) throws IOException {
        return open("/proc/" + pid + "/ns/" + kind, 0);
    }

    public static Descriptor devNull() throws IOException {
        return open("/dev/null", O_RDWR);
    }

    /** A file with no name, which only those who inherit it can reach. */
    public static Descriptor inMemory(byte[] content) throws IOException {
        try (var arena = Arena.ofConfined()) {
            var file = new Descriptor(
                    Libc.MEMFD_CREATE.call(arena.allocateFrom("karve").address(), 1));
            if (!file.write(content)) {
                file.close();
                throw new IOException("there is no memory for a file of " + content.length + " bytes");
            }
            return file;
        }
    }

    synchronized int number() throws IOException {
        if (closed) {
            throw new IOException("the descriptor is closed");
        }
        return fd;
    }

    /** Moves the calling thread into the namespace that this is. */
    void enterNamespace() throws IOException {
        int namespace = number();
        // Each time: a thread that the JVM starts from this one shares its root folder, which forbids the move.
        Libc.UNSHARE.call(CLONE_FS);
        Libc.SETNS.call(namespace, 0);
    }

    /** Waits for the next bytes. There are none at the end, or once this is closed. */
    public byte[] read() throws IOException {
        return read(() -> CHUNK);
    }

    /** Asks how many bytes are wanted before each try, so that one who has no room for them can wait there. */
    public byte[] read(IntSupplier room) throws IOException {
        while (true) {
            int most = Math.min(CHUNK, room.getAsInt());
            CompletableFuture<Boolean> ready;
            synchronized (this) {
                if (closed || leftToRead == 0) {
                    return new byte[0];
                }
                try (var arena = Arena.ofConfined()) {
                    MemorySegment buffer = arena.allocate(Math.min(most, leftToRead));
                    int count = Libc.READ.attempt(fd, buffer.address(), buffer.byteSize());
                    if (count >= 0) {
                        leftToRead -= count;
                        widenFor(count);
                        return buffer.asSlice(0, count).toArray(JAVA_BYTE);
                    }
                    if (count == -EIO) {
                        // How a terminal says that its other side has closed.
                        return new byte[0];
                    }
                    if (count != -Libc.EAGAIN) {
                        throw Libc.failure("read", -count);
                    }
                }
                if (leftToRead <= Integer.MAX_VALUE) {
                    return new byte[0];
                }
                ready = ready(Poller.READABLE);
            }
            ready.join();
        }
    }

    /** A pipe that carries much is made wider, so that its two ends wait for each other less often. */
    private void widenFor(int count) {
        if (moved < BULK && moved + count >= BULK) {
            Libc.FCNTL.attempt(fd, F_SETPIPE_SZ, WIDE_PIPE);
        }
        moved += count;
    }

    /** Puts the end after what a pipe holds now, although some process may keep its other end open. */
    public synchronized void endAfterBuffered() {
        if (!closed) {
            try (var arena = Arena.ofConfined()) {
                MemorySegment count = arena.allocate(JAVA_INT);
                Libc.IOCTL.attempt(fd, FIONREAD, count.address());
                leftToRead = count.get(JAVA_INT, 0);
            }
            Poller.wake(key);
        }
    }

    /** The same for a terminal, which cannot say how much it holds, but never holds more than this. */
    public synchronized void endWhenDrained() {
        leftToRead = 2L * CHUNK;
        Poller.wake(key);
    }

    synchronized void control(int request, long argument) {
        if (!closed) {
            Libc.IOCTL.attempt(fd, request, argument);
        }
    }

    /** Waits until all is written. False if nobody reads any more. */
    public boolean write(byte[] bytes) throws IOException {

        int written = 0;
        while (written < bytes.length) {
            CompletableFuture<Boolean> ready;
            synchronized (this) {
                if (closed) {
                    return false;
                }
                int count = writeSome(bytes, written);
                if (count >= 0) {
                    written += count;
                    widenFor(count);
                    continue;
                }
                if (count != -Libc.EAGAIN) {
                    return false;
                }
                ready = ready(Poller.WRITABLE);
            }
            ready.join();
        }
        return true;
    }

    /** A piece at a time, so that one who waits holds no copy. */
    private int writeSome(byte[] bytes, int from) {
        try (var arena = Arena.ofConfined()) {
            int length = Math.min(CHUNK, bytes.length - from);
            return Libc.WRITE.attempt(
                    fd,
                    arena.allocateFrom(JAVA_BYTE, MemorySegment.ofArray(bytes), JAVA_BYTE, from, length)
                            .address(),
                    length);
        }
    }

    CompletableFuture<Boolean> ready(int events) throws IOException {
        return Poller.watch(key, fd, events);
    }

    public synchronized boolean isOpen() {
        return !closed;
    }

    @Override
    public synchronized void close() {
        if (!closed) {
            closed = true;
            Libc.CLOSE.attempt(fd);
            Poller.wake(key);
        }
    }
}
