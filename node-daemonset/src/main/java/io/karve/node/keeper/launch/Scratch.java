package io.karve.node.keeper.launch;

import io.karve.jobspec.value.Dialect;
import io.karve.jobspec.value.Environment;
import io.karve.protocol.launch.Launch;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.UUID;

/**
 * A TMPDIR of a script's own. Scripts for Grid Engine count on that, and give their files fixed names there. The user makes
 * and removes it, and the keeper only notes its path, which so outlives a keeper.
 */
public final class Scratch {
    private static final String VARIABLE = "TMPDIR";
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    private final Path notes;

    Scratch(Path notes) {
        this.notes = notes;
    }

    /** Has the launch make a folder in the environment's TMPDIR, if the job is to have one. Gives the job's environment. */
    Environment prepare(Launch launch, Environment environment, ShellScript begun) throws IOException {
        if (launch.dialect() != Dialect.SGE) {
            return environment;
        }
        String parent =
                environment.get(VARIABLE).filter(dir -> dir.startsWith("/")).orElse("/tmp");
        // Others may write there too, and must not guess the name.
        String folder = parent + "/job-" + launch.attempt() + "-"
                + Long.toHexString(UUID.randomUUID().getLeastSignificantBits());
        Files.writeString(noteOf(launch), folder);
        var _ = begun.line(
                "mkdir -m 700 %s 2>/dev/null || fail %s", folder, "cannot make the job's TMPDIR in " + parent);
        return environment.with(VARIABLE, folder);
    }

    /** Returns at once, since a large folder takes long. */
    public void remove(Launch launch) throws IOException {
        if (launch.dialect() == Dialect.SGE && Files.exists(noteOf(launch))) {
            String folder = Files.readString(noteOf(launch));
            Files.delete(noteOf(launch));
            var script = ShellScript.as(launch.owner()).line("exec rm -rf --one-file-system %s", folder);
            Thread.startVirtualThread(() -> {
                try {
                    var _ = Errand.run(Place.BESIDE_KEEPER, script, PATIENCE, "removing " + folder);
                } catch (IOException e) {
                    System.getLogger(Scratch.class.getName()).log(Level.WARNING, "job " + launch.attempt() + ": " + e);
                }
            });
        }
    }

    private Path noteOf(Launch launch) {
        return notes.resolve("scratch-" + launch.attempt());
    }
}
