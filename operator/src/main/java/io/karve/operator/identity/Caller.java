package io.karve.operator.identity;

import io.karve.core.job.Owner;
import io.karve.protocol.link.CallException;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Whoever made a gateway call, as the way in vouched for them.
 *
 * @param name a Unix or Kubernetes name, for messages and records
 * @param unixUser asked only when needed, since with a kubeconfig that takes an agent
 * @param node the one whose agent vouched; empty with a kubeconfig
 * @param tenant the tenant's namespace that a kubeconfig's call was allowed in; otherwise empty
 */
public record Caller(String name, boolean admin, Supplier<Optional<Owner>> unixUser, String node, String tenant) {
    static Caller of(Owner user, boolean admin) {
        return new Caller(user.name(), admin, () -> Optional.of(user), "", "");
    }

    public Caller on(String vouching) {
        return new Caller(name, admin, unixUser, vouching, tenant);
    }

    Caller in(String namespace) {
        return new Caller(name, admin, unixUser, node, namespace);
    }

    public Owner requireUnixUser() {
        return unixUser.get()
                .orElseThrow(
                        () -> Policy.forbidden(
                                name
                                        + " has no Unix user here; use a tenant's namespace, or add a tenant or a user to the Cluster resource"));
    }

    /** Whose jobs the caller may change and read. The test itself asks nobody, so it can run on any thread. */
    public Predicate<Owner> reach() {
        if (admin) {
            return _ -> true;
        }
        long uid = requireUnixUser().uid();
        return owner -> owner.uid() == uid;
    }

    /** An admin can cancel a job even when no agent is there to say who they are. */
    public Optional<Long> uidIfKnown() {
        try {
            return unixUser.get().map(Owner::uid);
        } catch (CallException e) {
            return Optional.empty();
        }
    }

    public void requireAdmin(String action) {
        if (!admin) {
            throw Policy.forbidden("Access/permission denied: only an admin may " + action
                    + "; admins are listed in the Cluster resource");
        }
    }
}
