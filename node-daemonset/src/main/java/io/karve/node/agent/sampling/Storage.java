package io.karve.node.agent.sampling;

import io.karve.node.keeper.linux.Mount;
import io.karve.protocol.samples.FileSystem;
import io.karve.protocol.samples.Metric;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * How full the host's file systems are. Each is asked on a thread of its own, which nobody waits for, and is not asked
 * again before it has answered. So one that hangs is missing, and holds up nothing.
 */
final class Storage {
    private static final Set<String> LOCAL = Set.of("ext2", "ext3", "ext4", "xfs", "btrfs", "f2fs", "zfs");
    private static final Set<String> SHARED = Set.of(
            "nfs",
            "nfs4",
            "lustre",
            "gpfs",
            "beegfs",
            "ceph",
            "cifs",
            "smb3",
            "panfs",
            "wekafs",
            "fuse.glusterfs",
            "fuse.ceph-fuse",
            "fuse.daos");
    private static final Duration BETWEEN_LOCAL = Duration.ofMinutes(1);
    /** Every node asks, and Lustre passes each question to all of its servers. */
    private static final Duration BETWEEN_SHARED = Duration.ofMinutes(5);
    /** A login node may have a mount for each user. */
    private static final int MOST = 64;

    private final Path root;
    private final Function<File, Space> ask;
    private final Map<String, Watch> watches = new HashMap<>();
    private Instant listed = Instant.EPOCH;

    /** In bytes. A size of 0 is no answer. */
    record Space(long size, long used) {
        static Space of(File folder) {
            long size = folder.getTotalSpace();
            return new Space(size, Math.max(0, size - folder.getFreeSpace()));
        }
    }

    private static final class Watch {
        final Mount mount;
        Instant asked = Instant.EPOCH;
        CompletableFuture<Space> question = CompletableFuture.completedFuture(new Space(0, 0));
        boolean told;

        Watch(Mount mount) {
            this.mount = mount;
        }

        boolean isShared() {
            return SHARED.contains(mount.type());
        }
    }

    /** What was learnt in one look: of the local file systems together, and the shared ones that have newly answered. */
    record Look(Map<Metric, Double> local, List<FileSystem> shared) {}

    Storage(Path root, Function<File, Space> ask) {
        this.root = root;
        this.ask = ask;
    }

    /** Never waits for a file system. */
    synchronized Look look(Instant now) {
        var found = new Look(new EnumMap<>(Metric.class), new ArrayList<>());
        watches.values().forEach(watch -> add(watch, found));
        if (!listed.plus(BETWEEN_LOCAL).isAfter(now)) {
            listed = now;
            list();
            watches.values().forEach(watch -> askIfDue(watch, now));
        }
        return found;
    }

    /** A new operator knows nothing of them. */
    synchronized void tellAgain() {
        watches.values().forEach(watch -> watch.told = false);
    }

    private static void add(Watch watch, Look found) {
        Space space = watch.question.getNow(new Space(0, 0));
        if (space.size() > 0 && !watch.isShared()) {
            found.local().merge(Metric.DISK_SIZE, (double) space.size(), Double::sum);
            found.local().merge(Metric.DISK_USED, (double) space.used(), Double::sum);
        } else if (space.size() > 0 && !watch.told) {
            watch.told = true;
            Mount mount = watch.mount;
            found.shared().add(new FileSystem(mount.source(), mount.type(), mount.point(), space.size(), space.used()));
        }
    }

    /** Process 1 has the host's mounts, also where the agent has a pod's. */
    private void list() {
        var mounts = new HashMap<String, Mount>();
        table().stream()
                .filter(mount -> LOCAL.contains(mount.type()) || SHARED.contains(mount.type()))
                .sorted(Comparator.comparingInt(mount -> mount.point().length()))
                .forEach(mount -> {
                    if (mounts.size() < MOST) {
                        mounts.putIfAbsent(volumeOf(mount), mount);
                    }
                });
        watches.entrySet()
                .removeIf(known -> known.getValue().question.isDone()
                        && !known.getValue().mount.equals(mounts.get(known.getKey())));
        mounts.forEach((volume, mount) -> watches.computeIfAbsent(volume, _ -> new Watch(mount)));
    }

    private List<Mount> table() {
        try {
            return Mount.allIn(root.resolve("proc/1/mountinfo"));
        } catch (IOException _) {
            return List.of();
        }
    }

    /** The same for a file system's bind mounts, a btrfs's subvolumes, and the datasets of a ZFS pool. */
    private static String volumeOf(Mount mount) {
        return switch (mount.type()) {
            case "zfs" -> mount.source().split("/", 2)[0];
            case "btrfs" -> mount.source();
            default -> mount.device();
        };
    }

    private void askIfDue(Watch watch, Instant now) {
        if (watch.question.isDone()
                && !(watch.isShared() && watch.asked.plus(BETWEEN_SHARED).isAfter(now))) {
            var folder = new File(root.resolve("proc/1/root").toFile(), watch.mount.point());
            watch.asked = now;
            watch.told = false;
            watch.question = CompletableFuture.supplyAsync(
                    () -> ask.apply(folder),
                    task -> Thread.ofPlatform().daemon().name("statfs").start(task));
        }
    }
}
