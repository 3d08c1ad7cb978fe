package io.karve.operator.identity;

import io.karve.core.job.Owner;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.protocol.link.CallException;
import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * The site's identity rules. A Unix user is given by name or uid.
 *
 * @param tenants the Unix user of each namespace
 * @param people the Unix user of each Kubernetes user that has their own
 * @param systemUsers those who may run jobs although they are root, nobody or under the minimum uid
 */
public record Policy(
        Map<String, String> tenants, Map<String, String> people, Admins admins, Set<String> systemUsers, long minUid) {
    private static final String CLUSTER_ADMINS = "system:masters";
    private static final long NOBODY = 65_534;
    /** From here on uids mean "none" to the kernel or to NFS. */
    private static final long INVALID_UIDS = 0xFFFF_FFFEL;

    public record Admins(Set<String> unixUsers, Set<String> kubernetesUsers, Set<String> kubernetesGroups) {}

    public Caller onLoginNode(Owner user) {
        return Caller.of(user, lists(admins.unixUsers(), user));
    }

    /** Takes only the uid from the node: the name and group are those of the user's job there. */
    public static Caller onComputeNode(String node, Owner claimed, Collection<Owner> withJobsThere) {
        return withJobsThere.stream()
                .filter(owner -> owner.uid() == claimed.uid())
                .findFirst()
                .map(owner -> Caller.of(owner, false))
                .orElseThrow(() -> forbidden(claimed.name() + " has no job on the compute node " + node
                        + "; use a login node or a kubeconfig"));
    }

    /** Being a namespace's tenant never makes an admin, since all who work there share that user. */
    public Caller byKubeconfig(KubernetesUser user, String namespace, Function<String, Owner> findUser) {
        return callerOf(user, tenant(namespace), findUser)
                .map(caller -> tenants.containsKey(namespace) ? caller.in(namespace) : caller)
                .orElseThrow(() -> forbidden(noTenant(namespace)));
    }

    /** No RBAC says in which namespaces a person at the dashboard works, so no tenant is theirs. */
    public Caller bySignIn(KubernetesUser user, Function<String, Owner> findUser) {
        return callerOf(user, Optional.empty(), findUser)
                .orElseThrow(() -> forbidden(user.name()
                        + " has no Unix user here; ask an admin to add you to users in the Cluster resource"));
    }

    private Optional<Caller> callerOf(KubernetesUser user, Optional<String> tenant, Function<String, Owner> findUser) {
        String own = people.get(user.name());
        boolean admin = admins.kubernetesUsers().contains(user.name())
                || user.groups().contains(CLUSTER_ADMINS)
                || !Collections.disjoint(user.groups(), admins.kubernetesGroups())
                || (own != null && admins.unixUsers().contains(own));
        var unixUser = Optional.ofNullable(own).or(() -> tenant);
        return unixUser.isEmpty() && !admin
                ? Optional.empty()
                : Optional.of(new Caller(user.name(), admin, () -> unixUser.map(findUser), "", ""));
    }

    public Optional<String> tenant(String namespace) {
        return Optional.ofNullable(tenants.get(namespace));
    }

    public static String noTenant(String namespace) {
        return "the namespace " + namespace
                + " is not a tenant; use one that is, or ask an admin to give it a Unix user in the Cluster resource";
    }

    public void requireMayRunJobs(Owner user) {
        boolean system = user.uid() < Math.max(minUid, 1)
                || user.uid() == NOBODY
                || user.uid() >= INVALID_UIDS
                || user.name().equals("nobody");
        if (system && !lists(systemUsers, user)) {
            throw forbidden(user.name() + " (uid " + user.uid() + ") is a system user and may not run jobs; submit as"
                    + " an ordinary user, or ask an admin to add it to allowedSystemUsers in the Cluster resource");
        }
    }

    /** Only an admin may put a job ahead of others, and an applied Job has no caller who could be one. */
    public static void requireOrdinaryPriority(JobRequest request) {
        if (request.nice() < 0) {
            throw new InvalidInputException("only an admin, with sbatch, may give a negative --nice; use 0 or more");
        }
    }

    private static boolean lists(Set<String> users, Owner user) {
        return users.contains(user.name()) || users.contains(Long.toString(user.uid()));
    }

    static CallException forbidden(String message) {
        return new CallException(CallException.Kind.FORBIDDEN, message);
    }
}
