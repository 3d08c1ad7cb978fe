package io.karve.core.maintenance;

import io.karve.core.site.Outage;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A node has booted, and is yet to show that it is fit. The problem is that of the last try.
 *
 * @param lost whether there was no boot, and it has only to show the hardware that it lost while it ran
 */
public record BootCheck(
        boolean planned,
        boolean lost,
        Equipment before,
        Instant since,
        @Nullable String problem) {
    Outage asOutage() {
        String what = lost ? "Node lost hardware" : planned ? "Node rebooted" : "Node unexpectedly rebooted";
        return new Outage(false, problem == null ? what : what + ": " + problem, Upkeep.SYSTEM, since);
    }
}
