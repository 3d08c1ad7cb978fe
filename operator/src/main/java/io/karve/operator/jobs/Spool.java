package io.karve.operator.jobs;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.karve.operator.election.Tenure;
import io.karve.operator.store.Drawer;
import io.karve.protocol.gateway.JobRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** Keeps the records of ended jobs in ConfigMaps while the database does not take them. Any thread may call. */
public final class Spool {
    /** Jobs and steps. They are all in the operator's memory too. */
    static final int MOST_ROWS = 100_000;

    private record Batch(List<JobRecord> records) {}

    private final Drawer drawer;
    private final Tenure tenure;
    private final AtomicLong made = new AtomicLong();
    private final Map<String, Integer> rowsByName = new ConcurrentSkipListMap<>();
    private final AtomicInteger rows = new AtomicInteger();

    public Spool(KubernetesClient client, String namespace, Tenure tenure) {
        drawer = new Drawer(client, namespace, tenure, "karve.io/unstored-records");
        this.tenure = tenure;
    }

    /** What earlier operators left, the oldest first, which is the order of the names. */
    List<JobRecord> load() {
        var records = new ArrayList<JobRecord>();
        drawer.readAll((name, text) -> {
            List<JobRecord> some =
                    Packed.decode("the ConfigMap " + name, text, Batch.class).records();
            records.addAll(some);
            count(name, rowsIn(some));
        });
        return records;
    }

    /** Gives those that are safe now: none while it is full, and never one that alone is too large for a ConfigMap. */
    List<JobRecord> put(List<JobRecord> records) {
        if (rows.get() >= MOST_ROWS) {
            return List.of();
        }
        String packed = Packed.encode(new Batch(records));
        if (packed.length() > Drawer.MOST_CHARS) {
            int half = records.size() / 2;
            return half == 0
                    ? List.of()
                    : Stream.concat(
                                    put(records.subList(0, half)).stream(),
                                    put(records.subList(half, records.size())).stream())
                            .toList();
        }
        String name = String.format(Locale.ROOT, "karve-records-%010d-%010d", tenure.term(), made.incrementAndGet());
        int kept = 0;
        try {
            drawer.put(name, packed);
            kept = rowsIn(records);
        } finally {
            // One that failed may have been made all the same. Its records are tried again, and count then.
            count(name, kept);
        }
        return records;
    }

    private static int rowsIn(List<JobRecord> records) {
        return records.stream().mapToInt(record -> 1 + record.steps().size()).sum();
    }

    private void count(String name, int size) {
        if (rowsByName.putIfAbsent(name, size) == null) {
            rows.addAndGet(size);
        }
    }

    /** The oldest first. */
    List<String> names() {
        return List.copyOf(rowsByName.keySet());
    }

    void discard(String name) {
        drawer.discard(name);
        rows.addAndGet(-Objects.requireNonNullElse(rowsByName.remove(name), 0));
    }
}
