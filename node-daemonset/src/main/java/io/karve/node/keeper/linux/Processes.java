package io.karve.node.keeper.linux;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.karve.jobspec.value.IndexSet;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Any process, by its id. */
public final class Processes {
    public static final int KILL = 9;
    public static final int TERM = 15;
    public static final int CONT = 18;

    private static final int PIDFD_OPEN = 434;
    private static final int RLIMIT_LOCKS = 10;

    /** The kernel's functions in which a thread waits for FUSE, a network file system, a frozen one, or a name or page of one. */
    private static final Pattern FILE_WAIT =
            Pattern.compile("request_wait_answer|fuse|nfs|rpc_|ceph|cifs|smb2|wait_for_response"
                    + "|^(ll|cl|osc|mdc|ldlm)_|^cxi|autofs|percpu_rwsem_wait|sb_start_write"
                    + "|d_alloc_parallel|lookup_slow|walk_component|open_last_lookups|folio_wait|wait_on_page");

    private Processes() {}

    /** Does nothing if the process has gone. */
    public static void signal(long pid, int signal) {
        // A cgroup lists a process of another pid namespace as 0, which to kill(2) means the caller's own group.
        if (pid > 0) {
            Libc.KILL.attempt(pid, signal);
        }
    }

    /** Completes when the process has ended, on the thread that serves all descriptors. */
    public static CompletableFuture<Boolean> gone(long pid) throws IOException {
        int fd = Libc.SYSCALL.attempt(PIDFD_OPEN, pid, 0);
        if (fd < 0) {
            throw Libc.failure("pidfd_open", -fd);
        }
        var process = new Descriptor(fd);
        return process.ready(Poller.READABLE).whenComplete((_, _) -> process.close());
    }

    /** Whether the process has a handler for the signal. False if it has gone. */
    public static boolean catches(long pid, int signal) {
        try {
            return Files.readAllLines(Path.of("/proc/" + pid + "/status"), StandardCharsets.ISO_8859_1).stream()
                    .filter(line -> line.startsWith("SigCgt:"))
                    .anyMatch(line ->
                            new BigInteger(line.substring(line.indexOf(':') + 1).strip(), 16).testBit(signal - 1));
        } catch (IOException gone) {
            return false;
        }
    }

    /** Whether a thread of the process sleeps in a file system's code. The call may wait as long as the process does. */
    public static boolean waitsForFiles(long pid) {
        try (Stream<Path> threads = Files.list(Path.of("/proc/" + pid + "/task"))) {
            for (Path thread : threads.toList()) {
                if (FILE_WAIT.matcher(Files.readString(thread.resolve("wchan"))).find()) {
                    return true;
                }
            }
            return false;
        } catch (IOException | UncheckedIOException gone) {
            return false;
        }
    }

    /** The soft limit on file locks, or -1 if there is none or it may not be read. */
    public static long lockLimit(long pid) {
        try (var arena = Arena.ofConfined()) {
            var limits = arena.allocate(JAVA_LONG, 2);
            return Libc.PRLIMIT.attempt(pid, RLIMIT_LOCKS, 0, limits.address()) < 0 ? -1 : limits.get(JAVA_LONG, 0);
        }
    }

    /** The CPUs that this process may run on. */
    public static IndexSet ownCpus() throws IOException {
        return Files.readAllLines(Path.of("/proc/self/status")).stream()
                .filter(line -> line.startsWith("Cpus_allowed_list:"))
                .map(line -> IndexSet.parse(line.substring(line.indexOf(':') + 1)))
                .findFirst()
                .orElseThrow();
    }
}
