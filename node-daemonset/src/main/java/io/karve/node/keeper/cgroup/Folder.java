package io.karve.node.keeper.cgroup;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.karve.node.keeper.linux.Counts;
import io.karve.node.keeper.linux.Shell;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** One cgroup in one hierarchy. It may vanish at any moment, and then reads as empty. */
record Folder(Path path) {
    private static final Comparator<String> LIKELY_FOLDERS_FIRST =
            Comparator.comparing(name -> name.contains(".") || name.contains("_") || name.equals("tasks"));

    Folder child(String name) {
        return new Folder(path.resolve(name));
    }

    Folder parent() {
        return new Folder(Objects.requireNonNull(path.getParent()));
    }

    Folder part(int number) {
        return child(number == Group.SCRIPT ? "script" : "step-" + number);
    }

    boolean exists() {
        return Files.exists(path);
    }

    boolean has(String file) {
        return Files.exists(path.resolve(file));
    }

    void make() throws IOException {
        if (!path.toFile().mkdir() && !exists()) {
            Files.createDirectories(path);
        }
    }

    void write(String file, Object value) throws IOException {
        try (var channel = FileChannel.open(path.resolve(file), StandardOpenOption.WRITE)) {
            channel.write(UTF_8.encode(value.toString()));
        } catch (IOException e) {
            throw new IOException("cannot write " + value + " to " + path.resolve(file) + ": " + e, e);
        }
    }

    /** For a file that depends on how the kernel was built, or a cgroup that may be gone. */
    void writeIfPresent(String file, Object value) throws IOException {
        try {
            if (has(file)) {
                write(file, value);
            }
        } catch (IOException e) {
            if (has(file)) {
                throw e;
            }
        }
    }

    String read(String file) throws IOException {
        try {
            return Files.readString(path.resolve(file)).strip();
        } catch (NoSuchFileException _) {
            // A second look might find a cgroup that has been made since.
            return "";
        } catch (IOException e) {
            if (has(file)) {
                throw e;
            }
            return "";
        }
    }

    /** 0 where there is no such file. */
    long number(String file) throws IOException {
        String text = read(file);
        return text.isEmpty() ? 0 : Long.parseLong(text);
    }

    Counts counts(String file) throws IOException {
        return Counts.parse(read(file));
    }

    /** Whether the file has counted a kill for want of memory. */
    boolean countsOomKill(String file) throws IOException {
        return counts(file).get("oom_kill") > 0;
    }

    /** The shell command by which the shell that runs it enters this cgroup. */
    String entrance(String file) {
        return "echo 0 >" + Shell.quoted(path.resolve(file).toString());
    }

    /** This cgroup and all beneath it, the deepest first. */
    List<Folder> tree() {
        var tree = new ArrayList<Folder>();
        children().forEach(child -> tree.addAll(child.tree()));
        tree.add(this);
        return tree;
    }

    /** The kernel makes an inode for each control file that is looked at, so the count of links says when to stop looking. */
    private List<Folder> children() {
        String[] names = countChildren() == 0 ? null : path.toFile().list();
        if (names == null) {
            return List.of();
        }
        // Counted again, so that one which was made meanwhile takes no other's place.
        return Stream.of(names)
                .sorted(LIKELY_FOLDERS_FIRST)
                .map(this::child)
                .filter(child -> Files.isDirectory(child.path))
                .limit(countChildren())
                .toList();
    }

    private int countChildren() {
        try {
            return Math.max(0, (int) Files.getAttribute(path, "unix:nlink") - 2);
        } catch (IOException gone) {
            return 0;
        }
    }

    List<Long> ownProcesses() throws IOException {
        return read("cgroup.procs").lines().map(Long::valueOf).toList();
    }

    Set<Long> processes() throws IOException {
        var processes = new HashSet<Long>();
        for (Folder folder : tree()) {
            processes.addAll(folder.ownProcesses());
        }
        return processes;
    }

    void remove() throws IOException {
        if (!path.toFile().delete()) {
            for (Folder folder : tree()) {
                Files.deleteIfExists(folder.path);
            }
        }
    }
}
