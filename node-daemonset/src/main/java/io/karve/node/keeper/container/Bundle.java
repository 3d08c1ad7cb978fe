package io.karve.node.keeper.container;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import io.karve.core.job.Owner;
import io.karve.node.keeper.linux.OwnMounts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;

/**
 * What root prepares for the runtime: the image's layers under a small one in memory, and the configuration. No user can
 * reach any of it before it is done, so no link can change while it is followed.
 */
record Bundle(Path folder, Owner user) {
    private static final int MOST_LINKS = 40;
    private static final int MOST_TABLE_BYTES = 1 << 20;

    /** How far a path leads in the image. */
    private record Reached(Path path, boolean whole) {}

    Path root() {
        return folder.resolve("root");
    }

    /** The runtime's. */
    Path state() {
        return folder.resolve("state");
    }

    /**
     * In a mount namespace of its own.
     *
     * @param tables lines to put before the image's own, by the name of a file in /etc
     */
    void furnish(List<String> layers, RuntimeSpec spec, Map<String, String> tables) throws IOException {
        OwnMounts.mount("tmpfs", folder, "size=16m,nr_inodes=8192,mode=711");
        // The options of a mount must fit one page, which the layers' own paths need not.
        var lower = new ArrayList<String>();
        for (String layer : layers) {
            lower.add(Integer.toString(lower.size()));
            Files.createSymbolicLink(folder.resolve(lower.getLast()), Path.of(layer));
        }
        Files.createDirectory(folder.resolve("work"));
        Files.createDirectory(root());
        Files.setAttribute(Files.createDirectory(folder.resolve("upper")), "unix:mode", 0755);
        OwnMounts.mount("overlay", root(), "index=off,upperdir=upper,workdir=work,lowerdir=" + String.join(":", lower));
        give(Files.createDirectory(state()));
        for (var table : tables.entrySet()) {
            String target = "/etc/" + table.getKey();
            Path copy = Files.writeString(folder.resolve(table.getKey()), table.getValue());
            Files.writeString(copy, linesOf(reach(target)), ISO_8859_1, StandardOpenOption.APPEND);
            give(copy);
            spec.bind(copy.toString(), target);
        }
        // The runtime makes each mount point, as the user. It then makes the whole image read-only.
        for (String path : spec.newPaths()) {
            Reached reached = reach(path);
            if (!reached.whole() && Files.isDirectory(reached.path(), NOFOLLOW_LINKS)) {
                give(reached.path());
                Files.setAttribute(reached.path(), "unix:mode", 0755);
            }
        }
        give(Files.writeString(folder.resolve("config.json"), spec.toJson(root(), user)));
    }

    private static String linesOf(Reached table) throws IOException {
        boolean plain = table.whole()
                && Files.isRegularFile(table.path(), NOFOLLOW_LINKS)
                && Files.size(table.path()) <= MOST_TABLE_BYTES;
        return plain ? Files.readString(table.path(), ISO_8859_1) : "";
    }

    /** Follows links as if the image were the whole file system. What it gives is in the image, and has no link in it. */
    private Reached reach(String path) throws IOException {
        Deque<Path> ahead = new ArrayDeque<>();
        Path.of(path).forEach(ahead::addLast);
        Path at = root();
        int links = 0;
        while (!ahead.isEmpty()) {
            Path next = at.resolve(ahead.removeFirst()).normalize();
            if (!next.startsWith(root())) {
                continue;
            }
            if (!Files.exists(next, NOFOLLOW_LINKS)) {
                return new Reached(at, false);
            }
            if (!Files.isSymbolicLink(next)) {
                at = next;
            } else if (++links > MOST_LINKS) {
                throw new IOException(path + " leads through too many links in the image");
            } else {
                Path target = Files.readSymbolicLink(next);
                for (int i = target.getNameCount() - 1; i >= 0; i--) {
                    ahead.addFirst(target.getName(i));
                }
                at = target.isAbsolute() ? root() : at;
            }
        }
        return new Reached(at, true);
    }

    private void give(Path path) throws IOException {
        Files.setAttribute(path, "unix:gid", (int) user.gid(), NOFOLLOW_LINKS);
        Files.setAttribute(path, "unix:uid", (int) user.uid(), NOFOLLOW_LINKS);
    }
}
