package io.karve.node.keeper.launch;

import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;

/** Bounds the errands that run at once for one party, since each takes processes and memory that no job pays for. */
final class Turns<K> {
    interface Work<T> {
        T run() throws IOException;
    }

    private final int atOnce;
    private final Map<K, Semaphore> parties = new ConcurrentHashMap<>();

    Turns(int atOnce) {
        this.atOnce = atOnce;
    }

    <T> T take(K party, Work<T> work) throws IOException {
        Semaphore turn = parties.computeIfAbsent(party, _ -> new Semaphore(atOnce, true));
        turn.acquireUninterruptibly();
        try {
            return work.run();
        } finally {
            turn.release();
        }
    }
}
