package io.karve.node.keeper.launch;

import io.karve.node.keeper.waiting.Waits;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The groups of the users who are launching things, so that a burst of launches asks NSS once. No launch waits for this. */
final class RecentGroups {
    private static final Duration KEPT = Duration.ofSeconds(10);
    private static final Duration RENEWED = KEPT.dividedBy(2);

    /** They go on a command line. */
    private static final int MOST_CHARS = 16_384;

    private record Known(String groups, long askedAt) {
        boolean isOlderThan(Duration age) {
            return System.nanoTime() - askedAt > age.toNanos();
        }
    }

    private static final Map<Long, Known> KNOWN = new ConcurrentHashMap<>();
    private static final Set<Long> ASKING = ConcurrentHashMap.newKeySet();

    private RecentGroups() {}

    /** As in "+100,+2000", where a plus says that it is a number and no name. */
    static Optional<String> of(long uid) {
        Optional<Known> known = Optional.ofNullable(KNOWN.get(uid));
        if (known.filter(last -> !last.isOlderThan(RENEWED)).isEmpty() && ASKING.add(uid)) {
            Waits.soon(() -> learn(uid));
        }
        return known.filter(last -> !last.isOlderThan(KEPT)).map(Known::groups);
    }

    private static void learn(long uid) {
        long asked = System.nanoTime();
        try {
            // Its own limit, since it would outlive a keeper that leaves while NSS hangs.
            var script =
                    ShellScript.asKeeper().line("exec timeout -s KILL " + KEPT.toSeconds() + " id -G -- %s", "+" + uid);
            Errand answer = Errand.run(Place.BESIDE_KEEPER, script, KEPT.multipliedBy(2), "looking up groups");
            String numbers = answer.output().text().strip();
            if (answer.exit().isSuccess() && numbers.length() <= MOST_CHARS && numbers.matches("\\d[\\d ]*")) {
                KNOWN.put(uid, new Known("+" + numbers.replace(" ", ",+"), asked));
            } else {
                KNOWN.remove(uid);
            }
        } catch (IOException e) {
            KNOWN.remove(uid);
        } finally {
            ASKING.remove(uid);
        }
    }
}
