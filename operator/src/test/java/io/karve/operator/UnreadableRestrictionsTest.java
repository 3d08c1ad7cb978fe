package io.karve.operator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import io.karve.crds.cluster.KarveCluster;
import io.karve.crds.node.KarveNode;
import io.karve.protocol.link.CallException;
import java.util.Map;
import org.junit.jupiter.api.Test;

class UnreadableRestrictionsTest extends Rig {
    private static final PatchContext MERGE = PatchContext.of(PatchType.JSON_MERGE);

    @Test
    void noJobIsAcceptedWhileTheSubmitRulesCannotBeRead() {
        var cluster = api.client.resources(KarveCluster.class).withName("karve");
        cluster.patch(MERGE, "{\"spec\": {\"timeouts\": 5, \"submitRules\": 5}}");
        await().until(() ->
                cluster.require().getStatus().conditions().toString().contains("cannot read"));

        assertRefused(CallException.Kind.INVALID, "spec.submitRules has a value", () -> submit(ADA, Map.of()));

        cluster.patch(MERGE, "{\"spec\": {\"submitRules\": null}}");
        await().ignoreException(CallException.class).until(() -> submit(ADA, Map.of()) != null);
    }

    @Test
    void aNodeWhoseOutageCannotBeReadIsDrained() throws Exception {
        var node = api.client.resources(KarveNode.class).withName("n2");
        operator.close();
        var loose =
                api.client.getKubernetesSerialization().convertValue(node.require(), GenericKubernetesResource.class);
        loose.<Map<String, Object>>get("status").put("outage", 5);
        api.client
                .genericKubernetesResources(ResourceDefinitionContext.fromResourceType(KarveNode.class))
                .resource(loose)
                .updateStatus();
        start();

        await().untilAsserted(() -> assertThat(node.require().getStatus().outage())
                .isNotNull()
                .satisfies(outage -> assertThat(outage.reason()).startsWith("status.outage has a value")));
    }
}
