package io.karve.node.keeper.cgroup;

import io.karve.node.keeper.linux.FullDisk;
import io.karve.node.keeper.linux.Mount;
import io.karve.protocol.link.Codec;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;

/**
 * The cgroups that hold a keeper's jobs. They are kept in its state folder, since its successor may be started in
 * another cgroup and must find the same jobs.
 *
 * @param paths one under v2; under v1, one for each controller
 */
record Bases(int version, List<String> paths) {
    /** Those of an earlier keeper if they still exist, else the ones of this name beneath the process's. */
    static Bases find(Path saved, String name, long process) throws IOException {
        if (Files.exists(saved) && Files.size(saved) > 0) {
            Bases earlier = Codec.json().decode(Files.readAllBytes(saved), Bases.class);
            if (earlier.folders().stream().allMatch(Folder::exists)) {
                return earlier;
            }
        }
        List<Mount> mounts = Mount.all();
        if (mounts.stream()
                .noneMatch(mount ->
                        mount.type().equals("cgroup") && mount.options().contains("memory"))) {
            return new Bases(
                    2,
                    List.of(V2Group.delegated(own("", process, mounts))
                            .child(name)
                            .path()
                            .toString()));
        }
        var paths = new ArrayList<String>();
        for (String controller : V1Group.CONTROLLERS) {
            paths.add(own(controller, process, mounts).child(name).path().toString());
        }
        return new Bases(1, paths);
    }

    /** A failure is the disk's. It stops the keeper, which must not conclude that it has no cgroups. */
    void save(Path file) {
        try {
            byte[] content = Codec.json().encode(this);
            if (!FullDisk.holds(file, content)) {
                Path draft = Files.write(file.resolveSibling(file.getFileName() + ".new"), content);
                Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    List<Folder> folders() {
        return paths.stream().map(path -> new Folder(Path.of(path))).toList();
    }

    /** The process's cgroup for a controller of v1, or with no controller its cgroup in v2. */
    private static Folder own(String controller, long process, List<Mount> mounts) throws IOException {
        return Membership.of(Long.toString(process)).stream()
                .filter(membership -> membership.controllers().contains(controller))
                .flatMap(membership -> membership.folder(mounts).stream())
                .findFirst()
                .orElseThrow(() -> new IOException(
                        controller.isEmpty()
                                ? "no cgroup is mounted"
                                : "the " + controller + " cgroup is not mounted"));
    }
}
