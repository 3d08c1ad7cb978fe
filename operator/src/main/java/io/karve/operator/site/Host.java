package io.karve.operator.site;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeSpec;
import io.fabric8.kubernetes.api.model.NodeStatus;
import io.fabric8.kubernetes.api.model.Taint;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * What matters of a Kubernetes Node, which changes far less often than the resource.
 *
 * @param taintedByKarve whether the compute taint is the operator's to remove
 * @param withheld its capacity less what is allocatable
 * @param offersGpus whether a device plugin gives GPUs to pods
 */
public record Host(
        Map<String, String> labels,
        boolean outOfService,
        boolean cordoned,
        boolean tainted,
        boolean taintedByKarve,
        Load withheld,
        boolean offersGpus) {
    /** The key of both the label and the taint. */
    public static final String COMPUTE = "karve.io/compute";

    /** Under a prefix that a kubelet may not set, since a login node vouches for any user. */
    public static final String LOGIN = "karve.node-restriction.kubernetes.io/login";

    public static final String TAINTED_BY_KARVE = "karve.io/tainted";

    private static final String OUT_OF_SERVICE = "node.kubernetes.io/out-of-service";

    /** Autoscalers taint a node that they are about to drain, and do not cordon it. */
    private static final Set<String> LEAVING = Set.of("ToBeDeletedByClusterAutoscaler", "karpenter.sh/disrupted");

    static Host of(Node node) {
        NodeSpec spec = Objects.requireNonNullElseGet(node.getSpec(), NodeSpec::new);
        NodeStatus status = Objects.requireNonNullElseGet(node.getStatus(), NodeStatus::new);
        List<String> taints = spec.getTaints().stream().map(Taint::getKey).toList();
        return new Host(
                node.getMetadata().getLabels(),
                taints.contains(OUT_OF_SERVICE),
                Boolean.TRUE.equals(spec.getUnschedulable()) || taints.stream().anyMatch(LEAVING::contains),
                taints.contains(COMPUTE),
                node.getMetadata().getAnnotations().containsKey(TAINTED_BY_KARVE),
                Load.of(status.getCapacity()).minus(Load.of(status.getAllocatable())),
                status.getAllocatable().entrySet().stream()
                        .anyMatch(offer -> isGpu(offer.getKey())
                                && offer.getValue().getNumericalAmount().signum() > 0));
    }

    private static boolean isGpu(String resource) {
        return resource.matches("(nvidia|amd)\\.com/(gpu|mig-).*|gpu\\.intel\\.com/.*");
    }

    boolean isControlPlane() {
        return labels.containsKey("node-role.kubernetes.io/control-plane")
                || labels.containsKey("node-role.kubernetes.io/master");
    }

    public boolean isLabelled(String role) {
        return "true".equals(labels.get(role));
    }
}
