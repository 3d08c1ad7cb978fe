package io.karve.protocol.gateway;

import io.karve.jobspec.value.Memory;
import org.jspecify.annotations.Nullable;

/**
 * What a node last said of itself.
 *
 * @param hundredths of its load average over five minutes; the other two averages are in hundredths too
 * @param free the memory that the kernel could give out without swapping
 */
public record NodeLoad(
        long hundredths,
        long oneMinute,
        long fifteenMinutes,
        Memory free,
        @Nullable Power power) {
    /** In watts. The mean is since this operator first heard from the node. */
    public record Power(long now, long mean) {}
}
