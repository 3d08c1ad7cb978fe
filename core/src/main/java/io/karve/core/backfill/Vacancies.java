package io.karve.core.backfill;

/** The gaps of one lane during a pass. They are looked for anew only once what their being stale has cost would pay for that. */
final class Vacancies {
    private final boolean booked;
    private final Holds holds;
    private Gaps gaps;
    private int asOf;
    private long wasted;

    Vacancies(Waiting job, Holds holds) {
        this.holds = holds;
        booked = !job.lane().reservation().isEmpty();
        gaps = holds.plan().gaps(job.demand().pool().hosts(), booked);
        asOf = holds.changes();
    }

    /** No less than the plan has. */
    Gaps atMost() {
        return gaps;
    }

    Gaps exact() {
        if (asOf != holds.changes()) {
            gaps = holds.plan().gaps(gaps.hosts(), booked);
            asOf = holds.changes();
            wasted = 0;
        }
        return gaps;
    }

    void triedInVain(int nodes) {
        wasted += Gaps.FEW + nodes;
        if (wasted >= gaps.size()) {
            exact();
        }
    }
}
