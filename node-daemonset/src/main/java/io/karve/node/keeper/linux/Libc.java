package io.karve.node.keeper.linux;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.Locale;

/**
 * The C library's functions. All take integers and addresses in registers, so one handle calls them all, and the JVM
 * builds one stub at start-up instead of dozens.
 */
@SuppressWarnings({"restricted", "ImmutableEnumChecker"})
enum Libc {
    ACCEPT4,
    BIND,
    CAPGET,
    CAPSET,
    CHDIR,
    CLOSE,
    DUP2,
    EPOLL_CREATE1,
    EPOLL_CTL,
    EPOLL_WAIT,
    FALLOCATE,
    FCHOWN,
    FCNTL,
    GETEUID,
    GETSOCKNAME,
    IOCTL,
    KILL,
    LISTEN,
    MEMFD_CREATE,
    MOUNT,
    OPEN,
    PIPE2,
    POSIX_SPAWN,
    POSIX_SPAWN_FILE_ACTIONS_ADDCLOSE,
    POSIX_SPAWN_FILE_ACTIONS_ADDCLOSEFROM_NP,
    POSIX_SPAWN_FILE_ACTIONS_ADDDUP2,
    POSIX_SPAWN_FILE_ACTIONS_DESTROY,
    POSIX_SPAWN_FILE_ACTIONS_INIT,
    POSIX_SPAWNATTR_INIT,
    POSIX_SPAWNATTR_SETFLAGS,
    POSIX_SPAWNATTR_SETSIGDEFAULT,
    PRLIMIT,
    READ,
    RENAMEAT2,
    SCHED_SETAFFINITY,
    SETNS,
    SETSID,
    SIGNAL,
    SOCKET,
    SOCKETPAIR,
    STRERROR,
    SYSCALL,
    UMASK,
    UNSHARE,
    WAIT4,
    WRITE;

    static final int EINTR = 4;
    static final int EAGAIN = 11;
    static final int O_CLOEXEC = 0x80000;
    static final boolean X86 = System.getProperty("os.arch").equals("amd64");

    private static final MethodHandle CALL = Linker.nativeLinker()
            .downcallHandle(
                    FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG),
                    Linker.Option.captureCallState("errno"));

    private final MemorySegment address = Linker.nativeLinker()
            .defaultLookup()
            .find(toString())
            .orElseThrow(() -> new IllegalStateException("the keeper needs glibc 2.34 or later, for " + this));

    /** The function's result, or minus its errno where it returned -1. */
    int attempt(long... arguments) {
        try (var arena = Arena.ofConfined()) {
            MemorySegment errno = arena.allocate(JAVA_INT);
            int result = (int) invoke(errno, Arrays.copyOf(arguments, 6));
            return result == -1 ? -errno.get(JAVA_INT, 0) : result;
        }
    }

    int call(long... arguments) throws IOException {
        int result = attempt(arguments);
        if (result < 0) {
            throw failure(toString(), -result);
        }
        return result;
    }

    static IOException failure(String doing, int errno) {
        try (var arena = Arena.ofConfined()) {
            long text = STRERROR.invoke(arena.allocate(JAVA_INT), new long[] {errno, 0, 0, 0, 0, 0});
            return new IOException(doing + ": "
                    + MemorySegment.ofAddress(text).reinterpret(1024).getString(0));
        }
    }

    private long invoke(MemorySegment errno, long[] six) {
        try {
            return (long) CALL.invokeExact(address, errno, six[0], six[1], six[2], six[3], six[4], six[5]);
        } catch (Throwable e) {
            throw new IllegalStateException("calling " + this, e);
        }
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
