package io.karve.protocol.gateway;

import io.karve.core.job.Phase;
import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.JobName;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Picks the jobs that match every list that is not empty. A user is a name or a uid, and an array's id stands for its
 * tasks.
 *
 * @param tasks for some of the ids, the only tasks that are meant
 */
public record JobFilter(
        List<JobId> ids,
        List<String> users,
        List<String> names,
        List<String> partitions,
        List<String> accounts,
        List<Phase> phases,
        List<String> nodes,
        List<JobName> tasks,
        List<String> qos,
        List<String> reservations) {

    public JobFilter(
            List<JobId> ids,
            List<String> users,
            List<String> names,
            List<String> partitions,
            List<String> accounts,
            List<Phase> phases,
            List<String> nodes) {
        this(ids, users, names, partitions, accounts, phases, nodes, List.of(), List.of(), List.of());
    }

    public static final JobFilter ALL = of(List.of());

    public static JobFilter of(List<JobId> ids) {
        return new JobFilter(ids, List.of(), List.of(), List.of(), List.of(), List.of(), List.of());
    }

    /** This filter for the named jobs and tasks only. */
    public JobFilter naming(List<JobName> named) {
        var some = new HashMap<JobId, IndexSet>();
        named.forEach(
                name -> Optional.ofNullable(name.tasks()).ifPresent(set -> some.merge(name.id(), set, IndexSet::or)));
        named.stream().filter(name -> name.tasks() == null).forEach(name -> some.remove(name.id()));
        return new JobFilter(
                named.stream().map(JobName::id).distinct().toList(),
                users,
                names,
                partitions,
                accounts,
                phases,
                nodes,
                some.entrySet().stream()
                        .map(entry -> new JobName(entry.getKey(), entry.getValue()))
                        .toList(),
                qos,
                reservations);
    }

    public JobFilter ofUsers(List<String> wanted) {
        return new JobFilter(ids, wanted, names, partitions, accounts, phases, nodes, tasks, qos, reservations);
    }

    public JobFilter withNames(List<String> wanted) {
        return new JobFilter(ids, users, wanted, partitions, accounts, phases, nodes, tasks, qos, reservations);
    }

    public JobFilter inPartitions(List<String> wanted) {
        return new JobFilter(ids, users, names, wanted, accounts, phases, nodes, tasks, qos, reservations);
    }

    public JobFilter inPhases(List<Phase> wanted) {
        return new JobFilter(ids, users, names, partitions, accounts, wanted, nodes, tasks, qos, reservations);
    }

    public JobFilter withQos(List<String> wanted) {
        return new JobFilter(ids, users, names, partitions, accounts, phases, nodes, tasks, wanted, reservations);
    }

    public JobFilter inReservations(List<String> wanted) {
        return new JobFilter(ids, users, names, partitions, accounts, phases, nodes, tasks, qos, wanted);
    }

    /** Whether it looks at what only a job's options say. */
    public boolean readsOptions() {
        return !accounts.isEmpty() || !qos.isEmpty() || !reservations.isEmpty();
    }

    /** By array. */
    public Map<JobId, IndexSet> narrowings() {
        var byArray = new HashMap<JobId, IndexSet>();
        tasks.forEach(name -> Optional.ofNullable(name.tasks()).ifPresent(set -> byArray.put(name.id(), set)));
        return byArray;
    }

    /** Takes the same time for a job however long the lists are. */
    public Predicate<JobView> matcher() {
        var named = namedJobs();
        var user = allowing(users);
        var name = allowing(names);
        var partition = allowing(partitions);
        var account = allowing(accounts);
        var quality = allowing(qos);
        var reservation = allowing(reservations);
        var phase = allowing(phases);
        var node = allowing(nodes);
        return job -> named.test(job)
                && (user.test(job.owner().name())
                        || user.test(Long.toString(job.owner().uid())))
                && name.test(job.name())
                && (partitions.isEmpty()
                        || Stream.of(job.partition().split(",")).anyMatch(partition))
                && account.test(job.options().getOrDefault("account", ""))
                && quality.test(job.options().getOrDefault("qos", ""))
                && reservation.test(job.options().getOrDefault("reservation", ""))
                && phase.test(job.phase())
                && (nodes.isEmpty() || job.nodes().stream().anyMatch(node));
    }

    private Predicate<JobView> namedJobs() {
        var id = allowing(ids);
        Map<JobId, IndexSet> only = narrowings();
        return job -> ids.isEmpty()
                || (id.test(job.id()) && !only.containsKey(job.id()))
                || ArrayViews.taskOf(job)
                        .filter(task -> id.test(task.array()))
                        .filter(task -> {
                            IndexSet wanted = only.get(task.array());
                            return wanted == null
                                    || ArrayViews.foldOf(job)
                                            .map(fold -> wanted.intersects(fold.indices()))
                                            .orElse(wanted.contains(task.index()));
                        })
                        .isPresent();
    }

    private static <T> Predicate<T> allowing(List<T> wanted) {
        return wanted.isEmpty() ? _ -> true : new HashSet<>(wanted)::contains;
    }
}
