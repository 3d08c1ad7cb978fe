package io.karve.protocol.gateway;

import io.karve.core.job.Phase;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * Some lines of the queue. The counts are of jobs, with each task of an array as one.
 *
 * @param lines how many match in all
 * @param phases of those that match but for the phase and the reason, as are the reasons why jobs wait
 */
public record QueuePage(
        Instant now, int lines, List<JobView> jobs, Map<Phase, Long> phases, Map<String, Long> reasons) {
    public static final int MOST_LINES = 200;

    public enum QueueOrder {
        /** Those that hold nodes, then those that wait by their priority, then those that have ended. */
        TURN,
        ID,
        NAME,
        USER,
        PARTITION,
        REASON,
        CPUS,
        TIME_LIMIT,
        SUBMITTED
    }
}
