package io.karve.operator.overview;

import io.karve.operator.loop.Loop;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Answers that all who ask at about the same time share. Each is kept for several times as long as it took to make, so
 * that any number of readers can take only a small part of the operator's time.
 */
final class Shared<K, V> {
    private static final int KEPT_PER_WORK = 5;
    private static final Duration SHORTEST = Duration.ofSeconds(1);
    private static final Duration LONGEST = Duration.ofMinutes(1);

    private final Function<K, V> make;
    private final Map<K, CompletableFuture<V>> answers = new ConcurrentHashMap<>();

    Shared(Function<K, V> make) {
        this.make = make;
    }

    /** For a question that is always the same. */
    static <V> Supplier<V> one(Supplier<V> make) {
        var shared = new Shared<Boolean, V>(_ -> make.get());
        return () -> shared.get(true);
    }

    V get(K question) {
        var mine = new CompletableFuture<V>();
        CompletableFuture<V> theirs = answers.putIfAbsent(question, mine);
        if (theirs != null) {
            return Loop.await(theirs.copy(), "the operator is busy");
        }
        long began = System.nanoTime();
        try {
            V answer = make.apply(question);
            mine.complete(answer);
            return answer;
        } catch (RuntimeException e) {
            mine.completeExceptionally(e);
            throw e;
        } finally {
            long kept = Math.clamp(KEPT_PER_WORK * (System.nanoTime() - began), SHORTEST.toNanos(), LONGEST.toNanos());
            CompletableFuture.delayedExecutor(kept, TimeUnit.NANOSECONDS, Runnable::run)
                    .execute(() -> answers.remove(question, mine));
        }
    }
}
