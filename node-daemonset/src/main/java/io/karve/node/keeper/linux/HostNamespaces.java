package io.karve.node.keeper.linux;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The namespaces of pid 1, for a process in a pod that shares the host's process ids. */
public final class HostNamespaces {

    private static final List<String> KINDS = List.of("cgroup", "ipc", "uts", "net", "mnt");

    private HostNamespaces() {}

    public static boolean differFromOwn() throws IOException {
        return !Files.readSymbolicLink(Path.of("/proc/1/ns/mnt"))
                .equals(Files.readSymbolicLink(Path.of("/proc/self/ns/mnt")));
    }

    /** Moves the calling thread there for good, and with it what it starts. It must be a platform thread. */
    public static void enter() throws IOException {
        for (String kind : KINDS) {
            try (var namespace = Descriptor.open("/proc/1/ns/" + kind, 0)) {
                namespace.enterNamespace();
            }
        }
    }
}
