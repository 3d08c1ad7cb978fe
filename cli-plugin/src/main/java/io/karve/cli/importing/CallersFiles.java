package io.karve.cli.importing;

import io.karve.cli.command.Caller;
import io.karve.cli.slurmconf.ConfFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The files that the caller can read. */
record CallersFiles(Caller caller) implements ConfFiles {
    @Override
    public byte[] read(String path, int limit) throws IOException {
        return caller.read(path, limit);
    }

    @Override
    public List<String> list(String folder) throws IOException {
        Path path = Path.of(caller.workingDir()).resolve(folder);
        if (!Files.isDirectory(path)) {
            return List.of();
        }
        try (var entries = Files.list(path)) {
            return entries.map(entry -> entry.getFileName().toString()).toList();
        }
    }
}
