package io.karve.node.agent.host;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Listing and linking. */
final class Folders {
    private Folders() {}

    /** Empty if there is no such folder. */
    static List<Path> list(Path folder) throws IOException {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.sorted().toList();
        } catch (NoSuchFileException e) {
            return List.of();
        }
    }

    /** Takes an old link's place at once, so the path is never missing. */
    static void link(Path link, Path target) throws IOException {
        Path fresh = link.resolveSibling("." + link.getFileName());
        Files.deleteIfExists(fresh);
        Files.move(Files.createSymbolicLink(fresh, target), link, StandardCopyOption.ATOMIC_MOVE);
    }

    /** Empty if it is no link, or no longer there. */
    static Optional<Path> target(Path link) {
        try {
            return Optional.of(Files.readSymbolicLink(link));
        } catch (IOException e) {
            return Optional.empty();
        }
    }
}
