package io.karve.operator.reconcilers;

import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Ignore;
import io.javaoperatorsdk.operator.api.reconciler.MaxReconciliationInterval;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.karve.crds.job.KarveJob;
import io.karve.operator.loop.Feed;

/** Jobs of every namespace. The operator's own status writes are kept from coming back here by {@link Feed#isNews}. */
@Ignore
@ControllerConfiguration(
        triggerReconcilerOnAllEvents = true,
        maxReconciliationInterval = @MaxReconciliationInterval(interval = 0))
public record JobReconciler(Feed<KarveJob> feed) implements Reconciler<KarveJob> {
    @Override
    public UpdateControl<KarveJob> reconcile(KarveJob resource, Context<KarveJob> context) {
        return Feeding.handOver(resource, context, feed);
    }
}
