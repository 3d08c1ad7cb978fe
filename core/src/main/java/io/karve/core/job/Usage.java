package io.karve.core.job;

import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** What a job or step has used, over all its nodes. A meter that any of them could not read has no figure. */
public record Usage(Map<Meter, Figure> figures) {
    public static final Usage UNKNOWN = new Usage(Map.of());

    /** The sum over the nodes, and the node that used most. */
    public record Figure(long total, long most, String mostOn) {
        private Figure and(Figure other) {
            Figure larger = other.most > most ? other : this;
            return new Figure(total + other.total, larger.most, larger.mostOn);
        }
    }

    public static Usage on(String node, Map<Meter, Long> readings) {
        var figures = new EnumMap<Meter, Figure>(Meter.class);
        readings.forEach((meter, value) -> figures.put(meter, new Figure(value, value, node)));
        return new Usage(figures);
    }

    public static Usage sum(Stream<Usage> nodes) {
        return nodes.reduce(Usage::and).orElse(UNKNOWN);
    }

    private Usage and(Usage other) {
        var both = new EnumMap<Meter, Figure>(Meter.class);
        figures.forEach((meter, mine) -> other.of(meter).ifPresent(theirs -> both.put(meter, mine.and(theirs))));
        return new Usage(both);
    }

    public Optional<Figure> of(Meter meter) {
        return Optional.ofNullable(figures.get(meter));
    }

    public Optional<Long> total(Meter meter) {
        return of(meter).map(Figure::total);
    }

    /** Of processors and GPUs, as far as either was measured. */
    public Optional<Long> millijoules() {
        return Stream.of(Meter.CPU_ENERGY, Meter.GPU_ENERGY)
                .flatMap(meter -> total(meter).stream())
                .reduce(Long::sum);
    }

    public Optional<Long> joules() {
        return millijoules().map(count -> Math.round(count / 1000.0));
    }

    /** User and system time together. */
    public Optional<Long> cpuMicros() {
        return total(Meter.USER_CPU).flatMap(user -> total(Meter.SYSTEM_CPU).map(system -> user + system));
    }
}
