package io.karve.core.backfill;

import io.karve.core.allocation.Claim;
import io.karve.core.allocation.Demand;
import io.karve.core.allocation.Horizon;
import io.karve.jobspec.value.JobId;
import java.util.List;

/** A place in a plan: these claims, from this time on. */
record Slot(long start, List<Claim> claims) {
    /** When a job that has this place will have left. */
    long end(JobId job, Demand demand) {
        return Horizon.end(job, start, demand.leeway().spanFrom(start));
    }
}
