package io.karve.node.keeper.cgroup;

import io.karve.node.keeper.linux.Mount;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** A process's cgroup in one hierarchy. That of v2 has one controller, with no name. */
record Membership(List<String> controllers, Path cgroup) {
    /** The process is named as in /proc. */
    static List<Membership> of(String process) throws IOException {
        return Files.readAllLines(Path.of("/proc", process, "cgroup")).stream()
                .map(line -> line.split(":", 3))
                .map(fields -> new Membership(List.of(fields[1].split(",", -1)), Path.of(fields[2])))
                .toList();
    }

    boolean isUnified() {
        return controllers.contains("");
    }

    /** Empty if it is not mounted. */
    Optional<Folder> folder(List<Mount> mounts) {
        return mounts.reversed().stream()
                .filter(mount -> isUnified()
                        ? mount.type().equals("cgroup2")
                        : mount.type().equals("cgroup") && mount.options().containsAll(controllers))
                .filter(mount -> cgroup.startsWith(mount.root()))
                .map(mount -> new Folder(
                        Path.of(mount.point()).resolve(Path.of(mount.root()).relativize(cgroup))))
                .filter(Folder::exists)
                .findFirst();
    }
}
