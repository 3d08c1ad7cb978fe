package io.karve.protocol.gateway;

import io.karve.core.hardware.Hardware;
import io.karve.core.site.PartitionConfig;
import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.Memory;
import io.karve.jobspec.value.Resources;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The partitions by name, and the nodes that can run jobs in host list order. */
public record ClusterView(String name, List<PartitionConfig> partitions, List<Node> nodes, List<License> licenses) {
    /** More are used than there are while jobs outlast a count that was lowered. */
    public record License(String name, long total, long used) {}

    /**
     * A node and what jobs hold of it.
     *
     * @param offered the hardware less the system's reserve
     * @param responding also true while it is off to save power
     * @param completing whether some job on it is being cleared away
     * @param outage why it takes no jobs, if it is drained or down
     */
    public record Node(
            String name,
            String address,
            Hardware hardware,
            Amount offered,
            Amount allocated,
            List<String> features,
            boolean responding,
            boolean completing,
            Reserved reserved,
            @Nullable Outage outage,
            Rebooting rebooting,
            Powering powering,
            @Nullable NodeLoad load,
            Memory tmpDisk) {}

    /** Whether a reservation has the node now. */
    public enum Reserved {
        NO,
        FOR_JOBS,
        FOR_MAINTENANCE
    }

    public enum Rebooting {
        NO,
        REQUESTED,
        ISSUED
    }

    public enum Powering {
        ON,
        DOWN_REQUESTED,
        GOING_DOWN,
        OFF,
        COMING_UP
    }

    public record Amount(int cores, Memory memory, IndexSet gpus, Resources resources) {}

    /** A drained node finishes its jobs; one that is down has lost them. */
    public record Outage(boolean down, String reason, String by, Instant since) {}
}
