package io.karve.operator.agents;

import io.karve.core.job.Owner;
import io.karve.protocol.keeper.HostCall;
import io.karve.protocol.link.CallException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The users that the Cluster resource names, as the hosts' NSS knows them. */
public final class UnixUsers {
    private static final Duration FRESH_FOR = Duration.ofMinutes(1);

    private record Found(Owner user, Instant at) {}

    private final Agents agents;
    private final Map<String, Found> found = new ConcurrentHashMap<>();

    public UnixUsers(Agents agents) {
        this.agents = agents;
    }

    public Owner find(String name) {
        var known = found.get(name);
        if (known != null && known.at().plus(FRESH_FOR).isAfter(Instant.now())) {
            return known.user();
        }
        try {
            Owner user = agents.askAny(new HostCall.FindUser(name));
            found.put(name, new Found(user, Instant.now()));
            return user;
        } catch (CallException e) {
            if (e.kind() != CallException.Kind.NOT_FOUND) {
                throw e;
            }
            throw new CallException(
                    CallException.Kind.FORBIDDEN,
                    "the nodes know no Unix user " + name
                            + "; ask an admin to create it there, or to correct the Cluster resource");
        }
    }
}
