package io.karve.chaos;

import io.karve.chaos.check.Evidence;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Starts again what has died, as a kubelet would. An agent has no reason to die by itself, so that is noted. */
final class Supervisor {
    private static final Duration PERIOD = Duration.ofMillis(500);

    private final Site site;
    private final Set<String> keptDown = ConcurrentHashMap.newKeySet();
    private final Map<String, Optional<ProcessHandle>> lastSeen = new HashMap<>();

    Supervisor(Site site) {
        this.site = site;
    }

    void run(Latch over) throws IOException, InterruptedException {
        var names = Stream.concat(
                        Stream.of("etcd", "apiserver", "postgres", "operator", "operator-2"),
                        site.nodes().stream().map(node -> "agent-" + node))
                .toList();
        while (!over.opensWithin(PERIOD)) {
            for (String name : names) {
                lookAfter(name);
            }
        }
    }

    private synchronized void lookAfter(String name) throws IOException, InterruptedException {
        // A process does not show its command line while it execs, so the one that was started is watched.
        if (keptDown.contains(name)
                || lastSeen.computeIfAbsent(name, site.lab()::processOf)
                        .filter(ProcessHandle::isAlive)
                        .isPresent()) {
            return;
        }
        if (name.startsWith("agent")) {
            site.note(Evidence.LEFTOVERS, name + " died by itself at " + Instant.now());
        }
        bringBack(name);
    }

    synchronized void keepDown(String name) {
        keptDown.add(name);
    }

    synchronized void bringBack(String name) throws IOException, InterruptedException {
        if (!name.startsWith("keeper")) {
            site.lab().relaunch(name);
            lastSeen.put(name, ProcessHandle.of(site.lab().pidOf(name)));
        }
        keptDown.remove(name);
    }
}
