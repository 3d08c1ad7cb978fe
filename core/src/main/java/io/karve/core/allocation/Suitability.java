package io.karve.core.allocation;

import io.karve.core.site.PartitionConfig;
import io.karve.core.site.PartitionTerms;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.request.JobRequest;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Which partition a request is best sent to. */
public final class Suitability {
    /** It should take nothing scarce that it has no use for, and be open to everyone. */
    private static final Comparator<Demand> BEST_FIRST = Comparator.comparing(Suitability::isRestricted)
            .thenComparing(Suitability::idlesGpus)
            .thenComparing(demand -> demand.partition().preemption() != null)
            .thenComparingLong(demand ->
                    demand.partition().billing().priceOf(demand.leastSize()).millionths())
            .thenComparingLong(Suitability::leastMemoryPerCore)
            .thenComparing(demand -> !demand.partition().isDefault());

    private Suitability() {}

    /** Empty if no partition that is up would take it. */
    public static Optional<String> bestFor(JobRequest request, Site site) {
        return site.partitions().stream()
                .filter(partition -> partition.state() == PartitionConfig.State.UP)
                .map(partition -> site.demand(request.with(Field.PARTITION, partition.name())))
                .filter(demand -> site.standing(demand)
                        .filter(why -> why.reason().isRefusal())
                        .isEmpty())
                .min(BEST_FIRST)
                .map(demand -> demand.partition().name());
    }

    private static boolean isRestricted(Demand demand) {
        PartitionTerms terms = demand.partition().terms();
        return !terms.groups().isEmpty()
                || !terms.accounts().isEmpty()
                || !terms.qos().isEmpty();
    }

    private static boolean idlesGpus(Demand demand) {
        return demand.leastSize().gpus() == 0 && kindsFor(demand).allMatch(room -> room.gpus() != 0);
    }

    /** In whole gigabytes, since nodes that were bought alike differ by a few megabytes. */
    private static long leastMemoryPerCore(Demand demand) {
        return kindsFor(demand)
                .mapToLong(room -> Math.round(room.megabytes() / 1024.0 / room.cores()))
                .min()
                .orElse(Long.MAX_VALUE);
    }

    private static Stream<Room> kindsFor(Demand demand) {
        return demand.pool().kinds().stream()
                .map(List::getFirst)
                .filter(demand::suits)
                .map(Host::offered);
    }
}
