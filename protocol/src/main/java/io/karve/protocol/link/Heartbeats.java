package io.karve.protocol.link;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The one timer for the heartbeats of all open links. A timed wait in each would set and cancel one for every message. */
final class Heartbeats {
    static final Set<Link> LINKS = ConcurrentHashMap.newKeySet();

    static {
        Thread.ofPlatform().daemon().name("heartbeats").start(Heartbeats::beat);
    }

    private Heartbeats() {}

    private static void beat() {
        while (true) {
            try {
                Thread.sleep(Link.HEARTBEAT);
                LINKS.forEach(Link::beat);
            } catch (InterruptedException | OutOfMemoryError e) {
                // Every link of the process depends on the next beat.
            }
        }
    }
}
