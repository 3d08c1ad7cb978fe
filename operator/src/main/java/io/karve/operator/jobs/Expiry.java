package io.karve.operator.jobs;

import io.fabric8.kubernetes.client.KubernetesClientException;
import io.karve.operator.loop.Loop;
import io.karve.operator.site.Site;
import io.karve.operator.store.ResourceApi;
import io.karve.protocol.link.CallException;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;

/** Deletes Jobs once they have been over for long enough, one at a time so that starts and ends come first. */
public final class Expiry implements AutoCloseable {
    private static final Duration RETRY = Duration.ofSeconds(30);

    private final Loop loop;
    private final Site site;
    private final ResourceApi api;
    private final Ledger ledger;
    private final ExecutorService deletions =
            Executors.newSingleThreadExecutor(Thread.ofVirtual().name("expiry").factory());

    private Consumer<JobEntry> listener = _ -> {};

    public Expiry(Loop loop, Site site, ResourceApi api, Ledger ledger) {
        this.ledger = ledger;
        this.loop = loop;
        this.site = site;
        this.api = api;
    }

    /** The listener hears of each job that ends, is requeued or goes. */
    void onReview(Consumer<JobEntry> next) {
        listener = next;
    }

    /** On the loop, after any change to the job's end or its time to live. */
    void review(JobEntry entry) {
        listener.accept(entry);
        if (entry.expiry != null) {
            entry.expiry.cancel(false);
            entry.expiry = null;
        }
        boolean fromCommand =
                entry.definition != null && !entry.definition.job().applied();
        Integer asked =
                fromCommand ? site.spec().timeouts().finishedJobSeconds() : entry.spec.ttlSecondsAfterFinished();
        Integer seconds = entry.surplus ? Integer.valueOf(0) : asked;
        if (entry.settled == null || seconds == null || entry.deleted) {
            return;
        }
        Duration left = Duration.between(Loop.now(), entry.settled.plusSeconds(seconds));
        if (left.isPositive()) {
            entry.expiry = loop.after(left, () -> review(entry));
        } else {
            deletions.execute(() -> delete(entry));
        }
    }

    private void delete(JobEntry entry) {
        if (ledger.isBehind()) {
            // The commands would find the job neither here nor in accounting.
            var _ = loop.after(RETRY, () -> review(entry));
            return;
        }
        try {
            // It may have been requeued while it stood in line here.
            if (loop.ask(() -> entry.settled != null && !entry.deleted)) {
                api.delete(entry.slot.ref());
            }
        } catch (KubernetesClientException | CallException e) {
            var _ = loop.after(RETRY, () -> review(entry));
        }
    }

    @Override
    public void close() {
        deletions.shutdownNow();
    }
}
