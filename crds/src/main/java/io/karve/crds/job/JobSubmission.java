package io.karve.crds.job;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What only the gateway knows of a command's job. It is in the spec because a create drops the status. */
public record JobSubmission(
        @Required @Min(1) @Max(JobSubmission.LARGEST) @JsonPropertyDescription("The id that sbatch printed.")
        long jobId,

        @Required @JsonPropertyDescription("The Unix user who submitted the job.")
        JobOwner owner,

        @Required @JsonPropertyDescription("The host that sbatch ran on.")
        String host,

        @JsonPropertyDescription("The node whose agent vouched for the user; absent if it came with a kubeconfig.")
        @Nullable
        String node,

        @JsonPropertyDescription(
                "The tenant's namespace that it came through with a kubeconfig, whose pull secrets it uses.")
        @Nullable
        String tenant,

        @JsonPropertyDescription("The folder that sbatch ran in; absent if it came with a kubeconfig.") @Nullable
        String dir,

        @JsonPropertyDescription("The file that sbatch read the script from, on that host.") @Nullable
        String scriptPath,

        @Required @Min(0) @Max(511) @JsonPropertyDescription("The submitter's umask.")
        int umask,

        @Required
        @Min(-1)
        @Max(JobSubmission.LARGEST)
        @JsonPropertyDescription("The submitter's stack limit in bytes; -1 is unlimited.")
        long stackBytes,

        @JsonPropertyDescription("The submitter's other soft limits that --propagate has named; -1 is unlimited.")
        @Nullable
        Map<String, Long> limits,

        @JsonPropertyDescription("Whether the environment goes on top of the user's login environment.")
        boolean loginEnvironment,

        @JsonPropertyDescription("The exported environment, compressed and in base64.") @Nullable
        String environment) {
    /** A bound below the largest long that a schema's floating-point maximum can hold. */
    private static final double LARGEST = 9e18;
}
