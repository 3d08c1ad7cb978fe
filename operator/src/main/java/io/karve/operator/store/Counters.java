package io.karve.operator.store;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.ArraySpec;
import io.karve.jobspec.value.JobId;
import java.net.HttpURLConnection;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** The operator's term and the job ids, taken from one ConfigMap by compare-and-swap. */
public final class Counters {
    private static final String NAME = "karve-counters";
    private static final String TERM = "term";
    private static final String LAST_JOB_ID = "lastJobId";
    private static final String IDENTITY = "identity";
    /** A term must fit in 31 bits. */
    private static final Instant FIRST_TERM = Instant.parse("2026-01-01T00:00:00Z");

    /** A restart skips what is left of a block. */
    public static final int BLOCK = 20;

    private final KubernetesClient client;
    private final String namespace;

    private long lastGiven;
    private long lastReserved;
    private volatile long lastStored;
    /** As last written here, which spares a read for each array. A stale one ends in a conflict. */
    private @Nullable ConfigMap known;

    public Counters(KubernetesClient client, String namespace) {
        this.client = client;
        this.namespace = namespace;
    }

    /** Higher than every one before it. It keeps up with the clock, so that this holds after a restore of etcd too. */
    public long nextTerm() {
        long seconds = Duration.between(FIRST_TERM, Instant.now()).toSeconds();
        return advance(TERM, last -> Math.max(last + 1, seconds));
    }

    /** A random number that tells this cluster's job ids from another's, for as long as their counter lasts. */
    public long identity() {
        return advance(IDENTITY, known -> known != 0 ? known : new SecureRandom().nextLong(1, Long.MAX_VALUE));
    }

    /** Keeps ids unique where Jobs were restored from a backup that is newer than the counter. */
    public synchronized void skipPast(JobId used, JobRequest request) {
        skipPast(used.value() + idsNeeded(request) - 1);
    }

    public synchronized void skipPast(long used) {
        lastGiven = Math.max(lastGiven, used);
    }

    /** Stores what was skipped, if anything. */
    public synchronized void flush() {
        if (lastStored == 0) {
            lastStored = read(resource().get(), LAST_JOB_ID);
        }
        if (lastGiven > lastStored) {
            lastStored = advance(LAST_JOB_ID, last -> Math.max(last, lastGiven));
        }
    }

    /** No id above this has been given, as far as etcd knows. Right from the first {@link #flush} on. */
    public long lastJobId() {
        return lastStored;
    }

    /** The first of as many ids in a row as the job needs. */
    public synchronized JobId nextJobId(JobRequest request) {
        int count = idsNeeded(request);
        if (lastGiven + count > lastReserved) {
            long floor = lastGiven;
            long before = lastReserved;
            int block = count - 1 + BLOCK;
            lastReserved = advance(LAST_JOB_ID, last -> Math.max(last, floor) + block);
            lastStored = lastReserved;
            // What is left of the last block is used if the new one adjoins it.
            lastGiven = lastReserved - block == before ? lastGiven : lastReserved - block;
        }
        if (lastGiven + count >= JobId.FIRST_IMPORTED) {
            throw new IllegalStateException("all job ids below " + JobId.FIRST_IMPORTED + " have been used");
        }
        lastGiven += count;
        return new JobId(lastGiven - count + 1);
    }

    private static int idsNeeded(JobRequest request) {
        return request.array().map(ArraySpec::idsNeeded).orElse(1);
    }

    private synchronized long advance(String key, LongUnaryOperator step) {
        while (true) {
            ConfigMap stored = known != null ? known : resource().get();
            known = null;
            long value = step.applyAsLong(read(stored, key));
            var changed = client.resource((stored == null ? empty() : stored.edit())
                    .addToData(key, Long.toString(value))
                    .build());
            try {
                known = stored == null ? changed.create() : changed.update();
                return value;
            } catch (KubernetesClientException e) {
                if (e.getCode() != HttpURLConnection.HTTP_CONFLICT
                        && (stored == null || e.getCode() != HttpURLConnection.HTTP_NOT_FOUND)) {
                    throw e;
                }
            }
        }
    }

    private ConfigMapBuilder empty() {
        return new ConfigMapBuilder()
                .withNewMetadata()
                .withNamespace(namespace)
                .withName(NAME)
                .endMetadata();
    }

    private Resource<ConfigMap> resource() {
        return client.configMaps().inNamespace(namespace).withName(NAME);
    }

    private static long read(@Nullable ConfigMap counters, String key) {
        return counters == null ? 0 : Long.parseLong(counters.getData().getOrDefault(key, "0"));
    }
}
