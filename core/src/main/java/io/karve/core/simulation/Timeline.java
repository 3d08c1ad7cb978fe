package io.karve.core.simulation;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** The simulation's clock, its chance, and what is due to happen. */
final class Timeline {
    private record Due(Instant at, long order, Runnable action) implements Comparable<Due> {
        @Override
        public int compareTo(Due other) {
            int byTime = at.compareTo(other.at);
            return byTime != 0 ? byTime : Long.compare(order, other.order);
        }
    }

    private record Note(Instant at, String who, Object what) {}

    private final PriorityQueue<Due> due = new PriorityQueue<>();
    private final List<Note> notes = new ArrayList<>();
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

    /** A time that has passed means now. */
    void at(Instant time, Runnable action) {
        due.add(new Due(time.isBefore(now) ? now : time, order++, action));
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
        notes.add(new Note(now, who, what));
    }

    /** Since that time, or the last note if that is later. */
    Duration quietSince(Instant time) {
        return Duration.between(notes.isEmpty() || notes.getLast().at.isBefore(time) ? time : notes.getLast().at, now);
    }

    Stream<String> history() {
        return notes.stream().map(note -> note.at + " " + note.who + ": " + note.what);
    }
}
