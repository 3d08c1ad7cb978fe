package io.karve.protocol.gateway;

import io.karve.jobspec.value.Memory;

/**
 * What a node last said of itself.
 *
 * @param hundredths of its load average over five minutes; the other two averages are in hundredths too
 * @param free the memory that the kernel could give out without swapping
 */
public record NodeLoad(long hundredths, long oneMinute, long fifteenMinutes, Memory free) {}
