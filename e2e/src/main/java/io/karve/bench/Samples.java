package io.karve.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Times of one measure, in microseconds, in the order they were taken. */
final class Samples {
    private final List<Long> micros = new ArrayList<>();

    void add(String lines) {
        lines.lines().map(Long::valueOf).forEach(micros::add);
    }

    double medianMillis() {
        return percentileMillis(50);
    }

    private double percentileMillis(int percent) {
        List<Long> sorted = micros.stream().sorted().toList();
        return sorted.get(Math.round((sorted.size() - 1) * percent / 100f)) / 1000.0;
    }

    @Override
    public String toString() {
        return String.format(
                Locale.ROOT,
                "%.1f (%.1f to %.1f; %.1f)",
                medianMillis(),
                percentileMillis(10),
                percentileMillis(90),
                micros.getFirst() / 1000.0);
    }
}
