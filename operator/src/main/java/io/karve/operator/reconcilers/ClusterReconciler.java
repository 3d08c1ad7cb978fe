package io.karve.operator.reconcilers;

import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Ignore;
import io.javaoperatorsdk.operator.api.reconciler.MaxReconciliationInterval;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.karve.crds.cluster.KarveCluster;
import io.karve.operator.loop.Feed;

/** The Cluster. */
@Ignore
@ControllerConfiguration(
        triggerReconcilerOnAllEvents = true,
        maxReconciliationInterval = @MaxReconciliationInterval(interval = 0))
public record ClusterReconciler(Feed<KarveCluster> feed) implements Reconciler<KarveCluster> {
    @Override
    public UpdateControl<KarveCluster> reconcile(KarveCluster resource, Context<KarveCluster> context) {
        return Feeding.handOver(resource, context, feed);
    }
}
