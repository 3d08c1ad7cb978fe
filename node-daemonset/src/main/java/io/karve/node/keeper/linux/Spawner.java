package io.karve.node.keeper.linux;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import io.karve.node.keeper.waiting.Waits;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/**
 * Starts children, all from one thread. A child is born in its parent thread's mount namespace, so this thread steps
 * into a job's and out again, which saves running unshare and mount, or nsenter, for each.
 */
public final class Spawner {

    private static final int MS_BIND = 0x1000;
    private static final int NEW_SESSION_AND_DEFAULT_SIGNALS = 0x80 | 0x08 | 0x04;
    private static final int CAPABILITIES_VERSION_3 = 0x20080522;
    private static final int KEYCTL = Libc.X86 ? 250 : 219;
    private static final int JOIN_SESSION_KEYRING = 1;
    private static final int OPAQUE_BYTES = 1024;
    static final String OWN_MOUNTS = "/proc/thread-self/ns/mnt";

    private static final ExecutorService THREAD = Executors.newSingleThreadExecutor(
            Thread.ofPlatform().daemon().name("spawner").factory());

    private Spawner() {}

    interface Work<T> {
        T run() throws IOException;
    }

    /**
     * Starts a program in a session of its own, with default signals, and with these descriptors from 0 on and no
     * others. A null leaves its number closed.
     */
    public static Child spawn(
            List<String> command,
            List<String> environment,
            List<? extends @Nullable Descriptor> descriptors,
            @Nullable Descriptor mounts)
            throws IOException {
        Work<Integer> spawn = () -> {
            passOnNoCapabilities();
            passOnNoKeys();
            return posixSpawn(command, environment, descriptors);
        };
        return new Child(onThread(
                mounts == null
                        ? spawn
                        : () -> visiting(() -> {
                            mounts.enterNamespace();
                            return spawn.run();
                        })));
    }

    /**
     * A mount namespace that follows this process's, but has an empty /dev/shm, and in place of each of these files that
     * exists another. It lasts while it is open or in use.
     */
    public static Descriptor jobMounts(Map<Path, Path> replaced) throws IOException {
        return onThread(() -> visiting(() -> {
            try (var arena = Arena.ofConfined()) {
                OwnMounts.detach();
                OwnMounts.mount("tmpfs", Path.of("/dev/shm"), "");
                for (var file : replaced.entrySet()) {
                    if (Files.exists(file.getKey())) {
                        Libc.MOUNT.call(
                                arena.allocateFrom(file.getValue().toString()).address(),
                                arena.allocateFrom(file.getKey().toString()).address(),
                                0,
                                MS_BIND,
                                0);
                    }
                }
                return Descriptor.open(OWN_MOUNTS, 0);
            }
        }));
    }

    /** Writes between spawns: a child that briefly inherited the open file would make it too busy to be run. */
    public static void writeProgram(Path file, byte[] content) throws IOException {
        var ownerOnly = PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"));
        onThread(() -> Files.write(Files.createFile(file, ownerOnly), content));
    }

    static <T> T visiting(Work<T> elsewhere) throws IOException {

        try (var home = Descriptor.open(OWN_MOUNTS, 0)) {
            try {
                return elsewhere.run();
            } finally {
                home.enterNamespace();
            }
        }
    }

    /** Empties this thread's inheritable set, which alone outlasts a change of user. */
    private static void passOnNoCapabilities() throws IOException {
        try (var arena = Arena.ofConfined()) {
            long header =
                    arena.allocateFrom(JAVA_INT, CAPABILITIES_VERSION_3, 0).address();
            // Effective, permitted and inheritable, for the lower 32 capabilities and then for the upper.
            MemorySegment sets = arena.allocate(JAVA_INT, 6);
            Libc.CAPGET.call(header, sets.address());
            if ((sets.getAtIndex(JAVA_INT, 2) | sets.getAtIndex(JAVA_INT, 5)) != 0) {
                sets.setAtIndex(JAVA_INT, 2, 0);
                sets.setAtIndex(JAVA_INT, 5, 0);
                Libc.CAPSET.call(header, sets.address());
            }
        }
    }

    /**
     * Gives this thread, and so its next child, an empty session keyring. systemd and container runtimes give the keeper
     * one, in which every user's jobs could otherwise read each other's keys. Other users' keyrings count against a quota.
     */
    private static void passOnNoKeys() {
        if (ThisProcess.IS_ROOT) {
            Libc.SYSCALL.attempt(KEYCTL, JOIN_SESSION_KEYRING, 0);
        }
    }

    private static int posixSpawn(
            List<String> command, List<String> environment, List<? extends @Nullable Descriptor> descriptors)
            throws IOException {
        try (var arena = Arena.ofConfined()) {
            long attributes = arena.allocate(OPAQUE_BYTES, 16).address();
            Libc.POSIX_SPAWNATTR_INIT.call(attributes);
            Libc.POSIX_SPAWNATTR_SETFLAGS.call(attributes, NEW_SESSION_AND_DEFAULT_SIGNALS);
            // Not sigfillset, which leaves out the two signals that glibc would then have the child ignore.
            Libc.POSIX_SPAWNATTR_SETSIGDEFAULT.call(
                    attributes, arena.allocate(128, 8).fill((byte) -1).address());
            long actions = arena.allocate(OPAQUE_BYTES, 16).address();
            Libc.POSIX_SPAWN_FILE_ACTIONS_INIT.call(actions);
            try {
                // The JVM holds the lowest numbers, so no descriptor is overwritten before it has been copied.
                for (int target = 0; target < descriptors.size(); target++) {
                    Descriptor source = descriptors.get(target);
                    if (source != null) {
                        Libc.POSIX_SPAWN_FILE_ACTIONS_ADDDUP2.call(actions, source.number(), target);
                    }
                }
                for (int target = 0; target < descriptors.size(); target++) {
                    if (descriptors.get(target) == null) {
                        Libc.POSIX_SPAWN_FILE_ACTIONS_ADDCLOSE.call(actions, target);
                    }
                }
                Libc.POSIX_SPAWN_FILE_ACTIONS_ADDCLOSEFROM_NP.call(actions, descriptors.size());
                MemorySegment pid = arena.allocate(JAVA_INT);
                int error = Libc.POSIX_SPAWN.call(
                        pid.address(),
                        arena.allocateFrom(command.getFirst()).address(),
                        actions,
                        attributes,
                        strings(arena, command),
                        strings(arena, environment));
                if (error != 0) {
                    throw Libc.failure("starting " + command.getFirst(), error);
                }
                return pid.get(JAVA_INT, 0);
            } finally {
                Libc.POSIX_SPAWN_FILE_ACTIONS_DESTROY.attempt(actions);
            }
        }
    }

    private static long strings(Arena arena, List<String> strings) {
        MemorySegment array = arena.allocate(ADDRESS, strings.size() + 1L);
        for (int i = 0; i < strings.size(); i++) {
            array.setAtIndex(ADDRESS, i, arena.allocateFrom(strings.get(i)));
        }
        return array.address();
    }

    private static <T> T onThread(Work<T> work) throws IOException {
        return Waits.outcome(Waits.on(THREAD, work::run));
    }
}
