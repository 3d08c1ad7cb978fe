package io.karve.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Times of one measure, in microseconds, in the order they were taken. */
final class Samples {
    private static final String CPU = "cpu ";

    private final List<Long> micros = new ArrayList<>();
    private final List<Long> cpuMicros = new ArrayList<>();

    void add(String lines) {
        lines.lines().forEach(line -> {
            if (line.startsWith(CPU)) {
                cpuMicros.add(Long.valueOf(line.substring(CPU.length())));
            } else {
                micros.add(Long.valueOf(line));
            }
        });
    }

    /** The CPU time that went with each, where that was taken. */
    Optional<Samples> cpu() {
        var cpu = new Samples();
        cpu.micros.addAll(cpuMicros);
        return Optional.of(cpu).filter(_ -> !cpuMicros.isEmpty());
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
