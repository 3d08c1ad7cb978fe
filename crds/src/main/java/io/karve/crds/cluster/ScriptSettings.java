package io.karve.crds.cluster;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Size;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Each is a command line, or several, that /bin/sh runs as root on the host. */
public record ScriptSettings(
        @Size(max = LONGEST)
        @Pattern(NO_SHEBANG)
        @JsonPropertyDescription(
                "Runs on each of a job's nodes before the job. If it fails, the node is drained and the job waits again.")
        @Nullable
        String nodeProlog,

        @Size(max = LONGEST)
        @Pattern(NO_SHEBANG)
        @JsonPropertyDescription("Runs on each of a job's nodes after the job. If it fails, the node is drained.")
        @Nullable
        String nodeEpilog,

        @Size(max = LONGEST)
        @Pattern(NO_SHEBANG)
        @JsonPropertyDescription(
                "Runs on a job's first node once all node prologs have passed. If it fails, so does the job.")
        @Nullable
        String jobProlog,

        @Size(max = LONGEST)
        @Pattern(NO_SHEBANG)
        @JsonPropertyDescription("Runs on a job's first node before its node epilog. A failure is logged.")
        @Nullable
        String jobEpilog,

        @Size(max = LONGEST)
        @Pattern(NO_SHEBANG)
        @JsonPropertyDescription("Reboots a node for scontrol reboot. Default: nodes cannot be rebooted.")
        @Nullable
        String reboot,

        @Size(max = LONGEST)
        @Pattern(NO_SHEBANG)
        @JsonPropertyDescription("Must pass before a node that has rebooted takes jobs.")
        @Nullable
        String bootCheck,

        @Min(1)
        @Max(86400)
        @JsonPropertyDescription("Seconds after which any of these is killed, and has failed. Default: 300.")
        @Nullable
        Integer timeoutSeconds) {
    public static final ScriptSettings NONE = new ScriptSettings(null, null, null, null, null, null, null);

    static final int LONGEST = 8192;

    /** The shell would pass over such a line, and run a script that is meant for another interpreter. */
    static final String NO_SHEBANG = "^([^#]|#[^!])";

    public Duration timeout() {
        return Duration.ofSeconds(Objects.requireNonNullElse(timeoutSeconds, 300));
    }
}
