package io.karve.operator.reconcilers;

import io.fabric8.kubernetes.api.model.Node;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Ignore;
import io.javaoperatorsdk.operator.api.reconciler.MaxReconciliationInterval;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.karve.operator.loop.Feed;

/** Kubernetes' Nodes, for their labels, taints, cordon, reserve and deletion. */
@Ignore
@ControllerConfiguration(
        triggerReconcilerOnAllEvents = true,
        generationAwareEventProcessing = false,
        maxReconciliationInterval = @MaxReconciliationInterval(interval = 0))
public record HostReconciler(Feed<Node> feed) implements Reconciler<Node> {
    @Override
    public UpdateControl<Node> reconcile(Node resource, Context<Node> context) {
        return Feeding.handOver(resource, context, feed);
    }
}
