package io.karve.chaos;

import java.io.IOException;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Threads that are waited for together. The campaign means nothing if one of them fails, so that ends it. */
final class Crew {
    interface Work {
        void run() throws IOException, InterruptedException;
    }

    private final Queue<Thread> threads = new ConcurrentLinkedQueue<>();

    void start(Work work) {
        threads.add(Thread.ofPlatform().daemon().start(() -> {
            try {
                work.run();
            } catch (IOException | InterruptedException | RuntimeException e) {
                System.err.println("dev: the campaign itself has failed: " + e);
                System.exit(2);
            }
        }));
    }

    boolean isDone() {
        return threads.stream().noneMatch(Thread::isAlive);
    }

    void join() throws InterruptedException {
        for (Thread thread : threads) {
            thread.join();
        }
    }
}
