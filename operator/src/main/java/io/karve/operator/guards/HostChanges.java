package io.karve.operator.guards;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.LocalObjectReference;
import io.fabric8.kubernetes.api.model.NodeBuilder;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudgetBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.karve.crds.cluster.KubeletSettings;
import io.karve.operator.election.Tenure;
import io.karve.operator.site.Guard;
import io.karve.operator.site.Host;
import java.net.HttpURLConnection;
import java.util.UUID;

/** The requests that taint and guard a node. Each is safe to repeat. */
public record HostChanges(KubernetesClient client, Tenure tenure, String namespace) {
    private static final String ACCOUNT = "karve-operator";
    private static final int LONGEST_LABEL = 63;
    private static final long NOBODY = 65_534;

    void setTaint(String name, boolean tainted) {
        tenure.require();
        client.nodes().withName(name).edit(node -> {
            var changed = new NodeBuilder(node)
                    .editOrNewSpec()
                    .removeMatchingFromTaints(taint -> taint.getKey().equals(Host.COMPUTE))
                    .endSpec();
            return (tainted
                            ? changed.editMetadata()
                                    .addToAnnotations(Host.TAINTED_BY_KARVE, "true")
                                    .endMetadata()
                                    .editSpec()
                                    .addNewTaint()
                                    .withKey(Host.COMPUTE)
                                    .withValue("true")
                                    .withEffect("NoSchedule")
                                    .endTaint()
                                    .endSpec()
                            : changed.editMetadata()
                                    .removeFromAnnotations(Host.TAINTED_BY_KARVE)
                                    .endMetadata())
                    .build();
        });
    }

    /** The budget comes first, so that no guard is ever Ready and free to evict. */
    void postGuard(String node, KubeletSettings settings) {
        tenure.require();
        ObjectMeta metadata = metadata(node);
        createIfAbsent(new PodDisruptionBudgetBuilder()
                .withMetadata(metadata)
                .withNewSpec()
                .withMinAvailable(new IntOrString(1))
                .withNewSelector()
                .addToMatchLabels(Guard.LABEL, id(node))
                .endSelector()
                .endSpec()
                .build());
        createIfAbsent(pod(metadata, node, settings));
    }

    /** The pod goes last, since it is what brings the operator back here after a failure. */
    void releaseGuard(String node) {
        tenure.require();
        client.policy()
                .v1()
                .podDisruptionBudget()
                .inNamespace(namespace)
                .withName(name(node))
                .delete();
        client.pods()
                .inNamespace(namespace)
                .withName(name(node))
                .withGracePeriod(0)
                .delete();
    }

    /**
     * kubectl drain refuses a pod with no controller. The operator's account serves as one: it goes with an uninstall,
     * after which nobody would release a guard.
     */
    private ObjectMeta metadata(String node) {
        var account = client.serviceAccounts()
                .inNamespace(namespace)
                .withName(ACCOUNT)
                .require();
        return new ObjectMetaBuilder()
                .withNamespace(namespace)
                .withName(name(node))
                .addToLabels(Guard.LABEL, id(node))
                .addNewOwnerReference()
                .withApiVersion(account.getApiVersion())
                .withKind(account.getKind())
                .withName(ACCOUNT)
                .withUid(account.getMetadata().getUid())
                .withController(true)
                .endOwnerReference()
                .build();
    }

    private static Pod pod(ObjectMeta metadata, String node, KubeletSettings settings) {
        return new PodBuilder()
                .withMetadata(metadata)
                .withNewSpec()
                .withNodeName(node)
                // A kubelet can ask for a token of any pod on its node, so a guard has the account with no role.
                .withServiceAccountName("karve-agent")
                .withAutomountServiceAccountToken(false)
                .withEnableServiceLinks(false)
                .withTerminationGracePeriodSeconds(0L)
                .withImagePullSecrets(settings.guardImagePullSecrets().stream()
                        .map(LocalObjectReference::new)
                        .toList())
                .addNewToleration()
                .withOperator("Exists")
                .endToleration()
                .withNewSecurityContext()
                .withRunAsNonRoot(true)
                .withRunAsUser(NOBODY)
                .withNewSeccompProfile()
                .withType("RuntimeDefault")
                .endSeccompProfile()
                .endSecurityContext()
                .addNewContainer()
                .withName("guard")
                .withImage(settings.guardImage())
                .withImagePullPolicy(settings.guardImagePullPolicy())
                .withCommand("sleep", Integer.toString(Integer.MAX_VALUE))
                .withNewSecurityContext()
                .withAllowPrivilegeEscalation(false)
                .withReadOnlyRootFilesystem(true)
                .withNewCapabilities()
                .withDrop("ALL")
                .endCapabilities()
                .endSecurityContext()
                .endContainer()
                .endSpec()
                .build();
    }

    private void createIfAbsent(HasMetadata resource) {
        try {
            client.resource(resource).create();
        } catch (KubernetesClientException e) {
            if (e.getCode() != HttpURLConnection.HTTP_CONFLICT) {
                throw e;
            }
        }
    }

    private static String name(String node) {
        return "karve-guard-" + id(node);
    }

    private static String id(String node) {
        return node.length() <= LONGEST_LABEL
                ? node
                : UUID.nameUUIDFromBytes(node.getBytes(UTF_8)).toString();
    }
}
