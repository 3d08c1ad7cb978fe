package io.karve.e2e.soak;

import java.util.ArrayList;
import java.util.List;

/** The readings of one quantity through a soak, at even times. */
final class Series {
    private static final double GROWTH_ALLOWED = 1.1;

    private final String name;
    private final long noise;
    private final List<Long> readings = new ArrayList<>();

    /** @param noise how far a small quantity may move without a trend */
    Series(String name, long noise) {
        this.name = name;
        this.noise = noise;
    }

    void add(long reading) {
        readings.add(reading);
    }

    /** The first quarter does not count, since caches fill and ended jobs are kept for some minutes. */
    boolean isFlat() {
        return quarter(4) <= quarter(2) * GROWTH_ALLOWED + noise;
    }

    private long quarter(int number) {
        List<Long> sorted = readings.subList(readings.size() * (number - 1) / 4, readings.size() * number / 4).stream()
                .sorted()
                .toList();
        return sorted.get(sorted.size() / 2);
    }

    @Override
    public String toString() {
        return "%-32s %8d %8d %8d %8d".formatted(name, quarter(1), quarter(2), quarter(3), quarter(4));
    }
}
