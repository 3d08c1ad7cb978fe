package io.karve.operator.samples;

import io.karve.protocol.samples.FileSystem;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The shared file systems that nodes have seen of late, each once. */
final class SharedStorage {
    private static final Duration GOOD_FOR = Duration.ofMinutes(15);
    private static final int MOST = 1000;

    private record Seen(FileSystem system, Instant at) {}

    private final Map<String, Seen> bySource = new TreeMap<>();

    synchronized void hear(List<FileSystem> systems, Instant now) {
        for (FileSystem system : systems) {
            if (system.used() >= 0
                    && system.size() >= system.used()
                    && (bySource.size() < MOST || bySource.containsKey(system.source()))) {
                bySource.put(system.source(), new Seen(system, now));
            }
        }
    }

    synchronized List<FileSystem> all(Instant now) {
        bySource.values().removeIf(seen -> seen.at().plus(GOOD_FOR).isBefore(now));
        var distinct = new ArrayList<FileSystem>();
        for (Seen seen : bySource.values()) {
            if (distinct.stream().noneMatch(known -> areOne(known, seen.system()))) {
                distinct.add(seen.system());
            }
        }
        distinct.sort(Comparator.comparing(FileSystem::mountPoint));
        return distinct;
    }

    /** An automounter mounts each home by itself, and nothing but their figures tells that they share a volume. */
    private static boolean areOne(FileSystem one, FileSystem other) {
        return one.size() == other.size()
                && Math.abs(one.used() - other.used()) <= one.size() / 100
                && serverOf(one).equals(serverOf(other));
    }

    private static String serverOf(FileSystem system) {
        int path = system.source().lastIndexOf(":/");
        return path < 0 ? system.source() : system.source().substring(0, path);
    }
}
