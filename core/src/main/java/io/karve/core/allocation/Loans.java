package io.karve.core.allocation;

import io.karve.jobspec.value.JobId;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The jobs on one node that are suspended to lend their cores. Such a core counts for the job that lent it first, and so
 * never looks free to a job that may not borrow it.
 */
final class Loans {
    private final Set<JobId> lenders = new HashSet<>();
    private boolean inUse;

    void note(JobId job, boolean lends) {
        if (lends) {
            lenders.add(job);
            inUse = true;
        } else {
            lenders.remove(job);
        }
    }

    boolean areInUse() {
        return inUse;
    }

    /** Has each core count once. */
    void settle(Tenancies tenancies) {
        if (!inUse) {
            return;
        }
        inUse = !lenders.isEmpty();
        var lent = new BitSet();
        Comparator<Map.Entry<JobId, Host.Tenancy>> order =
                Comparator.<Map.Entry<JobId, Host.Tenancy>, Boolean>comparing(job -> !lenders.contains(job.getKey()))
                        .thenComparingLong(job -> job.getValue().since());
        for (Map.Entry<JobId, Host.Tenancy> job :
                tenancies.byJob().entrySet().stream().sorted(order).toList()) {
            Host.Tenancy held = job.getValue();
            BitSet own = held.share().cores().toBitSet();
            own.andNot(lent);
            if (lenders.contains(job.getKey())) {
                lent.or(own);
            }
            tenancies.put(
                    job.getKey(),
                    new Host.Tenancy(
                            held.share(), withCores(held.room(), own.cardinality()), held.since(), held.until()));
        }
    }

    /** What would be free if some jobs had left, and others had lent their cores. */
    static Room free(
            Room offered, Map<JobId, Host.Tenancy> tenancies, Predicate<JobId> gone, Predicate<JobId> lending) {
        Room room = offered;
        var busy = new BitSet();
        for (Map.Entry<JobId, Host.Tenancy> entry : tenancies.entrySet()) {
            if (!gone.test(entry.getKey())) {
                room = room.minus(withCores(entry.getValue().room(), 0));
                if (!lending.test(entry.getKey())) {
                    busy.or(entry.getValue().share().cores().toBitSet());
                }
            }
        }
        return withCores(room, Math.max(0, room.cores() - busy.cardinality()));
    }

    private static Room withCores(Room room, int cores) {
        return room.equals(Room.ALL) ? room : new Room(cores, room.megabytes(), room.gpus(), room.resources());
    }
}
