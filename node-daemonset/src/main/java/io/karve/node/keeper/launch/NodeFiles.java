package io.karve.node.keeper.launch;

import io.karve.core.job.Attempt;
import io.karve.jobspec.value.Environment;
import io.karve.node.dialects.JobDescription;
import io.karve.node.dialects.JobDescriptions;
import io.karve.node.keeper.linux.Trees;
import io.karve.protocol.launch.Launch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The files in which a dialect lists a job's nodes. They are the keeper's, in a folder that no user can write. */
public final class NodeFiles {
    private final Path parent;

    NodeFiles(Path parent) {
        this.parent = parent;
    }

    /** Each file appears whole, since a job that outlived the last keeper may be reading it. */
    public void write(Launch launch) throws IOException {
        for (Map.Entry<String, String> file : filesOf(launch).entrySet()) {
            Path folder = Files.createDirectories(folderOf(launch.attempt()));
            Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
            Path draft = Files.writeString(folder.resolve(".draft"), file.getValue());
            Files.setPosixFilePermissions(draft, PosixFilePermissions.fromString("rw-r--r--"));
            Files.move(draft, folder.resolve(file.getKey()), StandardCopyOption.ATOMIC_MOVE);
        }
    }

    /** Those that hold the files' paths. */
    public Environment variables(Launch launch) {
        var paths = new TreeMap<>(filesOf(launch));
        paths.replaceAll(
                (variable, _) -> folderOf(launch.attempt()).resolve(variable).toString());
        return Environment.of(paths);
    }

    void discard(Attempt attempt) throws IOException {
        if (Files.isDirectory(folderOf(attempt))) {
            Trees.remove(folderOf(attempt));
        }
    }

    private static Map<String, String> filesOf(Launch launch) {
        Optional<JobDescription> description = JobDescriptions.of(launch);
        return description.isEmpty() ? Map.of() : description.get().files(launch);
    }

    private Path folderOf(Attempt attempt) {
        return parent.resolve("files-" + attempt);
    }
}
