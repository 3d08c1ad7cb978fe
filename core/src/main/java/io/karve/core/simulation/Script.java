package io.karve.core.simulation;

import io.karve.core.job.Exit;
import io.karve.core.job.Phase;
import io.karve.core.node.End;
import io.karve.jobspec.value.TimeLimit;
import java.time.Duration;

/** What a simulated job does when it is left alone. */
record Script(Duration runtime, Exit exit, End.Cause cause) {
    Phase phase(TimeLimit limit) {
        if (cause == End.Cause.LAUNCH_FAILED) {
            return Phase.FAILED;
        }
        if (!limit.isUnlimited() && runtime.compareTo(Duration.ofSeconds(limit.seconds())) >= 0) {
            return Phase.TIMEOUT;
        }
        if (cause == End.Cause.OUT_OF_MEMORY) {
            return Phase.OUT_OF_MEMORY;
        }
        return exit.isSuccess() ? Phase.COMPLETED : Phase.FAILED;
    }
}
