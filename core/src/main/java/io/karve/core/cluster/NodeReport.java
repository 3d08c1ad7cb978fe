package io.karve.core.cluster;

import io.karve.core.maintenance.Power;
import io.karve.core.maintenance.Reboot;
import io.karve.core.site.NodeConfig;
import io.karve.core.site.Outage;
import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.Memory;
import io.karve.jobspec.value.Resources;
import org.jspecify.annotations.Nullable;

/**
 * A node as it stands now.
 *
 * @param offered the hardware less the system's reserve
 * @param responding also true while it sleeps
 * @param completing whether some job on it is being cleared away
 * @param outage from its configuration, a command, a failed launch or its own health
 */
public record NodeReport(
        NodeConfig config,
        Amount offered,
        Amount allocated,
        boolean responding,
        boolean completing,
        @Nullable Outage outage,
        @Nullable Reboot reboot,
        @Nullable Power power) {
    public record Amount(int cores, Memory memory, IndexSet gpus, Resources resources) {}
}
