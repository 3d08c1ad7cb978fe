package io.karve.operator.hook;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.karve.core.job.Phase;
import io.karve.crds.cluster.ClusterSpec;
import io.karve.operator.accounting.Posts;
import io.karve.operator.outbox.Outbox;
import io.karve.operator.secrets.SiteSecret;
import io.karve.protocol.gateway.JobRecord;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Queues each end for the completion hook. */
public final class Poster implements AutoCloseable {
    private final Supplier<ClusterSpec> spec;
    private final Receiver receiver;
    private final Outbox outbox;

    public Poster(KubernetesClient client, String namespace, Supplier<ClusterSpec> spec, Supplier<Posts> posts) {
        this.spec = spec;
        receiver = new Receiver(
                new SiteSecret(client, namespace, "karve-hook"),
                () -> Optional.ofNullable(spec.get().completionHook()));
        outbox = new Outbox("the completion hook", posts, receiver);
    }

    public Outbox outbox() {
        return outbox;
    }

    /** Blocks, and throws while the database is down. The ends are confirmed only after this, so none can be missed. */
    public void queue(List<JobRecord> records) {
        if (receiver.hasServer()) {
            outbox.add(records.stream()
                    .map(JobRecord::job)
                    .filter(job -> !Phase.LIVE.contains(job.phase()))
                    .map(job -> Completion.of(job, spec.get().name(), Instant.now()))
                    .toList());
        }
    }

    @Override
    public void close() {
        outbox.close();
        receiver.close();
    }
}
