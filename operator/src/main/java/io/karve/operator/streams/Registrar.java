package io.karve.operator.streams;

import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.karve.crds.node.KarveNode;
import io.karve.crds.node.NodeSpec;
import io.karve.jobspec.value.ImageName;
import io.karve.jobspec.value.JobId;
import io.karve.operator.gateway.Gateway;
import io.karve.operator.images.PullSecrets;
import io.karve.operator.jobs.JobTable;
import io.karve.operator.loop.Loop;
import io.karve.operator.relay.StepRelay;
import io.karve.operator.samples.Samples;
import io.karve.operator.site.Nodes;
import io.karve.operator.store.ResourceApi;
import io.karve.operator.tls.Authority;
import io.karve.protocol.agent.ToOperator;
import io.karve.protocol.launch.RegistryLogins;
import io.karve.protocol.link.CallException;
import io.karve.protocol.link.Link;
import java.util.List;
import java.util.Optional;

/** Makes a stream a node's own, and holds what the stream then talks to. */
public record Registrar(
        AgentTokens tokens,
        Authority authority,
        ResourceApi api,
        Loop loop,
        Nodes nodes,
        Gateway gateway,
        StepRelay steps,
        Samples samples,
        JobTable jobs,
        PullSecrets pullSecrets,
        long term) {
    ToOperator.Registered register(Link link, ToOperator.Register agent) {
        try {
            String name = tokens.nodeOf(agent.token());
            var certificate = authority.certify(name, agent.publicKey());
            if (!loop.ask(() -> nodes.exists(name))) {
                nodes.feed().changed(api.createOrGet(newNode(name)));
            }
            var stored = loop.ask(() -> nodes.streams().connect(name, link, agent));
            Loop.await(stored, "the node's hardware could not be stored");
            return new ToOperator.Registered(name, certificate, term);
        } catch (KubernetesClientException e) {
            throw new CallException(CallException.Kind.UNAVAILABLE, "the API server failed: " + e.getMessage());
        }
    }

    ToOperator.FirstNode find(String asker, JobId job) {
        List<String> all = steps.nodesOf(job);
        if (all.contains(asker)) {
            throw new CallException(
                    CallException.Kind.UNAVAILABLE, "job " + job + " has not reached " + asker + " yet");
        }
        String first = all.getFirst();
        return new ToOperator.FirstNode(first, loop.ask(() -> nodes.address(first)));
    }

    RegistryLogins logins(String asker, ToOperator.FindLogins call) {
        Optional<String> namespace = steps.nodesOf(call.job()).contains(asker)
                ? loop.ask(() -> jobs.definition(call.job())).map(job -> job.pullNamespace(pullSecrets.jobsNamespace()))
                : Optional.empty();
        return pullSecrets.find(
                namespace.orElseThrow(() -> new CallException(
                        CallException.Kind.FORBIDDEN, "job " + call.job() + " does not run on " + asker)),
                ImageName.parse(call.image()));
    }

    private static KarveNode newNode(String name) {
        var node = new KarveNode();
        node.setMetadata(new ObjectMetaBuilder().withName(name).build());
        node.setSpec(NodeSpec.DEFAULT);
        return node;
    }
}
