package io.karve.protocol.agent;

import io.karve.jobspec.value.Environment;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an agent watches to tell whether its node is fit for jobs.
 *
 * @param unkillable for how long a job's processes may outlive SIGKILL
 * @param resumed when an admin last resumed the node, if this operator knows
 */
public record Checks(
        List<String> mounts,
        @Nullable Script script,
        Duration unkillable,
        @Nullable Instant resumed) {
    public record Script(String command, Environment variables, Duration interval, Duration timeout) {
        /** Begins the words of its failure. */
        public static final String TITLE = "the health check";
    }
}
