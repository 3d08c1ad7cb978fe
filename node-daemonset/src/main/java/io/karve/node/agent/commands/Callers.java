package io.karve.node.agent.commands;

import io.karve.core.job.Owner;
import io.karve.node.agent.keeping.KeeperLink;
import io.karve.protocol.keeper.HostCall;
import io.karve.protocol.link.CallException;
import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.nio.file.FileSystems;
import java.nio.file.attribute.UserPrincipal;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import jdk.net.ExtendedSocketOptions;

/** Who is at the other end of a Unix socket. */
final class Callers {
    private static final Duration REMEMBERED = Duration.ofSeconds(10);

    private record Known(Owner user, long nanos) {}

    private final KeeperLink keeper;
    private final Map<Long, Known> known = new ConcurrentHashMap<>();

    private final Map<Long, Object> turns = new ConcurrentHashMap<>();

    Callers(KeeperLink keeper) {
        this.keeper = keeper;
    }

    /**
     * The JDK wraps SO_PEERCRED's uid in a principal whose name comes from the pod's users, not the host's. The uid is
     * that principal's hash code. Nothing promises this, so it counts only if the number leads back to the principal.
     */
    static long uid(SocketChannel connection) throws IOException {
        UserPrincipal principal =
                connection.getOption(ExtendedSocketOptions.SO_PEERCRED).user();
        int uid = principal.hashCode();
        var users = FileSystems.getDefault().getUserPrincipalLookupService();
        if (!users.lookupPrincipalByName(Integer.toString(uid)).equals(principal)) {
            throw new IOException("cannot tell the uid of " + principal);
        }
        return Integer.toUnsignedLong(uid);
    }

    /** From the host's NSS, which a loop of commands does not ask each time. */
    Owner user(long uid) {
        // One question at a time for a uid, so that a burst of calls does not become a burst of processes.
        synchronized (turns.computeIfAbsent(uid, _ -> new Object())) {
            return remembered(uid);
        }
    }

    private Owner remembered(long uid) {
        Known last = known.get(uid);
        if (last != null && System.nanoTime() - last.nanos() < REMEMBERED.toNanos()) {
            return last.user();
        }
        Owner user = find(uid);
        known.put(uid, new Known(user, System.nanoTime()));
        return user;
    }

    private Owner find(long uid) {
        try {
            Owner user = keeper.call(new HostCall.FindUser(Long.toString(uid)));
            // A login name may be all digits, and belong to another uid.
            if (user.uid() == uid) {
                return user;
            }
        } catch (CallException e) {
            if (e.kind() != CallException.Kind.NOT_FOUND) {
                throw e;
            }
        }
        throw new CallException(
                CallException.Kind.FORBIDDEN,
                "uid " + uid + " is not a user of this node; ask an admin for an account");
    }
}
