package io.karve.operator.site;

import io.fabric8.kubernetes.api.model.Node;
import java.util.Map;

/** What matters of a Kubernetes Node, which changes far less often than the resource. */
record Host(Map<String, String> labels, boolean outOfService) {
    private static final String OUT_OF_SERVICE = "node.kubernetes.io/out-of-service";

    static Host of(Node node) {
        return new Host(
                node.getMetadata().getLabels(),
                node.getSpec() != null
                        && node.getSpec().getTaints().stream()
                                .anyMatch(taint -> taint.getKey().equals(OUT_OF_SERVICE)));
    }
}
