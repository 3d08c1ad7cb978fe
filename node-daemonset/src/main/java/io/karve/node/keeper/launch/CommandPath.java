package io.karve.node.keeper.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.karve.jobspec.value.Environment;
import java.io.ByteArrayOutputStream;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Sees that a job finds Karve's commands, which are in this folder if they are on the node at all. */
public record CommandPath(@Nullable String folder) {
    /** For the system's own tools. */
    public static final String SYSTEM = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";

    static final String DEFAULT = "/usr/local/bin:/usr/bin:/bin";

    /** Puts the folder first on PATH, ahead of an installed Slurm's. */
    public Environment addTo(Environment environment) {
        Optional<String> path = environment.get("PATH");
        if (path.isEmpty()) {
            return addTo(environment.with("PATH", DEFAULT));
        }
        if (folder == null || (path.get() + ":").startsWith(folder + ":")) {
            return environment;
        }
        // As bytes, since the rest of PATH may not be UTF-8.
        byte[] entry = environment.without(name -> !name.equals("PATH")).toBytes();
        var joined = new ByteArrayOutputStream();
        joined.writeBytes(("PATH=" + folder + ":").getBytes(UTF_8));
        joined.write(entry, "PATH=".length(), entry.length - "PATH=".length());
        return environment.with(Environment.fromBytes(joined.toByteArray()));
    }
}
