package io.karve.operator.samples;

import io.karve.jobspec.value.JobId;
import io.karve.operator.jobs.JobTable;
import io.karve.operator.jobs.Ledger;
import io.karve.operator.loop.Loop;
import io.karve.operator.site.Nodes;
import io.karve.protocol.gateway.NodeLoad;
import io.karve.protocol.samples.FileSystem;
import io.karve.protocol.samples.Metric;
import io.karve.protocol.samples.NodeSample;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Takes in the nodes' samples, off the loop, and keeps the series of nodes, jobs and the cluster up to date and saved. */
public final class Samples implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(Samples.class.getName());
    private static final Duration BETWEEN_TOTALS = Duration.ofSeconds(15);
    private static final Duration FIRST_TOTAL = Duration.ofSeconds(3);
    private static final Duration BETWEEN_SAVES = Duration.ofSeconds(10);
    /** The next leader waits meanwhile. */
    private static final Duration LAST_SAVE = Duration.ofSeconds(1);

    final NodeSamples nodes = new NodeSamples();
    final SharedStorage storage = new SharedStorage();
    final Tiers cluster = Tiers.ofCluster(Loop.now());
    final JobCurves jobs;
    final Archivist archivist;

    private final Supplier<Occupancy> occupancy;
    private final ScheduledExecutorService adder = thread("karve-totals");
    private final ScheduledExecutorService saver = thread("karve-series");
    private Instant addedUntil = Loop.now();

    public Samples(Loop loop, Nodes known, JobTable table, Ledger ledger) {
        jobs = new JobCurves(loop);
        archivist = new Archivist(ledger);
        occupancy = () -> loop.ask(() -> Occupancy.of(loop, known, table));
        repeat(adder, FIRST_TOTAL, BETWEEN_TOTALS, this::addUp);
        repeat(saver, BETWEEN_SAVES, BETWEEN_SAVES, this::saveWhatIsDue);
    }

    private static ScheduledExecutorService thread(String name) {
        return Executors.newSingleThreadScheduledExecutor(
                Thread.ofPlatform().name(name).daemon().factory());
    }

    private static void repeat(ScheduledExecutorService thread, Duration first, Duration period, Runnable task) {
        Runnable guarded = () -> {
            try {
                task.run();
            } catch (RuntimeException e) {
                // The ledger itself reports a database that is down.
                LOG.log(Level.DEBUG, "the series will be seen to at the next try", e);
            }
        };
        var _ = thread.scheduleWithFixedDelay(guarded, first.toMillis(), period.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** The listener gets each sample of each running job, in that job's order but on any thread, and must not block. */
    public void onJobSample(Consumer<JobSample> listener) {
        jobs.onSample(listener);
    }

    /** Empty unless the job runs, and all of its nodes have lately been heard. */
    public Optional<JobSample> latest(JobId job) {
        return jobs.latest(job, Loop.now());
    }

    public List<JobId> sampledJobs() {
        return jobs.sampled();
    }

    /** From the node's stream. Never waits. */
    public void hear(String node, NodeSample sample) {
        Instant now = Loop.now();
        nodes.hear(node, sample, now);
        storage.hear(sample.shared(), now);
        jobs.hear(node, sample, now);
    }

    /** From the node's last sample, however old. */
    public Optional<NodeLoad> load(String node) {
        return nodes.load(node);
    }

    /** On the loop, when the job's attempt is over. */
    public void ended(JobId job) {
        jobs.end(job);
    }

    private void addUp() {
        Occupancy held = occupancy.get();
        Instant now = Loop.now();
        var figures = new EnumMap<>(held.figures());
        Map<String, Map<Metric, Double>> latest = nodes.latest(now);
        for (String node : held.computeNodes()) {
            latest.getOrDefault(node, Map.of()).forEach((metric, value) -> figures.merge(metric, value, Double::sum));
        }
        figures.keySet().removeAll(Set.of(Metric.LOAD_5_MINUTES, Metric.LOAD_15_MINUTES));
        for (FileSystem system : storage.all(now)) {
            figures.merge(Metric.SHARED_SIZE, (double) system.size(), Double::sum);
            figures.merge(Metric.SHARED_USED, (double) system.used(), Double::sum);
        }
        cluster.add(addedUntil, now, figures);
        addedUntil = now;
    }

    /** The most precious first. */
    private Stream<Past> growing() {
        return Stream.of(Stream.of(cluster), jobs.running(), nodes.pasts())
                .flatMap(pasts -> pasts.map(Past.class::cast));
    }

    private void saveWhatIsDue() {
        Instant now = Loop.now();
        archivist.save(jobs.ended());
        archivist.save(growing()
                .filter(past -> !past.saved.plus(past.betweenSaves(now)).isAfter(now)));
        jobs.tidy(now);
        nodes.tidy(now);
    }

    /** Saves what it can in a second. */
    @Override
    public void close() {
        adder.shutdownNow();
        if (saver.isShutdown()) {
            return;
        }
        try {
            saver.submit(() -> archivist.save(Stream.concat(jobs.ended(), growing())))
                    .get(LAST_SAVE.toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException | TimeoutException | InterruptedException e) {
            LOG.log(Level.DEBUG, "the latest samples are lost", e);
        }
        saver.shutdownNow();
    }
}
