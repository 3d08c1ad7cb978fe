package io.karve.operator.gateway;

import io.karve.core.job.Owner;
import io.karve.operator.agents.Agents;
import io.karve.operator.agents.UnixUsers;
import io.karve.operator.identity.Caller;
import io.karve.operator.identity.KubernetesUser;
import io.karve.operator.identity.Policy;
import io.karve.operator.jobs.JobTable;
import io.karve.operator.loop.Loop;
import io.karve.operator.site.Site;

/** Applies the identity rules to each way in. */
public record Callers(Loop loop, Site site, Agents agents, JobTable jobs, UnixUsers users) {
    public Caller onNode(String node, Owner claimed) {
        Caller caller = agents.isLogin(node)
                ? site.policy().onLoginNode(claimed)
                : Policy.onComputeNode(node, claimed, loop.ask(() -> jobs.ownersOn(node)));
        return caller.on(node);
    }

    /** A login node that is only away must not be taken for a compute node, and refused for good. */
    public void requireVoucher(String node, Owner claimed) {
        agents.requireConnected(node);
        var _ = onNode(node, claimed);
    }

    public Caller bySignIn(KubernetesUser user) {
        return site.policy().bySignIn(user, users::find);
    }

    public Caller byKubeconfig(KubernetesUser user, String namespace) {
        return site.policy().byKubeconfig(user, namespace, users::find);
    }
}
