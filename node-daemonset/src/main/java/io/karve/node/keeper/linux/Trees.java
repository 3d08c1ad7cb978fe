package io.karve.node.keeper.linux;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Folders with all that they hold. */
public final class Trees {
    private static final int AT_FDCWD = -100;
    private static final int RENAME_EXCHANGE = 2;

    private Trees() {}

    /** Each takes the other's name, in one step. */
    public static void exchange(Path one, Path other) throws IOException {
        try (var arena = Arena.ofConfined()) {
            Libc.RENAMEAT2.call(
                    AT_FDCWD,
                    arena.allocateFrom(one.toString()).address(),
                    AT_FDCWD,
                    arena.allocateFrom(other.toString()).address(),
                    RENAME_EXCHANGE);
        }
    }

    /** Follows no link. */
    public static void remove(Path folder) throws IOException {
        try (Stream<Path> tree = Files.walk(folder)) {
            for (Path path : tree.toList().reversed()) {
                Files.delete(path);
            }
        }
    }
}
