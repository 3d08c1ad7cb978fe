package io.karve.core.site;

import io.karve.jobspec.value.Memory;
import io.karve.jobspec.value.TimeLimit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A partition. An absent limit is no limit.
 *
 * @param name as users type it
 * @param nodes its host list or selector, resolved; a name that no node has is passed over
 * @param defaultTime where absent, the maximum
 * @param defaultMemoryPerCpu where absent, each node's own share
 * @param maxCpusPerNode for one job, as are the other limits
 * @param priority a factor in its jobs' priority
 * @param preemption where present, jobs of partitions with a higher priority may displace its own
 * @param countsThreads whether a CPU is a hardware thread and not a core
 */
public record PartitionConfig(
        String name,
        boolean isDefault,
        State state,
        List<String> nodes,
        @Nullable TimeLimit defaultTime,
        TimeLimit maxTime,
        @Nullable Memory defaultMemoryPerCpu,
        int minNodes,
        @Nullable Integer maxNodes,
        @Nullable Integer maxCpusPerNode,
        @Nullable Memory maxMemoryPerNode,
        int priority,
        boolean countsThreads,
        Billing billing,
        PartitionTerms terms,
        @Nullable Preemptible preemption) {
    public enum State {
        UP,
        /** Takes jobs and starts none. */
        DOWN,
        /** Takes no new jobs, and starts those that it has. */
        DRAIN
    }

    /** One that is up, open to all, and limits nothing but time. */
    public static PartitionConfig open(
            String name, boolean isDefault, List<String> nodes, TimeLimit maxTime, boolean countsThreads) {
        return new PartitionConfig(
                name,
                isDefault,
                State.UP,
                nodes,
                null,
                maxTime,
                null,
                1,
                null,
                null,
                null,
                1,
                countsThreads,
                Billing.BY_CPU,
                PartitionTerms.OPEN,
                null);
    }

    /** This partition as it takes effect: with the nodes that exist, and the default only if it is the one that counts. */
    public PartitionConfig resolved(List<String> existing, boolean theDefault) {
        return new PartitionConfig(
                name,
                theDefault,
                state,
                existing,
                defaultTime,
                maxTime,
                defaultMemoryPerCpu,
                minNodes,
                maxNodes,
                maxCpusPerNode,
                maxMemoryPerNode,
                priority,
                countsThreads,
                billing,
                terms,
                preemption);
    }
}
