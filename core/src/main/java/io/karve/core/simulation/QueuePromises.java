package io.karve.core.simulation;

import static io.karve.core.simulation.BrokenPromise.require;

import io.karve.core.backfill.Estimate;
import io.karve.core.backfill.Outlook;
import io.karve.core.cluster.ClusterMachine;
import io.karve.core.job.JobReport;
import io.karve.core.job.JobStatus;
import io.karve.core.job.Phase;
import io.karve.jobspec.value.JobId;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What one operator shows of its queue: it has every job, explains every wait, and keeps the first reserved start. */
final class QueuePromises {
    /** For the writes and messages between a job's planned end and the next one's start. */
    private static final Duration SLACK = Duration.ofSeconds(60);

    private static final int LOOKS_PER_TURN = 16;

    private static final Comparator<Store.Row> OLDEST_FIRST =
            Comparator.comparing(Store.Row::agesFrom).thenComparing(row -> row.job.id());

    /** It holds while nothing disturbs the cluster, and no older job comes to wait. */
    private record Word(Store.Row row, Instant start, int disturbances) {}

    private final World world;
    private final ClusterMachine machine;
    private final Deque<Store.Row> known = new ArrayDeque<>();
    private @Nullable Word word;

    QueuePromises(World world, ClusterMachine machine) {
        this.world = world;
        this.machine = machine;
    }

    void told(Store.Row row) {
        known.add(row);
        waits(row);
    }

    void waits(Store.Row row) {
        if (word != null && OLDEST_FIRST.compare(row, word.row) < 0) {
            word = null;
        }
    }

    void placed(Store.Row row) {
        if (word != null && word.disturbances == world.weather.disturbances()) {
            world.coverage.count(row.equals(word.row) ? Feature.RESERVED_START_KEPT : Feature.BACKFILL);
        }
        if (word != null && row.equals(word.row)) {
            word = null;
        }
    }

    /** After a turn that leaves no write under way. */
    void settled(Instant now) {
        for (int looks = Math.min(LOOKS_PER_TURN, known.size()); looks > 0; looks--) {
            Store.Row row = known.remove();
            known.add(row);
            if (!row.deleted && !row.hasEnded()) {
                requireExplained(row, now);
            }
        }
        if (world.store.firstComeOnly && !world.truth.clocksHaveStepped) {
            requireWordKept(now);
        }
    }

    private void requireExplained(Store.Row row, Instant now) {
        JobReport report = machine.job(row.job.id(), now).orElse(null);
        require(report != null, "nothing accepted is lost", row.job.id());
        JobStatus status = Objects.requireNonNull(report).status();
        require(
                status.phase() != Phase.PENDING || !status.why().message().isBlank(),
                "every wait is explained",
                row.job.id());
    }

    void askAbout(JobId job, Instant now) {
        Map<JobId, Estimate> estimates =
                machine.outlookOf(job, now).map(Outlook::estimates).orElse(Map.of());
        machine.explain(job, estimates, now)
                .ifPresent(lines -> require(
                        !lines.isEmpty() && lines.stream().noneMatch(String::isBlank), "every job is explained", job));
    }

    private void requireWordKept(Instant now) {
        if (word != null && word.disturbances == world.weather.disturbances() && !word.row.hasEnded()) {
            require(now.isBefore(word.start.plus(SLACK)), "backfill delays no reserved start", word.row.job.id());
            return;
        }
        word = null;
        // Only the oldest job has nobody ahead of it, and only with every node at work is its plan free of hopes.
        world.store.rows.stream()
                .filter(row -> !row.deleted && row.waits())
                .min(OLDEST_FIRST)
                .filter(row -> row.tasks.isEmpty() && row.array == null && isSteady())
                .ifPresent(row -> machine.outlookOf(row.job.id(), now)
                        .map(outlook -> outlook.estimates().get(row.job.id()))
                        .filter(Estimate::reserved)
                        .map(Estimate::start)
                        .ifPresent(start -> word = new Word(row, start, world.weather.disturbances())));
    }

    private boolean isSteady() {
        return world.truth.live.stream().noneMatch(trail -> trail.offPlan)
                && machine.nodes().stream()
                        .allMatch(node -> node.responding() && node.outage() == null && node.reboot() == null);
    }
}
