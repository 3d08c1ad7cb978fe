package io.karve.core.backfill;

import io.karve.core.allocation.Host;
import java.util.List;

/** The gaps of one lane during a pass. They are looked for anew only once what their being stale has cost would pay for that. */
final class Vacancies {
    /** What a try costs beside its nodes, in looks at a node. */
    private static final int TRY = 32;

    private final List<Host> hosts;
    private final boolean booked;
    private final Holds holds;
    private Gaps gaps;
    private int asOf;
    private long wasted;
    private int misses;
    private int siftedAt = -1;

    Vacancies(Waiting job, Holds holds) {
        this.holds = holds;
        hosts = job.demand().pool().hosts();
        booked = !job.lane().reservation().isEmpty();
        gaps = holds.plan().gaps(hosts, booked);
        asOf = holds.changes();
    }

    /** No less than the plan has. */
    Gaps atMost() {
        return gaps;
    }

    /** Counts a line that was passed over. A lane is sifted again only if the plan has changed. */
    boolean isTimeToSift(int patience) {
        return ++misses > patience && siftedAt != holds.changes();
    }

    /** With every reservation in place, if there is any room at all. */
    Gaps forSifting() {
        if (!gaps.isEmpty()) {
            holds.makeAll();
        }
        misses = 0;
        siftedAt = holds.changes();
        refresh();
        return gaps;
    }

    private void refresh() {
        if (asOf != holds.changes()) {
            gaps = holds.plan().gaps(hosts, booked);
            asOf = holds.changes();
            wasted = 0;
        }
    }

    void triedInVain(int nodes) {
        wasted += TRY + 4L * nodes;
        if (wasted >= hosts.size()) {
            refresh();
        }
    }
}
