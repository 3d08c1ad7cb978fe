package io.karve.core.simulation;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.PriorityQueue;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** The simulation's clock, its chance, and what is due to happen. */
final class Timeline {
    private static final int TRACE_LENGTH = 400;

    private record Due(Instant at, long order, Runnable action) {}

    private final PriorityQueue<Due> due =
            new PriorityQueue<>(Comparator.comparing(Due::at).thenComparingLong(Due::order));
    private final Deque<Supplier<String>> trace = new ArrayDeque<>();
    private final SplittableRandom random;
    private Instant now = Instant.parse("2030-01-01T00:00:00Z");
    private long order;

    Timeline(long seed) {
        random = new SplittableRandom(seed);
    }

    Instant now() {
        return now;
    }

    boolean chance(double probability) {
        return random.nextDouble() < probability;
    }

    /** Both ends included. */
    int between(int least, int most) {
        return random.nextInt(least, most + 1);
    }

    <T> T oneOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    Duration upTo(Duration most) {
        return Duration.ofMillis(random.nextLong(most.toMillis() + 1));
    }

    /** Mostly a moment, and sometimes long enough for a fault to fall into it. */
    Duration lag() {
        return upTo(chance(0.15) ? Duration.ofSeconds(4) : Duration.ofMillis(20));
    }

    void after(Duration delay, Runnable action) {
        at(now.plus(delay), action);
    }

    void at(Instant time, Runnable action) {
        due.add(new Due(time, order++, action));
    }

    /** Does the next thing, and returns false if there was none. */
    boolean step() {
        Due next = due.poll();
        if (next == null) {
            return false;
        }
        now = next.at();
        next.action().run();
        return true;
    }

    void note(String who, Object what) {
        Instant at = now;
        trace.addLast(() -> at + " " + who + ": " + what);
        if (trace.size() > TRACE_LENGTH) {
            trace.removeFirst();
        }
    }

    String trace() {
        return trace.stream().map(Supplier::get).collect(Collectors.joining("\n"));
    }
}
