package io.karve.node.keeper.linux;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** One thread that waits on every pipe and child, so that virtual threads never block in native code. */
final class Poller {
    static final int READABLE = 1;
    static final int WRITABLE = 4;

    private static final int ONE_SHOT = 1 << 30;
    private static final int ADD = 1;
    private static final int MODIFY = 3;
    private static final int BATCH = 64;
    // struct epoll_event is packed on x86-64 alone.
    private static final long DATA = Libc.X86 ? 4 : 8;
    private static final long EVENT = DATA + 8;

    private static final int EPOLL = Libc.EPOLL_CREATE1.attempt(Libc.O_CLOEXEC);
    // By a number that is never reused, as a descriptor's is, so that a late event cannot wake the wrong waiter.
    private static final Map<Long, CompletableFuture<Boolean>> WAITERS = new ConcurrentHashMap<>();
    private static final AtomicLong LAST_KEY = new AtomicLong();

    static {
        Thread.ofPlatform().daemon().name("poller").start(Poller::dispatch);
    }

    private Poller() {}

    static long newKey() {
        return LAST_KEY.incrementAndGet();
    }

    /** Completes once, when the descriptor is ready or its key is woken. */
    static CompletableFuture<Boolean> watch(long key, int fd, int events) throws IOException {
        var ready = new CompletableFuture<Boolean>();
        WAITERS.put(key, ready);
        try (var arena = Arena.ofConfined()) {
            MemorySegment event = arena.allocate(EVENT, 8);
            event.set(JAVA_INT, 0, events | ONE_SHOT);
            event.set(JAVA_LONG_UNALIGNED, DATA, key);
            if (Libc.EPOLL_CTL.attempt(EPOLL, MODIFY, fd, event.address()) < 0) {
                Libc.EPOLL_CTL.call(EPOLL, ADD, fd, event.address());
            }
        }
        return ready;
    }

    static void wake(long key) {
        var ready = WAITERS.remove(key);
        if (ready != null) {
            ready.complete(true);
        }
    }

    private static void dispatch() {
        MemorySegment events = Arena.global().allocate(EVENT * BATCH, 8);
        while (true) {
            int count = Libc.EPOLL_WAIT.attempt(EPOLL, events.address(), BATCH, -1);
            if (count < 0 && count != -Libc.EINTR) {
                throw new UncheckedIOException(Libc.failure("epoll_wait", -count));
            }
            for (int i = 0; i < count; i++) {
                wake(events.get(JAVA_LONG_UNALIGNED, i * EVENT + DATA));
            }
        }
    }
}
