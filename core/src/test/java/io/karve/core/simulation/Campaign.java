package io.karve.core.simulation;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.LongStream;

/** Many seeds on all cores, for {@code ./dev accept seeds}. */
public final class Campaign {
    /** So many are sure to meet every fault and feature. */
    static final int ENOUGH = 400;

    private static final int MOST_SHOWN = 50;

    final Coverage coverage = new Coverage();
    private final Map<Long, String> failures = new ConcurrentSkipListMap<>();

    Campaign(long first, long count) {
        LongStream.range(first, first + count).parallel().forEach(seed -> {
            try {
                add(Simulation.run(seed));
            } catch (IllegalStateException e) {
                failures.put(seed, e.getMessage());
                System.out.println(e.getMessage());
            }
        });
    }

    private synchronized void add(Coverage more) {
        coverage.add(more);
    }

    List<String> failures() {
        return failures.values().stream().limit(MOST_SHOWN).toList();
    }

    /** Takes the number of seeds and the first. One alone is shown step by step. */
    public static void main(String[] arguments) {
        long count = arguments.length > 0 ? Long.parseLong(arguments[0]) : 100_000;
        long first = arguments.length > 1 ? Long.parseLong(arguments[1]) : 0;
        if (count == 1) {
            replay(first);
            return;
        }
        var campaign = new Campaign(first, count);
        List<String> gaps = count < ENOUGH ? List.of() : campaign.coverage.gaps();
        System.out.println(campaign.coverage);
        gaps.forEach(gap -> System.out.println("never happened: " + gap));

        System.out.printf("%,d of %,d seeds broke a promise%n", campaign.failures.size(), count);
        System.exit(campaign.failures.isEmpty() && gaps.isEmpty() ? 0 : 1);
    }

    private static void replay(long seed) {
        var simulation = new Simulation(seed);
        try {
            simulation.run();
        } finally {
            simulation.history().forEach(System.out::println);
        }
    }
}
