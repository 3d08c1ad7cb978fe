package io.karve.core.simulation;

import io.karve.core.job.Attempt;
import io.karve.core.job.HetPart;
import io.karve.core.job.JobStatus;
import io.karve.core.job.Phase;
import io.karve.core.job.Preemption;
import io.karve.core.job.Size;
import io.karve.core.job.Start;
import io.karve.core.node.Timing;
import io.karve.core.site.Measure;
import io.karve.core.site.PartitionConfig;
import io.karve.jobspec.value.JobId;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** What holds of licences, of the partitions' limits and of preemption. */
final class PolicyPromises {
    private final Store store;
    private final Map<Attempt, Preemption> preempted = new HashMap<>();
    private final Set<Attempt> storedAsLending = new HashSet<>();
    private final Map<String, Set<Attempt>> frozenToLend = new HashMap<>();

    PolicyPromises(Store store) {
        this.store = store;
    }

    /** The others are the starts of the attempts that have processes on a node without trouble. */
    void starts(JobId job, Start start, List<Start> others) {
        List<Start> all = Stream.concat(Stream.of(start), others.stream()).toList();
        for (String name : start.licenses().counts().keySet()) {
            Promises.require(
                    all.stream().mapToInt(each -> each.licenses().of(name)).sum()
                            <= store.settings.licenses().of(name),
                    "no licence is given twice",
                    job);
        }
        for (HetPart own : byPartition(start)) {
            List<HetPart> same = all.stream()
                    .flatMap(each -> byPartition(each).stream())
                    .filter(part -> part.partition().equals(own.partition()))
                    .toList();
            Map<Measure, Long> limits =
                    partition(own.partition()).terms().limits().total();
            Promises.require(
                    same.size() <= limits.getOrDefault(Measure.RUNNING_JOBS, Long.MAX_VALUE)
                            && same.stream()
                                            .mapToInt(part -> part.size().nodes())
                                            .sum()
                                    <= limits.getOrDefault(Measure.NODES, Long.MAX_VALUE),
                    "limits hold",
                    job);
        }
        Promises.require(
                start.allocation().nodes().stream().distinct().count()
                        == start.allocation().shares().size(),
                "a job has one share of a node",
                job);
    }

    private static List<HetPart> byPartition(Start start) {
        return start.parts().isEmpty()
                ? List.of(new HetPart(start.partition(), Size.of(start.allocation()), start.price()))
                : HetPart.byPartition(start.parts());
    }

    private PartitionConfig partition(String name) {
        return store.partitions.stream()
                .filter(each -> each.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    void stored(JobId job, JobStatus status) {
        var attempt = new Attempt(job, status.attempt());
        Start start = status.start();
        if (start == null || start.preemption() == null) {
            return;
        }
        PartitionConfig own = partition(start.partition());
        String winners =
                store.row(start.preemption().by()).job.request().partition().orElse("main");
        Promises.require(
                own.preemption() != null
                        && start.parts().stream()
                                .allMatch(part -> partition(part.partition()).preemption() != null)
                        && own.preemption().mode() == start.preemption().mode()
                        && Stream.of(winners.split(","))
                                .anyMatch(name -> partition(name).priority() > own.priority()),
                "a job is preempted only as its partition allows",
                attempt);
        Promises.require(
                status.outcome() != Phase.PREEMPTED || !start.lendsCores(), "a suspension ends no job", attempt);
        if (start.lendsCores()) {
            storedAsLending.add(attempt);
        } else {
            preempted.put(attempt, start.preemption());
        }
    }

    boolean hasLent(Attempt attempt) {
        return storedAsLending.contains(attempt);
    }

    /** As its node's keeper has been told. */
    boolean lendsOn(String node, Attempt attempt) {
        return frozenToLend.getOrDefault(node, Set.of()).contains(attempt);
    }

    /** Returns whether the attempt has taken its cores back. */
    boolean retimed(String node, Attempt attempt, Timing timing) {
        Set<Attempt> frozen = frozenToLend.computeIfAbsent(node, _ -> new HashSet<>());
        if (timing.yields() != Timing.Yield.CORES) {
            return frozen.remove(attempt);
        }
        Promises.require(timing.suspended() && hasLent(attempt), "cores are lent only by a stored suspension", attempt);
        frozen.add(attempt);
        return false;
    }

    /** How often the job may have gone back to the queue for others. */
    long requeues(JobId job) {
        return preempted.entrySet().stream()
                .filter(entry ->
                        entry.getKey().job().equals(job) && entry.getValue().requeues(store.row(job).job))
                .count();
    }
}
