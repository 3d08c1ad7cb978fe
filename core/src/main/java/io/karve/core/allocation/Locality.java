package io.karve.core.allocation;

import io.karve.core.hardware.Allocation;
import io.karve.core.hardware.Hardware;
import io.karve.core.hardware.Share;
import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.Memory;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntPredicate;

/** Names a job's GPUs and cores within a node, on few NUMA nodes and next to each other. */
public final class Locality {
    /** The positions of a NUMA node's cores and GPUs. */
    record Numa(BitSet cores, long gpus) {
        /** By number. */
        static List<Numa> allOf(Hardware hardware) {
            var cores = new TreeMap<Integer, BitSet>();
            var gpus = new HashMap<Integer, Long>();
            for (int core = 0; core < hardware.cores().size(); core++) {
                cores.computeIfAbsent(hardware.cores().get(core).numa(), _ -> new BitSet())
                        .set(core);
            }
            for (int gpu = 0; gpu < Math.min(Long.SIZE, hardware.gpus().size()); gpu++) {
                cores.putIfAbsent(hardware.gpus().get(gpu).numa(), new BitSet());
                gpus.merge(hardware.gpus().get(gpu).numa(), 1L << gpu, Long::sum);
            }
            return cores.entrySet().stream()
                    .map(numa -> new Numa(numa.getValue(), gpus.getOrDefault(numa.getKey(), 0L)))
                    .toList();
        }

        BitSet among(BitSet some) {
            var here = (BitSet) cores.clone();
            here.and(some);
            return here;
        }
    }

    private Locality() {}

    /** Turns claims on what is free now into shares. The cores of these suspended jobs count as free. */
    public static Allocation carve(Demand demand, List<Claim> claims, Set<JobId> lenders) {
        return new Allocation(claims.stream()
                .map(claim -> {
                    Host host = claim.host();
                    Room room = claim.room();
                    return new Share(
                            host.name(),
                            host.bootId,
                            cores(host, room, lenders),
                            demand.cpusOf(claim),
                            new Memory(room.megabytes()),
                            room.gpuSet(),
                            claim.tasks(),
                            room.resources(),
                            host.freeDevices(room.resources()));
                })
                .toList());
    }

    static long gpus(Host host, long candidates, int count, int cores) {
        if (count == 0) {
            return 0;
        }
        // A reservation takes GPUs that are busy now, and leaves the idle ones to backfill.
        long busy = candidates & ~host.free().gpus();
        long from = Long.bitCount(busy) >= count ? busy : candidates;
        if (Long.bitCount(from) == count) {
            return from;
        }
        List<Numa> numas = host.numas();
        int[] sizes = new int[numas.size()];
        Arrays.setAll(sizes, numa -> Long.bitCount(numas.get(numa).gpus() & from));
        int[] counts = share(sizes, count, numa -> sizes[numa] >= count && host.freeCoresOn(numa) >= cores);
        long taken = 0;
        for (int numa = 0; numa < counts.length; numa++) {
            for (int i = 0; i < counts[numa]; i++) {
                taken |= Long.lowestOneBit(numas.get(numa).gpus() & from & ~taken);
            }
        }
        return taken;
    }

    private static IndexSet cores(Host host, Room room, Set<JobId> lenders) {
        BitSet all = host.freeCores(lenders);
        List<BitSet> free = host.numas().stream().map(numa -> numa.among(all)).toList();
        int[] counts = share(
                free.stream().mapToInt(BitSet::cardinality).toArray(),
                room.cores(),
                numa -> (host.numas().get(numa).gpus() & room.gpus()) != 0);
        var taken = new BitSet();
        for (int numa = 0; numa < counts.length; numa++) {
            BitSet from = free.get(numa);
            for (int left = counts[numa], end = 0; left > 0; ) {
                int first = from.nextSetBit(end);
                end = Math.min(from.nextClearBit(first), first + left);
                taken.set(first, end);
                left -= end - first;
            }
        }
        return IndexSet.of(taken);
    }

    /**
     * How many to take of each NUMA node. From the preferred ones first: the fullest that holds all that is still wanted,
     * else the emptiest.
     */
    private static int[] share(int[] sizes, int count, IntPredicate preferred) {
        int[] counts = new int[sizes.length];
        for (int wanted = count; wanted > 0; ) {
            int best = -1;
            long lowest = Long.MAX_VALUE;
            for (int numa = 0; numa < sizes.length; numa++) {
                if (sizes[numa] > 0 && counts[numa] == 0) {
                    long rank = (preferred.test(numa) ? 0L : 2L) + (sizes[numa] < wanted ? 1 : 0);
                    long cost = (rank << Integer.SIZE) + Math.abs(sizes[numa] - wanted);
                    best = cost < lowest ? numa : best;
                    lowest = Math.min(lowest, cost);
                }
            }
            counts[best] = Math.min(wanted, sizes[best]);
            wanted -= counts[best];
        }
        return counts;
    }
}
