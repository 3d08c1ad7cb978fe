package io.karve.core.backfill;

import io.karve.core.allocation.Demand;
import io.karve.core.allocation.Horizon;
import io.karve.core.allocation.Host;
import io.karve.core.allocation.Profile;
import io.karve.core.allocation.Site;
import io.karve.core.plan.Gap;
import io.karve.core.plan.Lane;
import io.karve.core.site.PartitionConfig;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.TimeLimit;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The room that a job at the very back of a partition's queue could start in now, in words that a user can ask for. */
final class FreeRoom {
    private static final int MOST_GAPS = 6;
    private static final int MOST_TASKS = 1_000_000;
    private static final long MINUTE = 60_000;

    /** Offered where a reserved start hangs on a job with no limit, so that only another such job would be in its way. */
    private static final TimeLimit VERY_LONG =
            new TimeLimit(Duration.ofDays(365).toSeconds());

    private record Free(int cpus, int gpus, long until) {}

    private final Site site;
    private final Plan plan;
    private final String partition;
    private final long now;
    private final Demand anySize;

    /** For each node, the largest and shortest first. */
    private final Map<Host, List<Free>> free = new HashMap<>();

    FreeRoom(Site site, Plan plan, String partition, Set<Host> pledged, long now) {
        this.site = site;
        this.plan = plan;
        this.partition = partition;
        this.now = now;
        anySize = demand(MOST_TASKS, site.partition(partition).maxTime());
        if (anySize.partition().state() == PartitionConfig.State.UP) {
            hosts().stream()
                    .filter(host -> host.takesJobsNow() && !pledged.contains(host))
                    .forEach(this::lookAt);
        }
    }

    private Demand demand(int tasks, TimeLimit limit) {
        return site.demand(JobRequest.fromMap(Map.of(
                Field.PARTITION.name(),
                partition,
                Field.TASKS.name(),
                Integer.toString(tasks),
                Field.TIME_LIMIT.name(),
                limit.toString())));
    }

    List<Host> hosts() {
        return anySize.pool().hosts();
    }

    private void lookAt(Host host) {
        long closes = host.reservedFrom(now);
        var found = new ArrayList<Free>();
        plan.profile(host).forEachGap((room, needed) -> {
            long until = Math.min(closes, needed);
            int cpus = anySize.capacity(host, room);
            if (cpus > 0
                    && longest(until).isPresent()
                    && (found.isEmpty() || found.getLast().until() < until)) {
                found.add(new Free(cpus, Long.bitCount(room.gpus()), until));
            }
        });
        free.put(host, found);
    }

    /** In whole minutes, less the kill grace and a minute in which to submit the job. */
    private Optional<TimeLimit> longest(long until) {
        TimeLimit most = anySize.partition().maxTime();
        if (until == Profile.NEVER) {
            return Optional.of(most);
        }
        long minutes = (until - now - site.settings().killGrace().toMillis()) / MINUTE - 1;
        if (minutes < 1) {
            return Optional.empty();
        }
        TimeLimit limit = Horizon.isKnown(until, now) ? new TimeLimit(60 * minutes) : VERY_LONG;
        return Optional.of(limit.atMost(most));
    }

    List<Lane.Opening> openingsOn(Host host) {
        return free.getOrDefault(host, List.of()).stream()
                .map(room -> new Lane.Opening(
                        Math.ceilDiv(room.cpus(), anySize.cpusPerCore(host)), Horizon.known(room.until(), now)))
                .toList();
    }

    /** The largest first, and each longer than the last. Of many, those in the middle are left out. */
    List<Gap> gaps() {
        List<Long> ends = free.values().stream()
                .flatMap(List::stream)
                .map(Free::until)
                .distinct()
                .sorted()
                .toList();
        var gaps = new ArrayList<Gap>();
        for (int at = 0; at < ends.size(); at++) {
            if (gaps.size() < MOST_GAPS - 1 || at == ends.size() - 1) {
                gapUntil(ends.get(at)).ifPresent(gap -> add(gaps, gap));
            }
        }
        return gaps;
    }

    private static void add(List<Gap> gaps, Gap gap) {
        if (gaps.isEmpty() || gap.longest().exceeds(gaps.getLast().longest())) {
            gaps.removeIf(shorter -> shorter.cpus() <= gap.cpus());
            gaps.add(gap);
        }
    }

    /** The planner has the last word, so that whatever it knows of a partition's rules counts. */
    private Optional<Gap> gapUntil(long until) {
        List<Free> rooms = free.values().stream()
                .flatMap(all ->
                        all.stream().filter(room -> room.until() >= until).limit(1))
                .sorted(Comparator.comparingInt(Free::cpus).reversed())
                .limit(anySize.maxNodes())
                .toList();
        var gap = new Gap(
                Math.min(MOST_TASKS, rooms.stream().mapToInt(Free::cpus).sum()),
                rooms.size(),
                rooms.getFirst().cpus(),
                rooms.stream().mapToInt(Free::gpus).sum(),
                Horizon.known(until, now),
                longest(until).orElseThrow());
        Demand demand = demand(gap.cpus(), gap.longest());
        return site.standing(demand).isPresent()
                ? Optional.empty()
                : plan.at(now, demand, demand.candidates(), null).map(_ -> gap);
    }
}
