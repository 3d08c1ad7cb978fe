package io.karve.node.dialects;

import io.karve.core.hardware.Share;
import io.karve.protocol.launch.Launch;
import java.util.Map;

/** What a dialect tells a job about itself. Slurm's variables are there too, since srun and mpirun go by them. */
public interface JobDescription {
    /** For the script and for every step, on the node that holds this share. They win over the user's. */
    Map<String, String> variables(Launch launch, Share share);

    /** Those that the command knows better, and that the job gets where it has set none. */
    default Map<String, String> fallbacks(Launch launch) {
        return Map.of();
    }

    /** The text of files that every node has while it holds the job, by the variable that has the file's path. */
    Map<String, String> files(Launch launch);

    /** The variable for the submit folder. The keeper sets it for a job that has none, since only it knows the home. */
    String submitDirVariable();

    /** A variable that every job of the dialect has, and that nobody sets for another purpose. */
    String telltale();

    /** Whether the node sets this variable for some jobs, so that it is stale in any other. */
    boolean describesAJob(String variable);

    /** Whether the command sets it, so that it is stale in a job of another dialect. */
    boolean describesASubmission(String variable);
}
