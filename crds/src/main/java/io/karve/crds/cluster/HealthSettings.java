package io.karve.crds.cluster;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Size;
import org.jspecify.annotations.Nullable;

public record HealthSettings(
        @Size(max = ScriptSettings.LONGEST)
        @Pattern(ScriptSettings.NO_SHEBANG)
        @JsonPropertyDescription(
                "A command line that /bin/sh runs as root on each compute node, which takes no jobs while it fails. Default: none.")
        @Nullable
        String script,

        @Default("" + HealthSettings.INTERVAL)
        @Min(1)
        @Max(86400)
        @JsonPropertyDescription("Seconds from one run of the script to the next.")
        Integer intervalSeconds,

        @Default("" + HealthSettings.TIMEOUT)
        @Min(1)
        @Max(86400)
        @JsonPropertyDescription("Seconds after which the script is killed, and has failed.")
        Integer timeoutSeconds,

        @Default("" + HealthSettings.MOST_DRAINED)
        @Min(1)
        @Max(100)
        @JsonPropertyDescription(
                "The part of the compute nodes that the script may drain at once, and at least one. Further ones stay in service.")
        Integer maxDrainedPercent,

        @Default("" + HealthSettings.UNKILLABLE)
        @Min(1)
        @Max(86400)
        @JsonPropertyDescription(
                "Seconds for which a job's processes may outlive SIGKILL before their node is drained.")
        Integer unkillableSeconds,

        @Default("true")
        @JsonPropertyDescription("Whether a node that loses a GPU is drained. Otherwise it goes on with the rest.")
        Boolean drainOnLostGpu) {
    private static final int INTERVAL = 300;
    private static final int TIMEOUT = 60;
    private static final int MOST_DRAINED = 34;
    private static final int UNKILLABLE = 60;
    static final HealthSettings DEFAULT = new HealthSettings(null, INTERVAL, TIMEOUT, MOST_DRAINED, UNKILLABLE, true);

    public HealthSettings {
        intervalSeconds = requireNonNullElse(intervalSeconds, INTERVAL);
        timeoutSeconds = requireNonNullElse(timeoutSeconds, TIMEOUT);
        maxDrainedPercent = requireNonNullElse(maxDrainedPercent, MOST_DRAINED);
        unkillableSeconds = requireNonNullElse(unkillableSeconds, UNKILLABLE);
        drainOnLostGpu = requireNonNullElse(drainOnLostGpu, true);
    }
}
