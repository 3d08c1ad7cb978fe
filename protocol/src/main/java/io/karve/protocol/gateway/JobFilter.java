package io.karve.protocol.gateway;

import io.karve.core.job.Phase;
import io.karve.jobspec.value.JobId;
import java.util.HashSet;
import java.util.List;
import java.util.function.Predicate;

/** Picks the jobs that match every list that is not empty. A user is a name or a uid. */
public record JobFilter(
        List<JobId> ids,
        List<String> users,
        List<String> names,
        List<String> partitions,
        List<String> accounts,
        List<Phase> phases,
        List<String> nodes) {
    public static final JobFilter ALL = of(List.of());

    public static JobFilter of(List<JobId> ids) {
        return new JobFilter(ids, List.of(), List.of(), List.of(), List.of(), List.of(), List.of());
    }

    /** Takes the same time for a job however long the lists are. */
    public Predicate<JobView> matcher() {
        var id = allowing(ids);
        var user = allowing(users);
        var name = allowing(names);
        var partition = allowing(partitions);
        var account = allowing(accounts);
        var phase = allowing(phases);
        var node = allowing(nodes);
        return job -> id.test(job.id())
                && (user.test(job.owner().name())
                        || user.test(Long.toString(job.owner().uid())))
                && name.test(job.name())
                && partition.test(job.partition())
                && account.test(job.options().getOrDefault("account", ""))
                && phase.test(job.phase())
                && (nodes.isEmpty() || job.nodes().stream().anyMatch(node));
    }

    private static <T> Predicate<T> allowing(List<T> wanted) {
        return wanted.isEmpty() ? _ -> true : new HashSet<>(wanted)::contains;
    }
}
