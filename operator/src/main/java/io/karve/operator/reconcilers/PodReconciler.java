package io.karve.operator.reconcilers;

import io.fabric8.kubernetes.api.model.Pod;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Ignore;
import io.javaoperatorsdk.operator.api.reconciler.MaxReconciliationInterval;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.karve.operator.loop.Feed;

/** Pods of every namespace, for what they hold of their nodes, and the guards among them. */
@Ignore
@ControllerConfiguration(
        triggerReconcilerOnAllEvents = true,
        generationAwareEventProcessing = false,
        maxReconciliationInterval = @MaxReconciliationInterval(interval = 0))
public record PodReconciler(Feed<Pod> feed) implements Reconciler<Pod> {
    @Override
    public UpdateControl<Pod> reconcile(Pod resource, Context<Pod> context) {
        return Feeding.handOver(resource, context, feed);
    }
}
