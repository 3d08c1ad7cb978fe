package io.karve.protocol.gateway;

import io.karve.core.job.Phase;
import io.karve.jobspec.value.JobId;
import java.util.Collections;
import java.util.List;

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

    public boolean matches(JobView job) {
        return allows(ids, job.id())
                && (allows(users, job.owner().name())
                        || users.contains(Long.toString(job.owner().uid())))
                && allows(names, job.name())
                && allows(partitions, job.partition())
                && allows(accounts, job.options().getOrDefault("account", ""))
                && allows(phases, job.phase())
                && (nodes.isEmpty() || !Collections.disjoint(nodes, job.nodes()));
    }

    private static <T> boolean allows(List<T> wanted, T value) {
        return wanted.isEmpty() || wanted.contains(value);
    }
}
