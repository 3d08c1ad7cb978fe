package io.karve.protocol.gateway;

import io.karve.protocol.launch.Batch;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A job as sbatch sends it.
 *
 * @param options the request by field: command line, variables and directives, already merged
 * @param dir the caller's folder; absent with a kubeconfig, where it means nothing on the nodes
 * @param script the path of the file that was read, if it was one
 */
public record Submission(
        Map<String, String> options,
        Batch batch,
        String host,
        @Nullable String dir,
        @Nullable String script) {
    public Submission(Map<String, String> options, Batch batch, String host, @Nullable String dir) {
        this(options, batch, host, dir, null);
    }
}
