package io.karve.node.keeper.linux;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashSet;

/** The keeper's own process, whose settings its children inherit. */
public final class ThisProcess {
    public static final long UID = Integer.toUnsignedLong(Libc.GETEUID.attempt());
    public static final boolean IS_ROOT = UID == 0;

    private static final int APPEND_OR_CREATE = 0x400 | 0x40 | 1;
    private static final long UNLIMITED = -1;
    private static final long OPEN_FILES = 131_072;
    private static final int STACK = 3;
    private static final int CORE = 4;
    private static final int FILES = 7;
    // Time, sizes, processes, files and locked memory come before it.
    private static final int LOCKS = 10;

    // Pending signals, message queues and priorities come after it.
    private static final int LAST_LIMIT = 15;

    private ThisProcess() {}

    /** Lets every user pass through a folder of root's. */
    public static void letUsersThrough(Path folder) throws IOException {
        if (IS_ROOT) {
            var permissions = new HashSet<>(Files.getPosixFilePermissions(folder));
            permissions.addAll(PosixFilePermissions.fromString("--x--x--x"));
            Files.setPosixFilePermissions(folder, permissions);
        }
    }

    /** Lets go of its starter's session, streams and umask, so that it outlives it. */
    public static void detach(Path log) throws IOException {
        Libc.SETSID.attempt();
        Libc.UMASK.attempt(022);
        // The JVM would take a hang-up or an interrupt for a shutdown, which ends every job.
        Libc.SIGNAL.attempt(1, 1);
        Libc.SIGNAL.attempt(2, 1);
        try (var nothing = Descriptor.devNull();
                var file = Descriptor.open(log.toString(), APPEND_OR_CREATE)) {
            Libc.DUP2.call(nothing.number(), 0);
            Libc.DUP2.call(file.number(), 1);
            Libc.DUP2.call(file.number(), 2);
        }
        Files.setPosixFilePermissions(log, PosixFilePermissions.fromString("rw-------"));
    }

    /** Replaces the resource limits and the CPU affinity that it inherited, as far as the host allows. */
    public static void resetLimits() throws IOException {
        try (var arena = Arena.ofConfined()) {
            for (int resource = 0; resource <= LOCKS; resource++) {
                var limits = arena.allocate(JAVA_LONG, 2);
                Libc.PRLIMIT.call(0, resource, 0, limits.address());
                long oldSoft = limits.getAtIndex(JAVA_LONG, 0);
                long oldHard = limits.getAtIndex(JAVA_LONG, 1);
                for (long hard : new long[] {resource == FILES ? OPEN_FILES : UNLIMITED, oldHard}) {
                    long soft = switch (resource) {
                        case CORE -> 0;
                        case STACK -> oldSoft;
                        default -> hard;
                    };
                    if (Libc.PRLIMIT.attempt(
                                    0,
                                    resource,
                                    arena.allocateFrom(JAVA_LONG, soft, hard).address(),
                                    0)
                            == 0) {
                        break;
                    }
                }
            }
            for (int resource = LOCKS + 1; resource <= LAST_LIMIT; resource++) {
                long ofInit = arena.allocate(JAVA_LONG, 2).address();
                if (Libc.PRLIMIT.attempt(1, resource, 0, ofInit) == 0) {
                    Libc.PRLIMIT.attempt(0, resource, ofInit, 0);
                }
            }
            var everyCpu = arena.allocate(1024, 8).fill((byte) -1);
            Libc.SCHED_SETAFFINITY.attempt(0, everyCpu.byteSize(), everyCpu.address());
        }
    }
}
