package io.karve.operator;

import io.fabric8.kubernetes.api.model.APIService;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.authentication.TokenReview;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.karve.crds.cluster.KarveCluster;
import io.karve.crds.job.KarveJob;
import io.karve.crds.node.KarveNode;
import io.karve.crds.partition.KarvePartition;
import io.karve.operator.tls.Authority;
import io.karve.protocol.agent.ToAgent;
import io.karve.protocol.agent.ToOperator;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.link.Codec;
import io.karve.protocol.link.Vocabulary;
import java.util.stream.Stream;

/** Loads the classes that a leader is slowest to load, beside the start or while standing by. It makes no request. */
record Rehearsal(KubernetesSerialization json) implements Runnable {
    @Override
    public void run() {
        Stream.of(
                        Pod.class,
                        Node.class,
                        KarveJob.class,
                        KarveNode.class,
                        KarvePartition.class,
                        KarveCluster.class,
                        APIService.class,
                        TokenReview.class)
                .forEach(kind -> json.asJson(json.unmarshal("{}", kind)));
        new Vocabulary(ToOperator.class, ToAgent.class, GatewayCall.class)
                .types()
                .forEach(Codec.binary()::prepare);
        Authority.rehearse();
    }
}
