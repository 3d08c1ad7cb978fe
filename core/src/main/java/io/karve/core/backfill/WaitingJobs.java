package io.karve.core.backfill;

import io.karve.core.allocation.Demand;
import io.karve.jobspec.value.JobId;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.DoubleSupplier;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;

/** The queue, kept in lines, so that a {@link Walk} passes over a whole line at the cost of its first job. */
final class WaitingJobs {
    /** A user with more is reranked only every so many times, or each end of a job would cost as much as all that wait. */
    private static final int LINES_RERANKED_EACH_TIME = 500;

    private final Map<String, Integer> putOff = new HashMap<>();
    private final Map<JobId, List<Waiting>> byId = new HashMap<>();
    private final Map<Line.Key, Line> lines = new HashMap<>();
    private final Map<String, Set<Line>> byUser = new HashMap<>();
    private final Map<Waiting.Lane, Lines> lanes = new LinkedHashMap<>();

    /** One for each of the job's partitions; none if it is not in the queue. */
    List<Waiting> entriesOf(JobId id) {
        return byId.getOrDefault(id, List.of());
    }

    /** Every entry, in no order. */
    List<Ranked> ranked(Ranking order) {
        var all = new ArrayList<Ranked>(byId.size());
        for (Lines lane : lanes.values()) {
            lane.rankBy(order);
            for (int row = 0; row < lane.size(); row++) {
                Ranked first = lane.ranked(row);
                all.add(first);
                for (Waiting job : lane.line(row).others()) {
                    all.add(new Ranked(job, first.boost()));
                }
            }
        }
        return all;
    }

    /** The entries of each job that was submitted before then, and is not yet in a line of overdue ones. */
    List<List<Waiting>> newlyOverdue(Instant before) {
        return byId.values().stream()
                .filter(entries -> !entries.getFirst().line().key.overdue()
                        && entries.getFirst().job().agesFrom().isBefore(before))
                .toList();
    }

    Map<Waiting.Lane, Lines> lanes() {
        return lanes;
    }

    List<String> partitions() {
        return lanes.keySet().stream()
                .map(Waiting.Lane::partition)
                .distinct()
                .sorted()
                .toList();
    }

    boolean hasSeveralMembers() {
        return lanes.values().stream()
                        .flatMap(lane -> lane.members().stream().limit(2))
                        .distinct()
                        .count()
                > 1;
    }

    /** The partition's first job that passes a test, which must give one answer for a whole line. */
    Optional<Waiting> firstIn(String partition, Ranking order, Predicate<Waiting> test) {
        var walk = new Walk(this, order, lane -> lane.partition().equals(partition));
        Waiting job = walk.next();
        while (job != null && !test.test(job)) {
            job = walk.next();
        }
        return Optional.ofNullable(job);
    }

    /** For an entry that is about to be added. */
    Line lineFor(Line.Key key, Demand demand, DoubleSupplier bonus) {
        return lines.computeIfAbsent(key, _ -> {
            var line = new Line(key, demand);
            line.bonus = bonus.getAsDouble();
            byUser.computeIfAbsent(key.member().user(), _ -> new LinkedHashSet<>())
                    .add(line);
            return line;
        });
    }

    /** Gives each of the user's lines the bonus of its first job, and says whether any has changed. */
    boolean rerank(String user, ToDoubleFunction<Waiting> bonuses) {
        Set<Line> own = byUser.getOrDefault(user, Set.of());
        if (putOff.merge(user, 1, Integer::sum) * LINES_RERANKED_EACH_TIME < own.size()) {
            return false;
        }
        putOff.remove(user);
        boolean changed = false;
        for (Line line : own) {
            double bonus = bonuses.applyAsDouble(line.first());
            if (bonus != line.bonus) {
                change(line, () -> line.bonus = bonus);
                changed = true;
            }
        }
        return changed;
    }

    /** The entries of one job. */
    void add(List<Waiting> entries) {
        byId.put(entries.getFirst().id(), entries);
        entries.forEach(job -> change(job.line(), () -> job.line().add(job)));
    }

    void remove(JobId id) {
        entriesOf(id).forEach(job -> change(job.line(), () -> job.line().remove(job)));
        byId.remove(id);
    }

    private void change(Line line, Runnable change) {
        Lines lane = lanes.computeIfAbsent(line.lane, _ -> new Lines());
        change.run();
        lane.update(line);
        if (line.isEmpty()) {
            lines.remove(line.key);
            byUser.computeIfPresent(
                    line.key.member().user(), (_, own) -> own.remove(line) && own.isEmpty() ? null : own);
        }
        if (lane.size() == 0) {
            lanes.remove(line.lane);
        }
    }
}
