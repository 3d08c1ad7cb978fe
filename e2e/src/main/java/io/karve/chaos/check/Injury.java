package io.karve.chaos.check;

import java.time.Instant;

/** One fault that was injected, and for how long. */
public record Injury(String kind, String target, Instant from, Instant to) {
    static Injury parse(String line) {
        String[] word = line.split(" ", -1);
        return new Injury(word[0], word[1], Instant.parse(word[2]), Instant.parse(word[3]));
    }

    public String line() {
        return kind + " " + target + " " + from + " " + to;
    }

    boolean overlaps(Instant start, Instant end) {
        return !from.isAfter(end) && !to.isBefore(start);
    }
}
