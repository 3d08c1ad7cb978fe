package io.karve.core.simulation;

import io.karve.core.job.Phase;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How often each fault struck, each feature was used and each kind of end was recorded, in one history or many. */
public final class Coverage {
    private static final List<Enum<?>> ALL = Stream.<Enum<?>[]>of(
                    Fault.values(),
                    Feature.values(),
                    Stream.of(Phase.values()).filter(Phase::isFinal).toArray(Phase[]::new))
            .flatMap(Stream::of)
            .toList();

    private final Map<Enum<?>, Long> counts = new HashMap<>();

    void count(Enum<?> what) {
        counts.merge(what, 1L, Long::sum);
    }

    public void add(Coverage other) {
        other.counts.forEach((what, count) -> counts.merge(what, count, Long::sum));
    }

    /** What never happened. */
    public List<String> gaps() {
        return ALL.stream()
                .filter(what -> !counts.containsKey(what))
                .map(Coverage::words)
                .toList();
    }

    private static String words(Enum<?> what) {
        return (what.getDeclaringClass().getSimpleName() + ": " + what.name().replace('_', ' '))
                .toLowerCase(Locale.ROOT);
    }

    @Override
    public String toString() {
        return ALL.stream()
                .map(what -> String.format(Locale.ROOT, "%,12d  %s", counts.getOrDefault(what, 0L), words(what)))
                .collect(Collectors.joining("\n"));
    }
}
