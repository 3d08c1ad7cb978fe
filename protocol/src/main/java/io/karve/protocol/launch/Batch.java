package io.karve.protocol.launch;

import io.karve.jobspec.value.Bytes;
import io.karve.jobspec.value.Environment;
import java.util.List;

/**
 * A job's script and what it starts with.
 *
 * @param script as submitted, less a byte-order mark, CRLF line ends and blank lines before the {@code #!}
 * @param loginEnvironment whether {@code environment} goes on top of the user's login environment, built on the node
 */
public record Batch(
        Bytes script, List<String> args, Environment environment, boolean loginEnvironment, ProcessLimits limits) {
    /** With these variables added, and winning. */
    public Batch with(Environment variables) {
        return new Batch(script, args, environment.with(variables), loginEnvironment, limits);
    }
}
