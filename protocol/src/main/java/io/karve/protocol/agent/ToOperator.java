package io.karve.protocol.agent;

import io.karve.core.hardware.Hardware;
import io.karve.core.job.Owner;
import io.karve.core.node.FromNode;
import io.karve.jobspec.value.Bytes;
import io.karve.jobspec.value.JobId;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.launch.RegistryLogins;
import io.karve.protocol.link.Call;
import io.karve.protocol.link.Message;
import io.karve.protocol.link.Notice;
import io.karve.protocol.samples.NodeSample;
import org.jspecify.annotations.Nullable;

/** From an agent. Nothing but {@link Register} is heard until that has succeeded. */
public sealed interface ToOperator extends Message {
    /** The audience of the token that an agent registers with. */
    String TOKEN_AUDIENCE = "karve.io";

    /**
     * Opens the stream.
     *
     * @param token the pod's, which names its node
     * @param address where other agents reach this one, as host:port
     * @param publicKey in X.509 form, to be certified for the node's name
     * @param limitsEnforced false where the keeper has no cgroups
     */
    record Register(String token, String address, Bytes publicKey, Hardware hardware, boolean limitsEnforced)
            implements ToOperator, Call<Registered> {}

    /** The certificate is in DER form, with the node's name as its common name, for both ends of TLS. The term is the operator's. */
    record Registered(String node, Bytes certificate, long term) {}

    record Report(FromNode message) implements ToOperator, Notice {}

    /**
     * Answers each {@link ToAgent.Configure}, and follows each change. A node takes jobs only after one without a problem.
     *
     * @param scriptFailure counts as a problem unless too many nodes have one
     */
    record Health(@Nullable String problem, @Nullable String scriptFailure) implements ToOperator, Notice {
        public static final Health GOOD = new Health(null, null);
    }

    record Sampled(NodeSample sample) implements ToOperator, Notice {}

    /** A command's call, with the user that the kernel and the host's NSS named. */
    record Relay<R>(Owner caller, GatewayCall<R> call) implements ToOperator, Call.Wrapper<R> {}

    /** From a node that does not hold the job. Unavailable if the job is on its way there, and not found unless it runs. */
    record FindJob(JobId job) implements ToOperator, Call<FirstNode> {}

    record FirstNode(String node, String address) {}

    /** A keeper's question, which its agent passes on. Only a node of the job gets an answer. */
    record FindLogins(JobId job, String image) implements ToOperator, Call<RegistryLogins> {}

    /** Fails unless that node's word counts for this user, as it would for a relayed call. */
    record CheckVoucher(String node, Owner user) implements ToOperator, Call<Call.Done> {}
}
