package io.karve.node.keeper.launch;

import io.karve.core.job.Attempt;
import io.karve.jobspec.request.Checkpointing;
import io.karve.jobspec.value.Environment;
import io.karve.jobspec.value.FileNames;
import io.karve.jobspec.value.JobId;
import io.karve.protocol.launch.Launch;
import io.karve.protocol.launch.ProcessLimits;
import io.karve.protocol.link.Codec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;

/** What a script that takes checkpoints was started with. It is kept on disk, so that the next keeper can ask for them too. */
public final class CheckpointSetups {
    /** The paths are absolute. Only a job with a checkpoint command has its environment here. */
    public record Setup(String workingDir, String error, String done, Environment environment, ProcessLimits limits) {}

    private final Path notes;

    CheckpointSetups(Path notes) {
        this.notes = notes;
    }

    /** Has the launch make the job's checkpoint folder, if it takes checkpoints. Gives the job's environment. */
    Environment prepare(
            Launch launch, UserPaths paths, ProcessLimits limits, Environment environment, ShellScript begun)
            throws IOException {
        Optional<Checkpointing> terms = Checkpointing.of(launch.options());
        if (terms.isEmpty()) {
            return environment;
        }
        JobId job = launch.attempt().job();
        var names = FileNames.ofJob(
                job,
                launch.name(),
                launch.owner().name(),
                launch.allocation().first().node(),
                terms.get().request().arrayTask().orElse(null));
        String folder = paths.resolve(names.expand(terms.get().folder()));
        // Named for the job, since the tasks of an array may share a folder.
        String done = folder + "/.done-" + job;
        var _ = begun.line(
                "(umask " + Integer.toOctalString(limits.umask() & 0777) + "; mkdir -p -- %s) 2>/dev/null || fail %s",
                folder,
                "cannot make the checkpoint folder " + folder + "; give another with --checkpoint-dir");
        Environment whole =
                environment.with(Checkpointing.FOLDER_VARIABLE, folder).with(Checkpointing.DONE_VARIABLE, done);
        var setup = new Setup(
                paths.workingDir(),
                paths.resolve(launch.files().error()),
                done,
                terms.get().command().isPresent() ? whole : Environment.EMPTY,
                limits);
        discard(launch.attempt());
        Path note = Files.createFile(
                noteOf(launch.attempt()),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        Files.write(note, Codec.json().encode(setup));
        return whole;
    }

    public Setup of(Attempt attempt) throws IOException {
        return Codec.json().decode(Files.readAllBytes(noteOf(attempt)), Setup.class);
    }

    void discard(Attempt attempt) throws IOException {
        Files.deleteIfExists(noteOf(attempt));
    }

    private Path noteOf(Attempt attempt) {
        return notes.resolve("checkpoints-" + attempt);
    }
}
