package io.karve.core.replay;

import io.karve.core.job.Association;
import io.karve.jobspec.value.TimeLimit;

/**
 * A job of a log. Times are whole seconds.
 *
 * @param number as the log has it
 * @param ran at least 1, and within the limit
 */
public record Logged(
        long number, long submitted, long ran, TimeLimit limit, int procs, String user, Association association) {
    public Logged {
        ran = limit.isUnlimited() ? ran : Math.min(ran, limit.seconds());
    }
}
