package io.karve.node.keeper.linux;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Path;

/** Mounts that the host never sees, and that go with the last process or descriptor in their namespace. */
public final class OwnMounts {
    private static final int CLONE_NEWNS = 0x20000;
    private static final int MS_NOSUID_NODEV = 6;
    private static final int MS_RECURSIVE_SLAVE = 0x4000 | 0x80000;

    public interface Furnishing {
        void run() throws IOException;
    }

    private OwnMounts() {}

    /** A copy of a mount namespace, in which the work has been done. The caller must be a platform thread. */
    public static Descriptor copyOf(Descriptor namespace, Furnishing work) throws IOException {
        return Spawner.visiting(() -> {
            namespace.enterNamespace();
            detach();
            work.run();
            return Descriptor.open(Spawner.OWN_MOUNTS, 0);
        });
    }

    /** Gives this thread a namespace that follows its old one. */
    static void detach() throws IOException {
        try (var arena = Arena.ofConfined()) {
            Libc.UNSHARE.call(CLONE_NEWNS);
            Libc.MOUNT.call(0, arena.allocateFrom("/").address(), 0, MS_RECURSIVE_SLAVE, 0);
        }
    }

    /** With no devices and no set-id programs. Paths in the options may be relative to the target's parent. */
    public static void mount(String type, Path target, String options) throws IOException {
        try (var arena = Arena.ofConfined()) {
            long name = arena.allocateFrom(type).address();
            Libc.CHDIR.call(
                    arena.allocateFrom(String.valueOf(target.getParent())).address());
            Libc.MOUNT.call(
                    name,
                    arena.allocateFrom(target.toString()).address(),
                    name,
                    MS_NOSUID_NODEV,
                    arena.allocateFrom(options).address());
        }
    }
}
