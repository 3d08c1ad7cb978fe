package io.karve.operator.reconcilers;

import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Ignore;
import io.javaoperatorsdk.operator.api.reconciler.MaxReconciliationInterval;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.karve.crds.cron.KarveCronJob;
import io.karve.operator.loop.Feed;

/** CronJobs. */
@Ignore
@ControllerConfiguration(
        triggerReconcilerOnAllEvents = true,
        maxReconciliationInterval = @MaxReconciliationInterval(interval = 0))
public record CronJobReconciler(Feed<KarveCronJob> feed) implements Reconciler<KarveCronJob> {
    @Override
    public UpdateControl<KarveCronJob> reconcile(KarveCronJob resource, Context<KarveCronJob> context) {
        return Feeding.handOver(resource, context, feed);
    }
}
