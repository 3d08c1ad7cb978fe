package io.karve.protocol.gateway;

import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * What was used and what was there in a period, all as amounts times seconds. The period ends no later than now.
 *
 * @param zone the site's
 * @param parents of each account that exists now, but the root
 */
public record UsageReport(
        String cluster,
        String zone,
        Instant from,
        Instant until,
        List<Use> uses,
        Map<Part, Amounts> capacity,
        Map<String, String> parents) {
    public UsageReport calling(String otherName) {
        return new UsageReport(otherName, zone, from, until, uses, capacity, parents);
    }

    /** Whose use it is. What is lost is that of attempts which a node's failure ended, and is not charged. */
    public record Payer(String user, String account, String qos, String partition, boolean lost) {}

    public record Use(Payer payer, Amounts amounts) {}

    /** Of the compute nodes, less their reserves. */
    public enum Part {
        ALL,
        /** What no job holds of the nodes that are down, drained or silent. */
        DOWN,
        /** What no job holds of the nodes that are reserved for maintenance, whatever their state. */
        MAINTENANCE
    }
}
