package io.karve.node.keeper.launch;

import io.karve.jobspec.value.Environment;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** One of the admin's command lines. It runs with the keeper's rights, outside any job, and with no user's environment. */
public record AdminScript(String title, String command, Environment variables, Duration timeout) {
    private static final System.Logger LOG = System.getLogger(AdminScript.class.getName());
    private static final int MOST_QUOTED = 200;

    /** Says in one line how it failed, if it did. */
    public Optional<String> run() {
        var script = ShellScript.asKeeper()
                .line("exec >&2")
                .exec(
                        variables.with("PATH", CommandPath.SYSTEM),
                        List.of("/bin/sh", "-c", command.replace("\r\n", "\n")));
        try {
            Errand errand = Errand.run(Place.BESIDE_KEEPER, script, timeout, title);
            if (errand.exit().isSuccess()) {
                return Optional.empty();
            }
            String failure = title + " failed with status " + errand.exit().shellStatus();
            LOG.log(System.Logger.Level.WARNING, failure + "\n" + errand.error());
            String last = errand.error()
                    .substring(errand.error().lastIndexOf('\n') + 1)
                    .replaceAll("\\p{Cc}", " ");
            return Optional.of(
                    last.isEmpty()
                            ? failure
                            : failure + ": " + last.substring(0, Math.min(last.length(), MOST_QUOTED)));
        } catch (IOException e) {
            LOG.log(System.Logger.Level.WARNING, title + ": " + e.getMessage());
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }
}
