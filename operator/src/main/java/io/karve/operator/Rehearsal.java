package io.karve.operator;

import io.fabric8.kubernetes.api.model.APIService;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.authentication.TokenReview;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.javaoperatorsdk.operator.Operator;
import io.karve.core.simulation.Simulation;
import io.karve.crds.cluster.KarveCluster;
import io.karve.crds.job.KarveJob;
import io.karve.crds.node.KarveNode;
import io.karve.crds.partition.KarvePartition;
import io.karve.operator.accounting.Database;
import io.karve.operator.accounting.JobRecords;
import io.karve.operator.loop.Feed;
import io.karve.operator.loop.Loop;
import io.karve.operator.reconcilers.ClusterReconciler;
import io.karve.operator.tls.Authority;
import io.karve.protocol.agent.ToAgent;
import io.karve.protocol.agent.ToOperator;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.link.Codec;
import io.karve.protocol.link.Vocabulary;
import java.lang.System.Logger.Level;
import java.util.stream.Stream;
import org.bouncycastle.jce.provider.BouncyCastleProvider;

/** Loads the classes that a leader is slowest to load, before they are needed. It writes nothing. */
record Rehearsal(KubernetesClient client) {
    /** Beside the start. */
    void basics() {
        KubernetesSerialization json = client.getKubernetesSerialization();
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
        // Netty makes one when the HTTPS port opens, and the first takes most of a second.
        var _ = new BouncyCastleProvider().getName();
    }

    /** For a standby, which has time now and none when the leader goes. */
    void takeover(Database database) {
        try (var idle = new Loop(0, () -> false, _ -> {})) {
            var watch = new Operator(
                    settings -> settings.withKubernetesClient(client).withCloseClientOnStop(false));
            watch.register(new ClusterReconciler(new Feed<>(idle, _ -> {}, _ -> {})));
            watch.start();
            watch.stop();
            var _ = Simulation.run(1);
            JobRecords.check(database);
        } catch (RuntimeException e) {
            System.getLogger(Rehearsal.class.getName()).log(Level.WARNING, "getting ready to lead: " + e.getMessage());
        }
    }
}
