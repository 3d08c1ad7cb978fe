package io.karve.node.agent.discovery;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reading sys/ and proc/. */
public final class KernelFiles {
    private KernelFiles() {}

    /** The kernel writes -1 for a socket or NUMA node that the firmware did not name. */
    static int place(Path file) throws IOException {
        return Math.max(0, Integer.parseInt(read(file)));
    }

    /** The rest of the line that starts with the label. */
    public static Optional<String> labelled(String text, String label) {
        return text.lines()
                .filter(line -> line.startsWith(label))
                .map(line -> line.substring(label.length()).strip())
                .findFirst();
    }

    /** A line of meminfo. */
    public static Optional<Long> bytes(String text, String name) {
        return labelled(text, name + ":")
                .map(rest -> Long.parseLong(rest.replace("kB", "").strip()) << 10);
    }

    static String field(Path file, String name) throws IOException {
        return labelled(read(file), name + ":")
                .orElseThrow(() -> new IOException(file + " has no line \"" + name + "\""));
    }

    /** A kernel without NUMA, like a host without the GPU driver, has no such folder. */
    static List<Path> children(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            return List.of();
        }
        try (Stream<Path> children = Files.list(folder)) {
            return children.sorted().toList();
        }
    }

    static String read(Path file) throws IOException {
        return Files.readString(file).strip();
    }

    /** Empty for a file that this card or driver lacks, or refuses to fill. */
    public static String readIfAny(Path file) {
        try {
            return read(file);
        } catch (IOException e) {
            return "";
        }
    }
}
