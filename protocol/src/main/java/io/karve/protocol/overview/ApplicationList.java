package io.karve.protocol.overview;

import io.karve.core.job.Phase;
import io.karve.core.profiles.Advice;
import io.karve.core.profiles.Footprint;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The applications that have used most, by their ended jobs.
 *
 * @param since later than was asked for if more jobs have ended than are read
 * @param cpuSeconds of all applications
 */
public record ApplicationList(Instant since, boolean cutShort, long cpuSeconds, List<ApplicationProfile> applications) {
    /** The partition is the one that suits the advice best. */
    public record ApplicationProfile(
            String name,
            Map<Phase, Long> ends,
            long cpuSeconds,
            long gpuSeconds,
            Footprint footprint,
            @Nullable Advice advice,
            @Nullable String partition) {}
}
