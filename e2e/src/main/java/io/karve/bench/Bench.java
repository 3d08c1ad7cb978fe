package io.karve.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** {@code ./dev bench}. The two schedulers take turns, so that a change in the machine's load falls on both. */
public final class Bench {
    private static final int ROUNDS = 3;

    private record Scheduler(Path envFile, Map<Measure, Samples> results) {
        Scheduler(Path envFile) {
            this(envFile, new HashMap<>());
        }

        Samples samples(Measure measure) {
            return results.computeIfAbsent(measure, _ -> new Samples());
        }
    }

    private Bench() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        List<Measure> measures = chosen(args);
        Peers peers = Peers.up();
        var schedulers = new ArrayList<>(List.of(new Scheduler(peers.lab().envFile())));
        peers.slurmEnvFile().map(Scheduler::new).ifPresent(schedulers::add);
        for (int round = 1; round <= ROUNDS; round++) {
            System.err.println("dev: round " + round + " of " + ROUNDS);
            for (Measure measure : measures) {
                if (measure.needsLongQueue() && round < ROUNDS) {
                    continue;
                }
                for (Scheduler scheduler : measure.hasPeer() ? schedulers : schedulers.subList(0, 1)) {
                    scheduler
                            .samples(measure)
                            .add(peers.run(
                                    "measure",
                                    scheduler.envFile(),
                                    measure.word(),
                                    Integer.toString(measure.samplesPerRound())));
                }
            }
        }
        peers.printHeading();
        for (Measure measure : measures) {
            Peers.printRow(
                    measure.title(),
                    schedulers.getFirst().samples(measure),
                    schedulers.size() > 1 && measure.hasPeer()
                            ? schedulers.getLast().samples(measure)
                            : null);
        }
    }

    private static List<Measure> chosen(String[] words) {
        List<String> known = Stream.of(Measure.values()).map(Measure::word).toList();
        if (!known.containsAll(List.of(words))) {
            System.err.println("dev: bench takes any of " + String.join(", ", known));
            System.exit(2);
        }
        return Stream.of(Measure.values())
                .filter(measure -> words.length == 0 || List.of(words).contains(measure.word()))
                .toList();
    }
}
