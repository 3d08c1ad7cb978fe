package io.karve.core.allocation;

import io.karve.jobspec.value.JobId;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The jobs on one node. What a pass asks of them is kept up to date, since a node may have thousands. */
final class Tenancies {
    static final Comparator<Host.Tenancy> BY_END = Comparator.comparingLong(Host.Tenancy::until);

    // Shares may overlap after a restart, until the node has reported the end of the earlier one.
    private final Map<JobId, Host.Tenancy> byJob = new LinkedHashMap<>();
    private final List<Host.Tenancy> byEnd = new ArrayList<>();
    private final BitSet busyCores = new BitSet();

    /** More than are busy where shares overlap. */
    private int coresOfShares;

    Map<JobId, Host.Tenancy> byJob() {
        return Collections.unmodifiableMap(byJob);
    }

    List<Host.Tenancy> byEnd() {
        return byEnd;
    }

    /** Takes those that a job has out of these. */
    void dropBusy(BitSet cores, Set<JobId> lenders) {
        if (lenders.isEmpty()) {
            cores.andNot(busyCores);
            return;
        }
        byJob.forEach((job, held) -> {
            if (!lenders.contains(job)) {
                cores.andNot(held.share().cores().toBitSet());
            }
        });
    }

    /** Says whether the job is new here. */
    boolean put(JobId job, Host.Tenancy tenancy) {
        Host.Tenancy before = byJob.put(job, tenancy);
        unlist(before);
        int at = Collections.binarySearch(byEnd, tenancy, BY_END);
        byEnd.add(at < 0 ? -at - 1 : at, tenancy);
        busyCores.or(tenancy.share().cores().toBitSet());
        coresOfShares += tenancy.share().cores().size();
        return before == null;
    }

    void remove(JobId job) {
        unlist(byJob.remove(job));
    }

    @SuppressWarnings("ReferenceEquality")
    private void unlist(Host.@Nullable Tenancy gone) {
        if (gone == null) {
            return;
        }
        byEnd.removeIf(held -> held == gone);
        boolean overlapped = coresOfShares > busyCores.cardinality();
        coresOfShares -= gone.share().cores().size();
        busyCores.andNot(gone.share().cores().toBitSet());
        if (overlapped) {
            byEnd.forEach(held -> busyCores.or(held.share().cores().toBitSet()));
        }
    }
}
