package io.karve.core.site;

import io.karve.core.hardware.Hardware;
import io.karve.jobspec.value.Memory;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A node whose hardware is known.
 *
 * @param reservedCores how many cores the system keeps: the lowest-numbered ones
 * @param outage a drain in the Node's spec, or the out-of-service taint; no command lifts it
 * @param tmpDisk its size, which jobs share
 */
public record NodeConfig(
        String name,
        Hardware hardware,
        List<String> features,
        int reservedCores,
        Memory reservedMemory,
        @Nullable Outage outage,
        List<Countable> countables,
        Memory tmpDisk) {}
