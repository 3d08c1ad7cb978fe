package io.karve.bench;

import io.karve.lab.Layout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** {@code ./dev bench}. The two schedulers take turns, so that a change in the machine's load falls on both. */
public final class Bench {
    private final Map<Measure, Samples> karve = new EnumMap<>(Measure.class);
    private final Map<Measure, Samples> slurm = new EnumMap<>(Measure.class);
    private final RatioChart chart = new RatioChart();

    private Bench() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        List<Measure> measures = chosen(args);
        var bench = new Bench();
        for (Measure.Load load : Measure.Load.values()) {
            List<Measure> some =
                    measures.stream().filter(measure -> measure.load == load).toList();
            if (!some.isEmpty()) {
                bench.take(load, some);
            }
        }
        if (args.length == 0 || List.of(args).contains(SamplingCost.WORD)) {
            System.out.println(SamplingCost.measure());
        }
        if (measures.isEmpty()) {
            return;
        }
        Path file = Layout.checkout().resolve("target/performance.svg");
        Files.writeString(file, bench.chart.toSvg());
        System.out.println("The chart is in " + file);
    }

    private void take(Measure.Load load, List<Measure> measures) throws IOException, InterruptedException {
        try (Peers peers = Peers.up()) {
            for (int round = 1; round <= load.rounds; round++) {
                System.err.println("dev: round " + round + " of " + load.rounds);
                for (Measure measure : measures) {
                    sample(peers, peers.lab().envFile(), measure, karve);
                    if (measure.runsOnSlurm() && peers.slurmEnvFile().isPresent()) {
                        sample(peers, peers.slurmEnvFile().get(), measure, slurm);
                    }
                }
            }
            peers.printHeading();
            measures.forEach(this::print);
            if (load == Measure.Load.MANY_JOBS) {
                System.out.println(Footprint.of(peers.lab(), "n1"));
            }
            System.out.println();
        }
    }

    private static void sample(Peers peers, Path envFile, Measure measure, Map<Measure, Samples> results)
            throws IOException, InterruptedException {
        results.computeIfAbsent(measure, _ -> new Samples())
                .add(peers.run("measure", envFile, measure.word(), Integer.toString(measure.samplesPerRound)));
    }

    private void print(Measure measure) {
        Samples own = Objects.requireNonNull(karve.get(measure));
        Samples peer = measure.isReadAgainstKubectl() ? karve.get(Measure.KUBECTL) : slurm.get(measure);
        String title = measure.title + (measure.isReadAgainstKubectl() ? " *" : "");
        Peers.printRow(title, own, peer);
        own.cpu()
                .ifPresent(cpu -> Peers.printRow(
                        "  the machine's CPU for each",
                        cpu,
                        peer == null ? null : peer.cpu().orElseThrow()));
        if (peer != null) {
            chart.add(title, peer.medianMillis() / own.medianMillis(), measure.goal);
        }
        if (measure == Measure.PLUGIN_SINFO) {
            System.out.println(RatioChart.FOOTNOTE);
        }
    }

    private static List<Measure> chosen(String[] words) {
        List<String> known = Stream.concat(Stream.of(Measure.values()).map(Measure::word), Stream.of(SamplingCost.WORD))
                .toList();
        if (!known.containsAll(List.of(words))) {
            System.err.println("dev: bench takes any of " + String.join(", ", known));
            System.exit(2);
        }
        return Stream.of(Measure.values())
                .filter(measure -> words.length == 0 || List.of(words).contains(measure.word()))
                .toList();
    }
}
