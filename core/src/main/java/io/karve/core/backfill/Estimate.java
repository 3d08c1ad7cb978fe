package io.karve.core.backfill;

import io.karve.core.allocation.Claim;
import io.karve.core.allocation.Horizon;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * When and where a waiting job should start.
 *
 * @param start absent where it hangs on a job with no time limit
 * @param reserved whether no job behind it may delay that start
 */
public record Estimate(@Nullable Instant start, String partition, List<String> nodes, int cpus, boolean reserved) {
    static Estimate of(Waiting job, Slot slot, boolean reserved, Instant now) {
        var nodes = new ArrayList<String>(slot.claims().size());
        int cpus = 0;
        for (Claim claim : slot.claims()) {
            nodes.add(claim.host().name());
            cpus += job.demand().cpusOf(claim);
        }
        return new Estimate(Horizon.known(slot.start(), now.toEpochMilli()), job.partition(), nodes, cpus, reserved);
    }
}
