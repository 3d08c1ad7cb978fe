package io.karve.node.agent.state;

import io.karve.node.keeper.linux.FullDisk;
import io.karve.protocol.link.Codec;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;

/** One value in a file that only the agent's user can read. A write is whole and on disk, or has not happened. */
public record StateFile<T>(Path path, Class<T> type) {
    public Optional<T> read() throws IOException {
        if (!Files.exists(path)) {
            return Optional.empty();
        }
        try {
            return Optional.of(Codec.json().decode(Files.readAllBytes(path), type));
        } catch (IOException e) {
            throw new IOException("cannot read " + path + "; remove it, and the agent will make it again", e);
        }
    }

    /** For a few bytes that never get fewer. It needs no room on the disk once the file exists. */
    public void overwrite(T value) throws IOException {
        if (Files.exists(path)) {
            FullDisk.overwrite(path, Codec.json().encode(value));
        } else {
            write(value);
        }
    }

    public void write(T value) throws IOException {
        Path fresh = path.resolveSibling(path.getFileName() + ".new");
        Files.deleteIfExists(fresh);
        Files.createFile(fresh, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        Files.write(fresh, Codec.json().encode(value), StandardOpenOption.WRITE, StandardOpenOption.SYNC);
        Files.move(fresh, path, StandardCopyOption.ATOMIC_MOVE);
        try (var folder = FileChannel.open(path.getParent())) {
            folder.force(true);
        }
    }
}
