package io.karve.core.allocation;

import io.karve.core.job.HetPart;
import io.karve.core.job.Size;
import io.karve.jobspec.value.Memory;
import java.util.List;

/** What a demand comes to over all its nodes: on those that it is given, or at the least. */
public final class Totals {
    private Totals() {}

    public static Size of(Demand demand, List<Claim> claims) {
        return new Size(
                claims.size(),
                claims.stream().mapToInt(Claim::tasks).sum(),
                claims.stream().mapToInt(demand::cpusOf).sum(),
                new Memory(claims.stream()
                        .mapToLong(claim -> claim.room().megabytes())
                        .sum()),
                claims.stream()
                        .mapToInt(claim -> Long.bitCount(claim.room().gpus()))
                        .sum());
    }

    /** Works out {@link Demand#leastSize}. */
    static Size least(Demand demand) {
        if (demand.isHeterogeneous()) {
            List<HetPart> parts = demand.ensemble().least();
            return parts.stream().map(HetPart::size).reduce(Size::plus).orElseThrow();
        }
        return demand.narrowest().map(claims -> of(demand, claims)).orElseGet(() -> asked(demand));
    }

    private static Size asked(Demand demand) {
        Shape shape = demand.shape();
        int nodes = demand.minNodes();
        int tasks = clamp(demand.leastTasks());
        return new Size(
                nodes,
                tasks,
                clamp((long) tasks * shape.cpusPerTask()),
                new Memory(shape.memory().orElse(Memory.NONE).megabytes() * nodes),
                clamp(demand.division().gpus(nodes)));
    }

    private static int clamp(long count) {
        return Math.clamp(count, 0, Integer.MAX_VALUE);
    }

    /** Works out {@link Demand#floor}, for an ordinary job. */
    static Size floor(Demand demand) {
        return demand.pool().kinds().stream()
                .flatMap(kind -> Gang.narrowest(demand, enoughOf(kind, demand)).stream())
                .map(claims -> of(demand, claims))
                .reduce(demand.leastSize(), Totals::withFewerCpusAndGpus);
    }

    private static List<Host> enoughOf(List<Host> kind, Demand demand) {
        if (!demand.shape().nodeList().isEmpty()) {
            return kind;
        }
        return kind.stream().filter(demand::accepts).limit(demand.maxNodes()).toList();
    }

    private static Size withFewerCpusAndGpus(Size one, Size other) {
        int cpus = Math.min(one.cpus(), other.cpus());
        int gpus = Math.min(one.gpus(), other.gpus());
        return new Size(one.nodes(), one.tasks(), cpus, one.memory(), gpus);
    }
}
