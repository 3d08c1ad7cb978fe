package io.karve.protocol.launch;

import org.jspecify.annotations.Nullable;

/**
 * Where a process runs, reads and writes, with name patterns filled in. A path that is {@code ~} or starts with
 * {@code ~/} is under the user's home, which only the node knows; a relative one is under the working folder.
 *
 * @param script the file that sbatch read, which is only shown
 */
public record JobFiles(
        String workingDir,
        String input,
        String output,
        String error,
        boolean append,
        @Nullable String script) {
    public JobFiles(String workingDir, String input, String output, String error, boolean append) {
        this(workingDir, input, output, error, append, null);
    }
}
