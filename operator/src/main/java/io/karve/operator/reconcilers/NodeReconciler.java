package io.karve.operator.reconcilers;

import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Ignore;
import io.javaoperatorsdk.operator.api.reconciler.MaxReconciliationInterval;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.karve.crds.node.KarveNode;
import io.karve.operator.loop.Feed;

/** Karve's Nodes. Partitions select by their labels, which change no generation. */
@Ignore
@ControllerConfiguration(
        triggerReconcilerOnAllEvents = true,
        generationAwareEventProcessing = false,
        maxReconciliationInterval = @MaxReconciliationInterval(interval = 0))
public record NodeReconciler(Feed<KarveNode> feed) implements Reconciler<KarveNode> {
    @Override
    public UpdateControl<KarveNode> reconcile(KarveNode resource, Context<KarveNode> context) {
        return Feeding.handOver(resource, context, feed);
    }
}
