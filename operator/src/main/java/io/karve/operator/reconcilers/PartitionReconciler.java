package io.karve.operator.reconcilers;

import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Ignore;
import io.javaoperatorsdk.operator.api.reconciler.MaxReconciliationInterval;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.karve.crds.partition.KarvePartition;
import io.karve.operator.loop.Feed;

/** Partitions. */
@Ignore
@ControllerConfiguration(
        triggerReconcilerOnAllEvents = true,
        maxReconciliationInterval = @MaxReconciliationInterval(interval = 0))
public record PartitionReconciler(Feed<KarvePartition> feed) implements Reconciler<KarvePartition> {
    @Override
    public UpdateControl<KarvePartition> reconcile(KarvePartition resource, Context<KarvePartition> context) {
        return Feeding.handOver(resource, context, feed);
    }
}
