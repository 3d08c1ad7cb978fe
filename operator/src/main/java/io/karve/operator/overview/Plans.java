package io.karve.operator.overview;

import io.karve.core.job.Job;
import io.karve.core.plan.Blueprint;
import io.karve.core.plan.Lane;
import io.karve.core.site.PartitionConfig;
import io.karve.jobspec.value.ArrayTask;
import io.karve.jobspec.value.JobId;
import io.karve.operator.jobs.Definition;
import io.karve.operator.jobs.JobTable;
import io.karve.operator.loop.Loop;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.link.CallException;
import io.karve.protocol.overview.PlanView;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A partition's plan, cut down to a span of time and a page of nodes. */
final class Plans {
    private static final int LEVELS = 240;
    private static final Duration SHORTEST = Duration.ofMinutes(10);
    private static final Duration USUAL = Duration.ofHours(1);
    private static final Duration LONGEST = Duration.ofDays(31);

    private final Loop loop;
    private final JobTable table;
    private final Supplier<List<PartitionConfig>> partitions;
    private final Shared<String, Blueprint> blueprints;

    Plans(Loop loop, JobTable table) {
        this.loop = loop;
        this.table = table;
        partitions = Shared.one(() -> loop.ask(() -> loop.machine().partitions()));
        blueprints = new Shared<>(partition -> loop.ask(() -> loop.machine().blueprint(partition, Loop.now())));
    }

    PlanView read(GatewayCall.ReadPlan call) {
        List<PartitionConfig> all = partitions.get();
        String partition = chosen(all, call.partition());
        Blueprint plan =
                partition.isEmpty() ? new Blueprint(Loop.now(), List.of(), List.of()) : blueprints.get(partition);
        List<PlanView.PlannedStart> starts = startsIn(plan);
        Duration span = Duration.ofMillis(Math.clamp(
                Objects.requireNonNullElseGet(call.span(), () -> fitting(plan)).toMillis(),
                SHORTEST.toMillis(),
                LONGEST.toMillis()));
        List<Lane> lanes = plan.lanes().stream()
                .sorted(Comparator.comparing(lane -> plan.lanes().size() > PlanView.MOST_LANES
                        && lane.stays().stream().noneMatch(Lane.Stay::reserved)))
                .skip(Math.max(0, call.skip()))
                .limit(PlanView.MOST_LANES)
                .toList();
        List<JobId> named = Stream.concat(
                        starts.stream().map(PlanView.PlannedStart::job),
                        lanes.stream().flatMap(lane -> lane.stays().stream()).map(Lane.Stay::job))
                .distinct()
                .toList();
        return new PlanView(
                plan.now(),
                span,
                all.stream().map(PartitionConfig::name).toList(),
                partition,
                plan.lanes().size(),
                plan.lanes().stream().mapToInt(Lane::cores).sum(),
                plan.gaps(),
                plan.levels(span, LEVELS),
                starts,
                lanes,
                loop.ask(() -> named.stream()
                        .flatMap(id -> table.definition(id).stream())
                        .map(Plans::label)
                        .toList()));
    }

    /** Where none is named, the default one or else the first. */
    private static String chosen(List<PartitionConfig> all, String named) {
        if (!named.isEmpty()
                && all.stream().noneMatch(partition -> partition.name().equals(named))) {
            throw new CallException(CallException.Kind.NOT_FOUND, "There is no partition " + named + ".");
        }
        return named.isEmpty()
                ? all.stream()
                        .max(Comparator.comparing(PartitionConfig::isDefault))
                        .map(PartitionConfig::name)
                        .orElse("")
                : named;
    }

    private static PlanView.PlannedJob label(Definition definition) {
        Job job = definition.job();
        return new PlanView.PlannedJob(
                job.id(),
                job.request().arrayTask().map(ArrayTask::name).orElse(job.id().toString()),
                definition.name(),
                job.owner().name());
    }

    private static List<PlanView.PlannedStart> startsIn(Blueprint plan) {
        record Key(JobId job, @Nullable Instant at) {}
        return plan.lanes().stream()
                .flatMap(lane -> lane.stays().stream())
                .filter(Lane.Stay::reserved)
                .collect(Collectors.groupingBy(
                        stay -> new Key(stay.job(), stay.from()), Collectors.summarizingInt(Lane.Stay::cores)))
                .entrySet()
                .stream()
                .map(start -> new PlanView.PlannedStart(
                        start.getKey().job(),
                        start.getKey().at(),
                        (int) start.getValue().getCount(),
                        (int) start.getValue().getSum()))
                .sorted(Comparator.comparing(PlanView.PlannedStart::at, Comparator.nullsLast(Comparator.naturalOrder()))
                        .thenComparing(PlanView.PlannedStart::job))
                .toList();
    }

    /** A little past the end of all that is planned, but not so far that the reserved starts crowd at the left. */
    private static Duration fitting(Blueprint plan) {
        List<Lane.Stay> stays =
                plan.lanes().stream().flatMap(lane -> lane.stays().stream()).toList();
        Duration toEnd = latest(plan, stays.stream().flatMap(stay -> Stream.ofNullable(stay.until())))
                .orElse(USUAL);
        Duration whole = toEnd.plus(toEnd.dividedBy(10));
        return latest(plan, stays.stream().filter(Lane.Stay::reserved).flatMap(stay -> Stream.ofNullable(stay.from())))
                .map(toStart -> Collections.min(List.of(whole, toStart.multipliedBy(3))))
                .orElse(whole);
    }

    private static Optional<Duration> latest(Blueprint plan, Stream<Instant> times) {
        return times.max(Comparator.naturalOrder()).map(time -> Duration.between(plan.now(), time));
    }
}
