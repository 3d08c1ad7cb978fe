package io.karve.bench;

import io.karve.lab.Lab;
import io.karve.lab.Layout;
import io.karve.lab.Ran;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** {@code ./dev bench}. The two schedulers take turns, so that a change in the machine's load falls on both. */
public final class Bench {
    private static final int ROUNDS = 3;
    private static final int SAMPLES_PER_ROUND = 20;
    private static final String NODES = "4";
    private static final String CORES = "8";
    private static final String ROW = "%-30s %-34s %-34s %s%n";

    private enum Measure {
        START("sbatch to first instruction"),
        GAP("end of a job to next start");

        private final String title;

        Measure(String title) {
            this.title = title;
        }
    }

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
        if (args.length > 0) {
            System.err.println("dev: bench takes no arguments");
            System.exit(2);
        }
        Path dir = Files.createTempDirectory(Path.of("/tmp"), "karve-bench-");
        Files.setPosixFilePermissions(dir, PosixFilePermissions.fromString("rwxr-xr-x"));
        Path slurmDir = dir.resolve("slurm");
        Lab lab = Lab.up(dir.resolve("karve"), Map.of("nodes", NODES, "cores", CORES));
        Runtime.getRuntime().addShutdownHook(new Thread(() -> cleanUp(dir, lab, slurmDir)));
        var schedulers = new ArrayList<>(List.of(new Scheduler(lab.envFile())));
        if (Ran.of("sh", "-c", "command -v slurmctld").succeeded()) {
            Ran.of(script("slurm-lab"), "up", slurmDir.toString(), NODES, CORES).orFail();
            schedulers.add(new Scheduler(slurmDir.resolve("env")));
        }
        for (int round = 1; round <= ROUNDS; round++) {
            System.err.println("dev: round " + round + " of " + ROUNDS);
            for (Measure measure : Measure.values()) {
                for (Scheduler scheduler : schedulers) {
                    take(measure, scheduler, dir);
                }
            }
        }
        print(schedulers, lab.shape());
    }

    private static void take(Measure measure, Scheduler scheduler, Path dir) throws IOException, InterruptedException {
        var command = new ProcessBuilder(
                script("measure"),
                scheduler.envFile().toString(),
                measure.name().toLowerCase(Locale.ROOT),
                Integer.toString(SAMPLES_PER_ROUND));
        command.environment().keySet().retainAll(Set.of("PATH", "HOME", "LANG"));
        scheduler
                .samples(measure)
                .add(Ran.of(command.directory(dir.toFile()), "").orFail());
    }

    private static void print(List<Scheduler> schedulers, String shape) {
        System.out.printf(
                "%s on %d CPUs. Milliseconds: median of %d (10th to 90th percentile; the first, cold one).%n%n",
                shape, Runtime.getRuntime().availableProcessors(), ROUNDS * SAMPLES_PER_ROUND);
        System.out.printf(ROW, "", "Karve", "Slurm, tuned", "Slurm / Karve");
        for (Measure measure : Measure.values()) {
            Samples karve = schedulers.getFirst().samples(measure);
            if (schedulers.size() == 1) {
                System.out.printf(ROW, measure.title, karve, "not installed", "");
            } else {
                Samples slurm = schedulers.getLast().samples(measure);
                System.out.printf(
                        ROW,
                        measure.title,
                        karve,
                        slurm,
                        String.format(Locale.ROOT, "%.1fx", slurm.medianMillis() / karve.medianMillis()));
            }
        }
    }

    private static void cleanUp(Path dir, Lab lab, Path slurmDir) {
        try {
            lab.down();
            if (Files.exists(slurmDir)) {
                Ran.of(script("slurm-lab"), "down", slurmDir.toString()).orFail();
            }
            Ran.of("rm", "-rf", dir.toString()).orFail();
        } catch (IOException | InterruptedException e) {
            System.err.println("dev: the labs in " + dir + " may still be up: " + e);
        }
    }

    private static String script(String name) {
        return Layout.checkout().resolve("e2e/scripts").resolve(name).toString();
    }
}
