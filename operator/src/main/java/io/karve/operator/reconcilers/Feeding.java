package io.karve.operator.reconcilers;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.karve.operator.loop.Feed;

/** What every reconciler does. Statuses are written from the loop, and no finalizer holds a deletion up. */
final class Feeding {
    private Feeding() {}

    static <R extends HasMetadata> UpdateControl<R> handOver(R resource, Context<R> context, Feed<R> feed) {
        if (context.isPrimaryResourceDeleted()) {
            feed.deleted(resource);
        } else {
            feed.changed(resource);
        }
        return UpdateControl.noUpdate();
    }
}
