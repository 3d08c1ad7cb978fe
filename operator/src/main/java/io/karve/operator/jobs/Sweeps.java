package io.karve.operator.jobs;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.karve.core.job.JobStatus;
import io.karve.core.job.Phase;
import io.karve.jobspec.value.JobId;
import io.karve.operator.election.Tenure;
import io.karve.operator.loop.Loop;
import io.karve.operator.store.Drawer;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Stores what one command does to many waiting jobs with one write: a ConfigMap of their new statuses, which stays until
 * each Job has its own. A status names the last sweep that it includes, so the next operator knows which are behind.
 * Only the loop calls this.
 */
public final class Sweeps {
    private static final System.Logger LOG = System.getLogger(Sweeps.class.getName());

    /** Fewer are written as soon by themselves. */
    private static final int FEWEST_JOBS = 20;

    private static final int MOST_JOBS = 50_000;

    private record Change(JobEntry entry, JobStatus status, String partition, Runnable stored) {}

    private record Alike(JobStatus status, List<JobId> jobs) {}

    private record Content(long number, List<Alike> changes) {}

    /** A status that an earlier operator has stored in a sweep only. */
    record Owed(Sweep sweep, JobStatus status) {}

    /** One ConfigMap. It is needed for as long as any of its holders has not let go. */
    final class Sweep {
        final long number;
        private final AtomicInteger holders = new AtomicInteger(1);

        private Sweep(long number) {
            this.number = number;
        }

        private String name() {
            return "karve-sweep-" + number;
        }

        void catchUp(JobEntry entry, JobStatus status, String partition) {
            holders.incrementAndGet();
            entry.sweep = number;
            entry.writeLater(status, partition, this::letGo);
        }

        private void letGo() {
            if (holders.decrementAndGet() == 0) {
                Thread.ofVirtual().name("sweep").start(() -> {
                    try {
                        drawer.discard(name());
                    } catch (RuntimeException e) {
                        LOG.log(Level.DEBUG, "the next operator will delete " + name(), e);
                    }
                });
            }
        }
    }

    private final Loop loop;
    private final Tenure tenure;
    private final Drawer drawer;
    private final List<Change> gathered = new ArrayList<>();
    private final List<Sweep> earlier = new ArrayList<>();
    private Map<JobId, Owed> owed = new HashMap<>();
    private long lastNumber;

    public Sweeps(Loop loop, KubernetesClient client, String namespace, Tenure tenure) {
        this.loop = loop;
        this.tenure = tenure;
        drawer = new Drawer(client, namespace, tenure, "karve.io/sweep");
        lastNumber = tenure.term() << Integer.SIZE;
    }

    /** Before any Job is restored. */
    public void load() {
        drawer.readAll((name, text) -> {
            Content content = Packed.decode("the ConfigMap " + name, text, Content.class);
            var sweep = new Sweep(content.number());
            earlier.add(sweep);
            content.changes()
                    .forEach(alike -> alike.jobs()
                            .forEach(id -> owed.merge(
                                    id,
                                    new Owed(sweep, alike.status()),
                                    (a, b) -> a.sweep().number > b.sweep().number ? a : b)));
        });
    }

    /** A job that has started is past every sweep, even one that a deposed operator stored too late to confirm. */
    Optional<Owed> owedTo(JobEntry entry, JobStatus stored) {
        return Optional.ofNullable(owed.get(entry.admitted().job().id()))
                .filter(change -> change.sweep().number > entry.sweep && stored.phase() == Phase.PENDING)
                .filter(change -> change.status().attempt() == stored.attempt());
    }

    /** After every Job is restored. */
    void restored() {
        owed = Map.of();
        loop.afterDeciding(() -> earlier.forEach(Sweep::letGo));
    }

    /** Stores a change that leaves a waiting job without nodes, together with all others of this pass. */
    void add(JobEntry entry, JobStatus status, String partition, Runnable stored) {
        if (gathered.isEmpty()) {
            loop.afterDeciding(this::flush);
        }
        gathered.add(new Change(entry, status, partition, stored));
    }

    private void flush() {
        List<Change> changes = List.copyOf(gathered);
        gathered.clear();
        if (changes.size() < FEWEST_JOBS) {
            changes.forEach(change -> change.entry().write(change.status(), change.partition(), change.stored()));
            return;
        }
        for (int from = 0; from < changes.size(); from += MOST_JOBS) {
            store(changes.subList(from, Math.min(changes.size(), from + MOST_JOBS)));
        }
    }

    private void store(List<Change> changes) {
        var sweep = new Sweep(++lastNumber);
        var byStatus = new HashMap<JobStatus, Alike>();
        changes.forEach(
                change -> byStatus.computeIfAbsent(change.status(), status -> new Alike(status, new ArrayList<>()))
                        .jobs()
                        .add(change.entry().admitted().job().id()));
        Thread.ofVirtual().name("sweep").start(() -> {
            boolean stored = tryToStore(sweep, List.copyOf(byStatus.values()));
            loop.execute(() -> {
                changes.forEach(
                        stored
                                ? change -> change.stored().run()
                                : change -> change.entry().slot.whenStored(change.stored()));
                sweep.letGo();
            });
        });
        changes.forEach(change -> sweep.catchUp(change.entry(), change.status(), change.partition()));
    }

    private boolean tryToStore(Sweep sweep, List<Alike> changes) {
        try {
            drawer.put(sweep.name(), Packed.encode(new Content(sweep.number, changes)));
            // No resource version guards this write. If the Lease is still ours, every later operator will find it.
            tenure.verify();
            return true;
        } catch (RuntimeException e) {
            LOG.log(Level.WARNING, "a change to many jobs waits for each of their statuses: " + e);
            return false;
        }
    }
}
